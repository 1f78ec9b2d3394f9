// How the tools, which run anywhere, reach the workspaces of a project on disk.

import type { Project, Result } from '@specrail/core';
import type { CreateWorkspaceOptions } from './create.ts';
import type { FinishedWorkspace, FinishWorkspaceOptions } from './finish.ts';
import type { Workspace } from './workspace.ts';

export interface WorkspacePort {
  createWorkspace(project: Project, name: string, options: CreateWorkspaceOptions): Promise<Result<Workspace>>;
  findWorkspace(project: Project, name: string): Promise<Result<Workspace | null>>;
  finishWorkspace(project: Project, name: string, options: FinishWorkspaceOptions): Promise<Result<FinishedWorkspace>>;
  /** Fails with what would keep the workspace's changes from being merged. */
  checkMergeable(project: Project, name: string): Promise<Result<unknown>>;
  /** The project's files that a new worktree would lack. */
  uncommittedIn(project: Project): Promise<Result<string[]>>;
  /** The same project, with the same rules, in the worktree at this folder. */
  projectAt(project: Project, folder: string): Project;
}

/** `openProject` fills this in. */
export const workspacePorts = new WeakMap<Project, () => Promise<WorkspacePort>>();
