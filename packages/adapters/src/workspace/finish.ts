// Verifies a workspace, and ends the work in it.

import { type CommitSummary, type Project, type Result, SpecrailError } from '@specrail/core';
import { expectOptions, expectString, orRefuse, quoteAll, refuse } from '@specrail/core/internal';
import { nodeGit } from '../node/git.ts';
import { error, info } from './codes.ts';
import { type Site, verify } from './commands.ts';
import { baseOf, checkCommitted, checkRemovable, reach, theOneNamed } from './decide.ts';
import { looseFilesIn } from './files.ts';
import { checkGates } from './gates.ts';
import { mergeVerified } from './merge.ts';
import { removeMerged, removeWorkspace } from './remove.ts';
import { readSettings } from './settings.ts';
import type { WorkspaceCall } from './survey.ts';
import { traced } from './trace.ts';
import type { Located, Workspace } from './workspace.ts';

const ACTIONS = ['merge', 'pull-request', 'keep', 'discard'] as const;

/** How to finish a workspace. The choice is the user's, so there is no default. */
export interface FinishWorkspaceOptions {
  action: (typeof ACTIONS)[number];
  /** A discard needs the word `discard` here, as the user typed it. */
  confirm?: string;
  /** The local branch to merge into, in place of the one that the workspace started from. */
  base?: string;
  /** Stops a `verify` command. */
  signal?: AbortSignal;
}

/** What `finishWorkspace` did. */
export interface FinishedWorkspace {
  /** As it was before. Its `head` can bring back discarded commits. */
  workspace: Workspace;
  /** The commits that were merged or are to be pulled, newest first. Empty for `keep` and `discard`. */
  commits: CommitSummary[];
  /** The commands that passed. */
  verified: string[];
  /** Whether the branch and its worktree are gone. */
  removed: boolean;
}

export async function finishWorkspace(
  project: Project,
  name: string,
  options: FinishWorkspaceOptions,
): Promise<Result<FinishedWorkspace>> {
  expectOptions(options, { action: 'any', confirm: 'text', base: 'text', signal: 'object' });
  expectString(name, 'The name');
  if (!ACTIONS.includes(options?.action)) throw new SpecrailError('misuse', `"action" is one of ${quoteAll(ACTIONS)}.`);
  return traced(project, name, options.action, async (call) => {
    const { root, survey, notes } = call;
    const located = orRefuse(theOneNamed(survey, name));
    const { workspace } = located;
    const { branch, head } = workspace;
    const untouched: FinishedWorkspace = { workspace, commits: [], verified: [], removed: false };
    if (options.action === 'keep') return untouched;
    if (options.action === 'discard') {
      await discard(call, located, options);
      return { ...untouched, removed: true };
    }

    const target = orRefuse(baseOf(survey, options.base ?? workspace.base, branch));
    if (located.checkout?.present)
      orRefuse(checkCommitted(workspace, (await looseFilesIn(located.checkout.top)).uncommitted));
    const commits = await nodeGit(root).commits(target.commit, head);
    if (commits.length === 0) {
      const message = `"${branch}" has no commits that "${target.base}" lacks.`;
      if (options.action === 'pull-request')
        refuse(error('workspace-empty', message, { fix: 'Commit the work first.' }));
      notes.push(info('workspace-empty', message));
      return { ...untouched, removed: await removeMerged(call, branch, target.base, {}) };
    }
    const site = await siteOf(call, located, options.signal);
    if (options.action === 'pull-request')
      return { ...untouched, commits, verified: (await verify(call, site, `"${branch}"`)).verified };
    const unmet = await checkGates(call, workspace, site.folder, target.commit);
    if (unmet.length > 0) refuse(unmet);
    const { verified, generated } = await mergeVerified(call, site, workspace, target);
    return { workspace, commits, verified, removed: await removeMerged(call, branch, target.base, generated) };
  });
}

export async function verifyWorkspace(
  project: Project,
  name: string,
  options: { signal?: AbortSignal } = {},
): Promise<Result<{ verified: string[] }>> {
  expectOptions(options, { signal: 'object' });
  const { signal } = options;
  return traced(project, name, 'verify', async (call) => {
    const located = orRefuse(theOneNamed(call.survey, name));
    const { verified } = await verify(call, await siteOf(call, located, signal), `"${located.workspace.branch}"`);
    return { verified };
  });
}

async function siteOf({ env, notes }: WorkspaceCall, located: Located, signal?: AbortSignal): Promise<Site> {
  return { ...orRefuse(reach(located)), settings: orRefuse(await readSettings(env), notes), signal };
}

async function discard(
  { survey }: WorkspaceCall,
  located: Located,
  { confirm, base }: FinishWorkspaceOptions,
): Promise<void> {
  const { workspace, own } = located;
  orRefuse(checkRemovable(survey, located));
  if (confirm !== 'discard') {
    const message = `This deletes "${workspace.branch}" with its commits${own ? ' and every file in its worktree' : ''}.`;
    const fix = 'Ask the user to type "discard", and pass the answer as "confirm".';
    refuse(error('workspace-unconfirmed', message, { fix }));
  }
  await removeWorkspace(survey, located, base ?? (workspace.base as string), true);
}
