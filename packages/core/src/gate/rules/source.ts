// Decides which change answers for each edit of the source.

import { error, warning } from '../../base/report.ts';
import { asWarnings, type Diagnostic } from '../../base/result.ts';
import { quoteAll, someOf } from '../../base/text.ts';
import type { State } from '../../changes/rules/state.ts';
import { strayWrites } from '../../policy/rules/guards.ts';
import type { Schema } from '../../schema/rules/definition.ts';
import type { TraceEvent } from '../../trace/rules/events.ts';
import { allowsSource } from '../../workflow/rules/machine.ts';
import type { ProofName } from './proofs.ts';

/**
 * Whether a change has been where it may write source. A step back can leave that behind. With `isStrict`, the present
 * phase counts only once the fields that it waits for are set.
 */
export function hasReachedWork(
  { phases }: Schema,
  state: State,
  events: readonly TraceEvent[],
  isStrict = false,
): boolean {
  const left = events.flatMap(({ event, data }) => (event === 'transition' ? data?.from : []));
  const at = phases.findIndex(({ id }) => id === state.phase);
  const isWaiting = isStrict && phases[at]?.write?.requires?.some((name) => (state[name] ?? null) === null);
  return phases.some(
    (phase, i) => allowsSource(phase) && (i < at || (i === at && !isWaiting) || left.includes(phase.id)),
  );
}

/** A fault of one change that another change's work can account for. */
export interface Doubt {
  diagnostic: Diagnostic;
  /** The ids of the changes that have moved on since, where that is known. */
  movedOn?: readonly string[];
  /** The ids of the changes whose proofs were given on a branch beside this one, and so speak for none of its work. */
  beside?: readonly string[];
  /** Where its own files were edited again: only another proof of this kind speaks for them. */
  renewedBy?: ProofName['kind'];
}

/** One change's part in the source of a checkout. */
export interface SourceClaim {
  id: string;
  /** It has come to its work, so edits of the source can be its own. */
  isAtWork: boolean;
  /** The kinds of its proofs of the source, if they all hold. */
  proved: readonly ProofName['kind'][];
  /** The edited files that its phase may not write. */
  barred: { paths: readonly string[]; phase: string; isAhead: boolean };
  /** What stands against it if the later edits are its own. */
  doubts: readonly Doubt[];
}

function barredWrites({ id, barred: { phase, isAhead } }: SourceClaim, paths: readonly string[]): Diagnostic {
  const [file] = paths;
  if (!isAhead)
    return {
      ...strayWrites(paths),
      fix: 'Take those edits back, or send the change back to a phase that may write source.',
    };
  return error('source-ahead', `"${id}" is in the phase "${phase}", and these were already edited: ${someOf(paths)}.`, {
    file,
    fix: 'Take the change through its gates until it may write source, or move those edits to another branch.',
  });
}

/** Of several changes on one branch, the last has seen the work of all. One that is in doubt itself answers for none. */
export function judgeClaims(claims: readonly SourceClaim[]): Diagnostic[] {
  return claims.flatMap((claim) => {
    const others = claims.filter((other) => other !== claim && other.isAtWork && other.doubts.length === 0);
    const barred = others.map((other) => new Set(other.barred.paths));
    const stray = claim.barred.paths.filter((path) => barred.every((paths) => paths.has(path)));
    const after = ({ beside }: Doubt): SourceClaim[] => others.filter(({ id }) => !beside?.includes(id));
    const isRenewed = (doubt: Doubt): boolean =>
      after(doubt).some(({ proved }) => (doubt.renewedBy ? proved.includes(doubt.renewedBy) : proved.length > 0));
    const doubts = claim.doubts.filter((doubt) => !isRenewed(doubt));
    return [
      ...(stray.length > 0 ? [barredWrites(claim, stray)] : []),
      ...doubts.flatMap((doubt) => {
        const { diagnostic, movedOn } = doubt;
        const heirs = after(doubt).flatMap(({ id }) => (movedOn?.includes(id) === false ? [] : id));
        if (heirs.length === 0) return diagnostic;
        const message = `${diagnostic.message} That is taken for the work of ${quoteAll(heirs)}.`;
        return asWarnings([{ ...diagnostic, message, fix: 'Look at those edits, which this proof has not seen.' }]);
      }),
    ];
  });
}

export const jointWork = (stale: Diagnostic): Diagnostic => ({
  ...stale,
  severity: 'warning',
  message: `${stale.message} Another change edited them on a branch of its own.`,
  fix: 'Look at how the two were merged, which no proof has seen.',
});

export function withoutChange(paths: readonly string[], isRequired = false): Diagnostic[] {
  if (paths.length === 0) return [];
  const message = `Source was edited, and no change was worked on: ${someOf(paths)}.`;
  const fix =
    'Commit the change that this work belongs to. List files that need none under "write.allow" in config.yaml.';
  return [(isRequired ? error : warning)('source-without-change', message, { file: paths[0], fix })];
}
