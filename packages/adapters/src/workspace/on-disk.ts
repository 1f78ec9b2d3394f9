// The workspace port of a project on disk.

import path from 'node:path';
import type { Project } from '@specrail/core';
import { environmentOf, orRefuse, projectIn, refuse } from '@specrail/core/internal';
import { nodeFileSystem } from '../node/fs.ts';
import { nodeGit } from '../node/git.ts';
import { baseOf, reach, theOneNamed } from './decide.ts';
import { looseFilesIn } from './files.ts';
import { checkGates } from './gates.ts';
import type { WorkspacePort } from './port.ts';
import { inRepository } from './survey.ts';

export { createWorkspace } from './create.ts';
export { findWorkspace, listWorkspaces } from './find.ts';
export { finishWorkspace, verifyWorkspace } from './finish.ts';

export const uncommittedIn: WorkspacePort['uncommittedIn'] = (project) =>
  inRepository(project, async ({ survey: { here, prefix } }) =>
    (await looseFilesIn(here.top)).uncommitted.map((file) => path.posix.relative(prefix, file)),
  );

export const checkMergeable: WorkspacePort['checkMergeable'] = (project, name) =>
  inRepository(project, async (call) => {
    const located = orRefuse(theOneNamed(call.survey, name));
    const { workspace } = located;
    const { commit } = orRefuse(baseOf(call.survey, workspace.base, workspace.branch));
    const unmet = await checkGates(call, workspace, orRefuse(reach(located)).folder, commit);
    return unmet.length > 0 ? refuse(unmet) : null;
  });

export function projectAt(project: Project, folder: string): Project {
  const env = environmentOf(project);
  const root = path.resolve(env.fs.root as string, folder);
  const { run } = env;
  // The host's own runner may be a sandbox, so it is kept, and told where to run.
  return projectIn({
    ...env,
    fs: nodeFileSystem(root),
    git: nodeGit(root),
    run: run && ((command, options) => run(command, { ...options, cwd: path.posix.join(folder, options?.cwd ?? '') })),
  });
}
