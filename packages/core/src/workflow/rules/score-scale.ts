/** The size of a change. A count that could not be made is null. */
export interface ScaleCounts {
  tasks: number | null;
  deltaSpecs: number | null;
  changedFiles: number | null;
}

/** The most of each count that is still light. */
export type ScaleThresholds = Partial<Record<keyof ScaleCounts, number>>;

/** How thoroughly a change should be verified, and why. */
export interface Scale {
  mode: 'light' | 'full';
  reasons: string[];
  counts: ScaleCounts;
}

const DEFAULTS = { tasks: 3, deltaSpecs: 1, changedFiles: 4 };
const NOUNS = { tasks: 'tasks', deltaSpecs: 'delta specs', changedFiles: 'changed files' };

/** Full when tasks > 3, delta specs > 1 or changed files > 4, or when a count is unknown. */
export function scoreScale(given: Partial<ScaleCounts>, thresholds: ScaleThresholds = {}): Scale {
  const counts: ScaleCounts = { tasks: null, deltaSpecs: null, changedFiles: null };
  const reasons: string[] = [];
  for (const key of ['tasks', 'deltaSpecs', 'changedFiles'] as const) {
    const count = given[key];
    const most = thresholds[key] ?? DEFAULTS[key];
    if (typeof count !== 'number' || !Number.isFinite(count) || count < 0) {
      reasons.push(`The number of ${NOUNS[key]} is unknown.`);
      continue;
    }
    counts[key] = count;
    if (count > most) reasons.push(`There are ${count} ${NOUNS[key]}, more than ${most}.`);
  }
  return { mode: reasons.length > 0 ? 'full' : 'light', reasons, counts };
}
