// The public workspace functions. Their code loads on first use, since most programs that open a project make none.

import type { Project, Result } from '@specrail/core';
import type { CreateWorkspaceOptions } from './create.ts';
import type { FinishedWorkspace, FinishWorkspaceOptions } from './finish.ts';
import type { Workspace } from './workspace.ts';

export type { CreateWorkspaceOptions, FinishedWorkspace, FinishWorkspaceOptions, Workspace };

const code = () => import('./on-disk.ts');

/**
 * Makes a branch for one piece of work, by default in a new worktree that `copy` and `post_create` then
 * set up. When a command fails the workspace stays, and the same call tries the set-up again.
 */
export const createWorkspace = async (
  project: Project,
  name: string,
  options?: CreateWorkspaceOptions,
): Promise<Result<Workspace>> => (await code()).createWorkspace(project, name, options);

/** Every workspace of the repository, with the linked worktrees that other tools made, sorted by branch. */
export const listWorkspaces = async (project: Project): Promise<Result<Workspace[]>> =>
  (await code()).listWorkspaces(project);

/** The workspace with this name or branch, or with no name the one that the project is in. Null when there is none. */
export const findWorkspace = async (project: Project, name?: string): Promise<Result<Workspace | null>> =>
  (await code()).findWorkspace(project, name);

/** Runs the `verify` commands in a workspace as it is now, as for a baseline before the work starts. */
export const verifyWorkspace = async (
  project: Project,
  name: string,
  options?: { signal?: AbortSignal },
): Promise<Result<{ verified: string[] }>> => (await code()).verifyWorkspace(project, name, options);

/**
 * Ends the work in a workspace. `merge` refuses while a change in it has unmet gates, verifies the merged result, only
 * then moves the base, and removes the workspace if nothing would be lost.
 * `pull-request` verifies the branch and leaves the push to you.
 * `keep` changes nothing. Only `discard` deletes unmerged or uncommitted work.
 */
export const finishWorkspace = async (
  project: Project,
  name: string,
  options: FinishWorkspaceOptions,
): Promise<Result<FinishedWorkspace>> => (await code()).finishWorkspace(project, name, options);
