// The types of a workspace, of its record and of a repository's survey.

import * as z from 'zod/mini';

/** A branch that holds one piece of work, with or without a worktree of its own. */
export interface Workspace {
  name: string;
  kind: 'worktree' | 'branch';
  branch: string;
  /** The branch's newest commit. */
  head: string;
  /** The branch that it merges into. Null for a worktree that another tool made. */
  base: string | null;
  /**
   * The project's folder in the checkout that is on the branch, relative to this project: '' when that
   * is this one, and null when there is none.
   */
  folder: string | null;
}

/** Kept in the branch's section of the git config, which every worktree sees and which goes with the branch. */
export const recordShape = z.object({
  version: z.literal(1),
  name: z.string(),
  base: z.string(),
  /** From the top of the main worktree. Null for a plain branch. */
  worktree: z.nullable(z.string()),
  /** The ignored files that `post_create` made, with their stamps. Null until it has succeeded. */
  generated: z.nullable(z.record(z.string(), z.number())),
});

export type WorkspaceRecord = z.infer<typeof recordShape>;

/** A working tree of the repository. `branch` is null on a detached HEAD. */
export interface Worktree {
  top: string;
  branch: string | null;
  /** False when its folder has been deleted by hand. */
  present: boolean;
}

/** What git knows of the repository at one moment. */
export interface Survey {
  /** The project's folder, from the top of a worktree. */
  prefix: string;
  here: Worktree;
  /** The main one comes first. */
  worktrees: Worktree[];
  /** Local branches and their commits. */
  heads: Map<string, string>;
  /** By branch. */
  records: Map<string, WorkspaceRecord>;
}

/** A workspace with what the steps need to know about it. */
export interface Located {
  workspace: Workspace;
  record?: WorkspaceRecord;
  /** The worktree that is on its branch. */
  checkout?: Worktree;
  /** The worktree that was made for it, unless that has since moved to another branch. */
  own?: Worktree;
}
