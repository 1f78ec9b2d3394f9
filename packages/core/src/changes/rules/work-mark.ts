// A mark of a change's own work: its diff from the trunk, in a form that a clean merge or rebase leaves alone.

import * as z from 'zod/mini';

/** A larger diff lists none, so that no record grows with the number of files. */
export const MOST_PARTS = 100;

export const workShape = z.object({
  digest: z.string(),
  /** The newest commit that the work shared with the trunk. */
  base: z.string(),
  /** How many files differed from it. */
  files: z.number(),
  /** A short hash of each file's edit, so that a later edit can be named after a merge. */
  parts: z.optional(z.string()),
  /** The branch that held the work. */
  branch: z.nullable(z.string()),
});

export type Work = z.infer<typeof workShape>;
