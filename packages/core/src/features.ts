// The one list of core's features, with the methods, facts, events and codes that they bring.

import { baseCodes } from './base/codes.ts';
import { changesCodes } from './changes/codes.ts';
import { changesFeature, statusFeature } from './changes/feature.ts';
import type { ChangeEvents, ChangeMethods } from './changes/methods.ts';
import type { ChangeFacts } from './changes/rules/guards.ts';
import type { StatusMethods } from './changes/status-methods.ts';
import { configCodes } from './config/codes.ts';
import { contextCodes } from './context/codes.ts';
import { contextFeature } from './context/feature.ts';
import type { ContextEvents, ContextMethods } from './context/methods.ts';
import type { ContextFacts } from './context/rules/guards.ts';
import { conventionsCodes } from './conventions/codes.ts';
import { conventionsFeature } from './conventions/feature.ts';
import type { ConventionMethods } from './conventions/methods.ts';
import { coverageCodes } from './coverage/codes.ts';
import { coverageFeature } from './coverage/feature.ts';
import type { CoverageEvents, CoverageMethods } from './coverage/methods.ts';
import type { CoverageFacts } from './coverage/rules/guards.ts';
import { gateCodes } from './gate/codes.ts';
import { gateFeature } from './gate/feature.ts';
import type { GateMethods } from './gate/methods.ts';
import { markdownCodes } from './markdown/codes.ts';
import { policyCodes } from './policy/codes.ts';
import { policyFeature } from './policy/feature.ts';
import type { PolicyEvents, PolicyMethods } from './policy/methods.ts';
import type { PolicyFacts } from './policy/rules/guards.ts';
import { proofsCodes } from './proofs/codes.ts';
import { proofsFeature } from './proofs/feature.ts';
import type { ProofEvents, ProofMethods } from './proofs/methods.ts';
import type { ProofFacts } from './proofs/rules/guards.ts';
import { qaCodes } from './qa/codes.ts';
import { qaFeature } from './qa/feature.ts';
import type { QaEvents, QaMethods } from './qa/methods.ts';
import type { QaFacts } from './qa/rules/guards.ts';
import { requirementsCodes } from './requirements/codes.ts';
import { requirementsFeature } from './requirements/feature.ts';
import type { RequirementEvents, RequirementMethods } from './requirements/methods.ts';
import type { RequirementFacts } from './requirements/rules/guards.ts';
import { reviewCodes } from './review/codes.ts';
import { reviewFeature } from './review/feature.ts';
import type { ReviewEvents, ReviewMethods } from './review/methods.ts';
import type { ReviewFacts } from './review/rules/guards.ts';
import { schemaCodes } from './schema/codes.ts';
import { schemaFeature } from './schema/feature.ts';
import type { SchemaMethods } from './schema/methods.ts';
import type { SchemaIds } from './schema/rules/ids.ts';
import { storeCodes } from './store/codes.ts';
import type { StoreEvents } from './store/event-log.ts';
import { traceCodes } from './trace/codes.ts';
import { traceFeature } from './trace/feature.ts';
import type { TraceMethods } from './trace/methods.ts';
import { validationCodes } from './validation/codes.ts';
import { validationFeature } from './validation/feature.ts';
import type { ValidationMethods } from './validation/methods.ts';
import { workflowCodes } from './workflow/codes.ts';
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

/** Each code with its meaning, under the manual's titles. */
export const CORE_CODES = {
  Input: baseCodes,
  'Markdown and tasks': markdownCodes,
  'Reading and writing': storeCodes,
  Configuration: configCodes,
  Schemas: schemaCodes,
  Changes: changesCodes,
  'Write policy': policyCodes,
  'Checks and approvals': proofsCodes,
  Workflows: workflowCodes,
  'Specs and merging': requirementsCodes,
  Coverage: coverageCodes,
  Validation: validationCodes,
  Conventions: conventionsCodes,
  Trace: traceCodes,
  Context: contextCodes,
  Review: reviewCodes,
  QA: qaCodes,
  Gate: gateCodes,
};

/** The codes in tables such as `CORE_CODES`. */
export type CodeIn<Tables> = { [Title in keyof Tables]: keyof Tables[Title] }[keyof Tables];

export type CoreCode = CodeIn<typeof CORE_CODES>;
