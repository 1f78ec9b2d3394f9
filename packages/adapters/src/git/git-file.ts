// Reads the `.git` file by which a linked worktree or a submodule names its git folder.

/** Undefined for a text that names none. */
export const gitDirIn = (text: string): string | undefined => /^gitdir:(.+)/.exec(text)?.[1]?.trim();
