// The format of a plan.

import * as z from 'zod/mini';

/** One change to the files. `expect` is the SHA-256 of the text that it replaces, or null for a new file. */
export type PlanStep =
  | { kind: 'write'; path: string; text: string; expect: string | null }
  /** Folders above the file that are left empty go with it. */
  | { kind: 'remove'; path: string; expect: string }
  | { kind: 'move'; path: string; to: string };

/** Everything that a write would do, as plain JSON. It applies wholly or not at all, and only while it is fresh. */
export interface Plan {
  /** Moves come last, so a write inside a moved folder names the old path. */
  steps: PlanStep[];
  /** The other files that it was made from: their SHA-256, or null for one that was absent. */
  reads: Record<string, string | null>;
  /** The folders that it searched, each with the files found below it. */
  searches: Record<string, string[]>;
  /** Another program's lock file, held while the steps run. */
  claim?: string;
}

export const planShape: z.ZodMiniType<Plan> = z.object({
  steps: z.array(
    z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('write'), path: z.string(), text: z.string(), expect: z.nullable(z.string()) }),
      z.object({ kind: z.literal('remove'), path: z.string(), expect: z.string() }),
      z.object({ kind: z.literal('move'), path: z.string(), to: z.string() }),
    ]),
  ),
  reads: z.record(z.string(), z.nullable(z.string())),
  searches: z.record(z.string(), z.array(z.string())),
  claim: z.optional(z.string()),
});
