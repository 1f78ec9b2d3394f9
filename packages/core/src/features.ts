// The one list of core's features, with the methods, facts and events that they bring.

import { changesFeature, statusFeature } from './changes/feature.ts';
import type { ChangeEvents, ChangeMethods } from './changes/methods.ts';
import type { ChangeFacts } from './changes/rules/guards.ts';
import type { StatusMethods } from './changes/status/methods.ts';
import { contextFeature } from './context/feature.ts';
import type { ContextEvents, ContextMethods } from './context/methods.ts';
import type { ContextFacts } from './context/rules/guards.ts';
import { conventionsFeature } from './conventions/feature.ts';
import type { ConventionMethods } from './conventions/methods.ts';
import { coverageFeature } from './coverage/feature.ts';
import type { CoverageEvents, CoverageMethods } from './coverage/methods.ts';
import type { CoverageFacts } from './coverage/rules/guards.ts';
import { gateFeature } from './gate/feature.ts';
import type { GateMethods } from './gate/methods.ts';
import { policyFeature } from './policy/feature.ts';
import type { PolicyEvents, PolicyMethods } from './policy/methods.ts';
import type { PolicyFacts } from './policy/rules/guards.ts';
import { proofsFeature } from './proofs/feature.ts';
import type { ProofEvents, ProofMethods } from './proofs/methods.ts';
import type { ProofFacts } from './proofs/rules/guards.ts';
import { qaFeature } from './qa/feature.ts';
import type { QaEvents, QaMethods } from './qa/methods.ts';
import type { QaFacts } from './qa/rules/guards.ts';
import { requirementsFeature } from './requirements/feature.ts';
import type { RequirementEvents, RequirementMethods } from './requirements/methods.ts';
import type { RequirementFacts } from './requirements/rules/guards.ts';
import { reviewFeature } from './review/feature.ts';
import type { ReviewEvents, ReviewMethods } from './review/methods.ts';
import type { ReviewFacts } from './review/rules/guards.ts';
import { schemaFeature } from './schema/feature.ts';
import type { SchemaMethods } from './schema/methods.ts';
import type { SchemaIds } from './schema/rules/ids.ts';
import type { StoreEvents } from './store/event-log.ts';
import { traceFeature } from './trace/feature.ts';
import type { TraceMethods } from './trace/methods.ts';
import { validationFeature } from './validation/feature.ts';
import type { ValidationMethods } from './validation/methods.ts';
import { workflowFeature } from './workflow/feature.ts';
import type { WorkflowEvents, WorkflowMethods } from './workflow/methods.ts';
import type { WorkflowFacts } from './workflow/rules/guards.ts';

export const FEATURES = [
  schemaFeature,
  changesFeature,
  statusFeature,
  policyFeature,
  proofsFeature,
  workflowFeature,
  requirementsFeature,
  coverageFeature,
  validationFeature,
  conventionsFeature,
  traceFeature,
  contextFeature,
  reviewFeature,
  qaFeature,
  gateFeature,
] as const;

/** One repository's specs and changes. Every method reads the files afresh. */
export interface Project<Ids extends SchemaIds = SchemaIds>
  extends SchemaMethods<Ids>,
    ChangeMethods<Ids>,
    StatusMethods<Ids>,
    PolicyMethods<Ids>,
    ProofMethods<Ids>,
    WorkflowMethods<Ids>,
    RequirementMethods<Ids>,
    CoverageMethods,
    ValidationMethods,
    ConventionMethods,
    TraceMethods,
    ContextMethods<Ids>,
    ReviewMethods,
    QaMethods,
    GateMethods {}

/** The facts that take more reading than loading a change does. */
export interface GatheredFacts
  extends ChangeFacts,
    PolicyFacts,
    ProofFacts,
    WorkflowFacts,
    RequirementFacts,
    CoverageFacts,
    ContextFacts,
    ReviewFacts,
    QaFacts {}

/** By name, the `data` of each event that is traced. */
export interface EventData
  extends StoreEvents,
    ChangeEvents,
    PolicyEvents,
    ProofEvents,
    WorkflowEvents,
    RequirementEvents,
    CoverageEvents,
    ContextEvents,
    ReviewEvents,
    QaEvents {}
