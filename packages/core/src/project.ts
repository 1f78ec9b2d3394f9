import { type InitMethods, initMethods } from './changes/init.ts';
import { type GuidanceMethods, guidanceMethods } from './changes/methods.ts';
import { type HandoffMethods, handoffMethods } from './context/handoff.ts';
import { type RecoveryMethods, recoveryMethods } from './context/methods.ts';
import { type DiscoveryMethods, discoveryMethods } from './conventions/discover.ts';
import { type ConventionMethods, conventionMethods } from './conventions/methods.ts';
import { type EvidenceMethods, evidenceMethods } from './proofs/run-checks.ts';
import { type QaMethods, qaMethods } from './qa/methods.ts';
import { type ArchiveMethods, archiveMethods } from './requirements/archive.ts';
import { type ListingMethods, listingMethods } from './requirements/methods.ts';
import { type SyncMethods, syncMethods } from './requirements/sync.ts';
import { type ReviewMethods, reviewMethods } from './review/methods.ts';
import { createEnvironment, ENVIRONMENT, type ProjectOptions } from './store/environment.ts';
import { type TraceMethods, traceMethods } from './trace/methods.ts';
import { type ValidateMethods, validateMethods } from './validation/methods.ts';
import { type TransitionMethods, transitionMethods } from './workflow/methods.ts';
import { type ControlMethods, controlMethods } from './workflow/repair-state.ts';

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
