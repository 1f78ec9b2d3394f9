import { type ArchiveMethods, archiveMethods } from './archive.ts';
import { type ControlMethods, controlMethods } from './control.ts';
import { type ConventionMethods, conventionMethods } from './conventions.ts';
import { type DiscoveryMethods, discoveryMethods } from './conventions-discover.ts';
import { createEnvironment, ENVIRONMENT, type ProjectOptions } from './environment.ts';
import { type EvidenceMethods, evidenceMethods } from './evidence.ts';
import { type GuidanceMethods, guidanceMethods } from './guidance.ts';
import { type HandoffMethods, handoffMethods } from './handoff.ts';
import { type InitMethods, initMethods } from './init.ts';
import { type ListingMethods, listingMethods } from './listing.ts';
import { type QaMethods, qaMethods } from './qa.ts';
import { type RecoveryMethods, recoveryMethods } from './recovery.ts';
import { type ReviewMethods, reviewMethods } from './review/methods.ts';
import { type SyncMethods, syncMethods } from './sync.ts';
import { type TraceMethods, traceMethods } from './trace.ts';
import { type TransitionMethods, transitionMethods } from './transitions.ts';
import { type ValidateMethods, validateMethods } from './validate.ts';

/** One repository's specs and changes. Every method reads the files afresh. */
export interface Project
  extends InitMethods,
    GuidanceMethods,
    ListingMethods,
    ValidateMethods,
    ArchiveMethods,
    SyncMethods,
    TransitionMethods,
    EvidenceMethods,
    ControlMethods,
    HandoffMethods,
    ConventionMethods,
    DiscoveryMethods,
    QaMethods,
    RecoveryMethods,
    TraceMethods,
    ReviewMethods {}

/** Makes a project on the given ports. `openProject` and `memoryProject` supply them for you. */
export function createProject(options: ProjectOptions): Project {
  const env = createEnvironment(options);
  const project = {
    [ENVIRONMENT]: env,
    ...initMethods(env),
    ...guidanceMethods(env),
    ...listingMethods(env),
    ...validateMethods(env),
    ...archiveMethods(env),
    ...syncMethods(env),
    ...transitionMethods(env),
    ...evidenceMethods(env),
    ...controlMethods(env),
    ...handoffMethods(env),
    ...conventionMethods(env),
    ...discoveryMethods(env),
    ...qaMethods(env),
    ...recoveryMethods(env),
    ...traceMethods(env),
    ...reviewMethods(env),
  };
  return project;
}
