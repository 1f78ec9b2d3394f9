// Makes a project of core's features and those that live here.

import type { Project as CoreProject, ProjectOptions } from '@specrail/core';
import { assembleProject, type Feature } from '@specrail/core/internal';
import { superharnessFeature, superpowersFeature } from './peers/features.ts';
import type { SuperharnessMethods } from './peers/superharness.ts';

/** The subagents that `install` writes whatever the schemas are. */
const subagents: Feature = { roles: ['implement', 'check', 'debug', 'research', 'spec-reviewer', 'quality-reviewer'] };

export const MORE_FEATURES: readonly Feature[] = [superharnessFeature, superpowersFeature, subagents];

/** One repository's specs and changes. Every method reads the files afresh. */
export interface Project extends CoreProject, SuperharnessMethods {}

/** Makes a project on the given ports. `openProject` and `memoryProject` supply them for you. */
export const createProject = (options: ProjectOptions): Project => assembleProject(options, MORE_FEATURES) as Project;
