import type { Project } from '@specrail/core';
import type { HookFacts } from '../hooks/decide.ts';
import { type ContextRequest, gather } from '../hooks/gather.ts';
import { openProject } from '../node/open.ts';
import { projectOptions, readInstalled } from './locate.ts';

// The hook falls back on this where there is no git program.
export { isomorphicGit } from '../git/isomorphic.ts';

export const open = async (root: string): Promise<Project> => openProject(root, await projectOptions(root));

export const hookFacts = async (root: string, request: ContextRequest, maxBytes: number): Promise<HookFacts> =>
  gather(await open(root), request, readInstalled(root).bootstrap, maxBytes);
