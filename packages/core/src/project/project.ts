import { createEnvironment, ENVIRONMENT, type ProjectOptions } from './environment.ts';
import { type ReviewMethods, reviewMethods } from './review/methods.ts';

/** One repository's specs and changes. Every method reads the files afresh. */
export interface Project extends ReviewMethods {}

/** Makes a project on the given ports. `openProject` and `memoryProject` supply them for you. */
export function createProject(options: ProjectOptions): Project {
  const env = createEnvironment(options);
  const project = { [ENVIRONMENT]: env, ...reviewMethods(env) };
  return project;
}
