import { createEnvironment, ENVIRONMENT, type ProjectOptions } from './environment.ts';

/** One repository's specs and changes. Every method reads the files afresh. */
export type Project = object;

/** Makes a project on the given ports. `openProject` and `memoryProject` supply them for you. */
export function createProject(options: ProjectOptions): Project {
  const env = createEnvironment(options);
  return { [ENVIRONMENT]: env };
}
