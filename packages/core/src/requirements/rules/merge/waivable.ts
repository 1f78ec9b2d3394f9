// The refusals of a merge that a caller may accept.

export const WAIVABLE_MERGE_CODES = ['scenario-dropped', 'text-dropped', 'delta-unapplied', 'stale-text'];
