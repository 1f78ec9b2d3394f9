// The git port: what the library reads from a repository.

/** Where a repository stands. */
export interface GitState {
  /** Null before the first commit. */
  head: string | null;
  /** Null on a detached HEAD. */
  branch: string | null;
  shallow: boolean;
  /** Changes whenever HEAD moves, also away and back. Without it, a commit that was reset leaves no sign. */
  moves?: string;
}

/** A file as one commit left it. */
export interface FileVersion {
  commit: string;
  text: string;
  /** When it was committed, in seconds since 1970. Given only for `withTimes`. */
  time?: number;
  /** HEAD does not have the commit. Given only for `withRewritten`. */
  isRewritten?: boolean;
}

/** Options of `history`. A port may ignore them, and a merge then has less to go on. */
export interface HistoryOptions {
  /** What `state` has just given, which saves reading it again. */
  at?: GitState;
  /** A file's list goes on under the path that it had before it was moved inside this folder. */
  movedWithin?: string;
  withTimes?: boolean;
  /** Each list ends with the versions that only the reflog has, such as those from before a rebase. */
  withRewritten?: boolean;
}

/**
 * Paths mapped to ids that are equal exactly when the contents and the modes are. The id of an executable file is
 * that of its content, followed by `+x`.
 */
export type FileTree = Map<string, string>;

const EXECUTABLE = '+x';

export const withMode = (id: string, isExecutable: boolean): string => (isExecutable ? id + EXECUTABLE : id);

export const contentId = (id: string): string => (id.endsWith(EXECUTABLE) ? id.slice(0, -EXECUTABLE.length) : id);

/** Git looks at the owner's bit alone. */
export const isExecutable = (permissions: number): boolean => (permissions & 0o100) !== 0;

/** One move of HEAD in this checkout. */
export interface HeadMove {
  /** Where HEAD went. */
  commit: string;
  /** `commit` made it here. `merge` joined other commits in, by a merge, a pull or a rebase. `switch` went to a commit that existed. */
  kind: 'commit' | 'merge' | 'switch';
}

/** The working tree that holds the project. */
export interface WorktreeInfo {
  /** Its root, with forward slashes. */
  path: string;
  /** Whether `git worktree add` made it. */
  isLinked: boolean;
  /** The branch that `origin/HEAD` names. */
  defaultBranch: string | null;
}

/** The rules of `.git/info/exclude`. */
export interface Excludes {
  text: string;
  /** The project's folder from the root of the working tree, where the rules start. */
  prefix: string;
}

/** One commit of a range. */
export interface CommitSummary {
  id: string;
  subject: string;
  /** The whole message, less the blank space round it. Given only for `withMessages`. */
  message?: string;
}

/**
 * Read access to the repository that holds the project. Paths are relative to the project root, which
 * may be a sub-folder; files outside it are left out. Commit ids are full. Call `state` first: the
 * other methods throw where there is no repository, as all do when git fails.
 * `gitContract` in `specrail/testing` checks an implementation.
 */
export interface Git {
  /** Null when the project is in no repository. */
  state(): Promise<GitState | null>;
  /** The commit that a branch, a tag, `HEAD` or a full or short id names. Null when there is none. */
  resolve(revision: string): Promise<string | null>;
  /** The best common ancestor of two commits. Null when they share none. */
  mergeBase(a: string, b: string): Promise<string | null>;
  /**
   * For each path, its newest versions among all ancestors of HEAD, on both sides of merges, children
   * before parents. A path that was never committed has an empty list.
   */
  history(paths: readonly string[], limit: number, options?: HistoryOptions): Promise<Map<string, FileVersion[]>>;
  /** Each file's text at its commit, or null where it did not exist. */
  readAt(files: readonly { commit: string; path: string }[]): Promise<(string | null)[]>;
  /** The files of a commit. */
  tree(commit: string): Promise<FileTree>;
  /**
   * The files as they are now, tracked or not, less the ignored ones. Ids compare with those of `tree`.
   * The caller has no use for the files in the folders `unneeded`, so a port may leave out any of those.
   */
  workingTree(unneeded?: readonly string[]): Promise<FileTree>;
  /** The commits in `base..head`, newest first. A port may ignore `withMessages`, and reviewers then see only subjects. */
  commits(base: string, head: string, options?: { withMessages?: boolean }): Promise<CommitSummary[]>;
  /** The difference between two commits, as `git diff --stat` and `git diff -U<context>` print it, less the files in `omit`. */
  diff(base: string, head: string, context: number, omit?: readonly string[]): Promise<{ stat: string; patch: string }>;
  /** The moves of HEAD, oldest first, as far as they are on record. Without it, a pull cannot be told from a commit made here. */
  reflog?(): Promise<HeadMove[]>;
  /** Without it, nothing can be shown to be in a linked worktree. */
  worktree?(): Promise<WorktreeInfo>;
  /** Without it, only `.gitignore` files are looked at for what a change newly ignores. */
  excludes?(): Promise<Excludes>;
  /** The repository of the submodule at a path, or null when it is not checked out. Without it, a review cannot look inside one. */
  submodule?(path: string): Promise<Git | null>;
}
