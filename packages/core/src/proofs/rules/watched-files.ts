// Decides which newly ignored files a check's pass rests on: those that were there, and that no check writes.

import * as z from 'zod/mini';

/** Paths mapped to texts that change when the file or folder does. */
export type Stamps = Map<string, string>;

export const watchedShape = z.object({
  version: z.literal(1),
  /** What a check has written, and so is output. */
  written: z.array(z.string()),
  /** For each check, when it last ran here, and the other paths with their stamps. */
  runs: z.array(z.object({ name: z.string(), at: z.string(), stamps: z.array(z.tuple([z.string(), z.string()])) })),
});

export type Watched = z.infer<typeof watchedShape>;

/** Null where nothing is left to keep. Output of one check must not outdate another, so it leaves every list. */
export function watchedAfter(
  last: Watched | null,
  { names, at, before, after }: { names: readonly string[]; at: string; before: Stamps; after: Stamps },
): Watched | null {
  const written = new Set(last?.written);
  for (const path of [...before.keys(), ...after.keys()]) if (before.get(path) !== after.get(path)) written.add(path);
  const others = (last?.runs ?? []).filter(({ name }) => !names.includes(name));
  const runs = [...others, ...names.map((name) => ({ name, at, stamps: [...after] }))]
    .map((run) => ({ ...run, stamps: run.stamps.filter(([path]) => !written.has(path)) }))
    .filter(({ stamps }) => stamps.length > 0);
  const kept = [...written].filter((path) => after.has(path));
  return runs.length + kept.length > 0 ? { version: 1, written: kept, runs } : null;
}
