// Scores a change as light or full.

import { expectOptions } from '../../base/arguments.ts';
import type { Schema } from '../../schema/rules/definition.ts';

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

export const COUNTS = ['tasks', 'deltaSpecs', 'changedFiles'] as const;

export const uncounted = (key: keyof ScaleCounts): string => `The number of ${NOUNS[key]} is unknown.`;

/** Scores a change's size from its counts. By default it is `full` past 3 tasks, 1 delta or 4 changed files, or when a count is unknown. */
export function scoreScale(given: Partial<ScaleCounts>, thresholds: ScaleThresholds = {}): Scale {
  expectOptions(thresholds, { tasks: 'number', deltaSpecs: 'number', changedFiles: 'number' });
  const counts: ScaleCounts = { tasks: null, deltaSpecs: null, changedFiles: null };
  const reasons: string[] = [];
  for (const key of COUNTS) {
    const count = given[key];
    const most = thresholds[key] ?? DEFAULTS[key];
    if (typeof count !== 'number' || !Number.isFinite(count) || count < 0) {
      reasons.push(uncounted(key));
      continue;
    }
    counts[key] = count;
    if (count > most) reasons.push(`There are ${count} ${NOUNS[key]}, more than ${most}.`);
  }
  return { mode: reasons.length > 0 ? 'full' : 'light', reasons, counts };
}

/** The score by a schema's own thresholds. */
export function scaleIn({ scale }: Schema, counts: Partial<ScaleCounts>): Scale {
  const { base: _, ...thresholds } = scale ?? {};
  return scoreScale(counts, thresholds);
}
