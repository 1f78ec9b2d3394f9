// Brings a change's deltas, or their bases, up to the specs as they are.

import { expectOptions } from '../base/arguments.ts';
import { expectString, SpecrailError } from '../base/error.ts';
import { error, warning } from '../base/report.ts';
import { asWarnings, attempt, type Diagnostic } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { logEvent } from '../changes/change-log.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import type { Session } from '../store/session.ts';
import { draftEntryNotes, readReleased, releasedFile } from './bases/notes.ts';
import { type PlannedMerge, planChangeMerge } from './plan-merge.ts';
import { chosenNotes, type Declaring } from './rules/bases/new-notes.ts';
import { syncedIn } from './rules/bases/notes.ts';
import { knownBases } from './rules/bases/possible-bases.ts';
import { type DeltaFile, readDelta } from './rules/grammar/delta.ts';
import { sameName } from './rules/grammar/parts.ts';
import { readSpec } from './rules/grammar/spec.ts';
import { namesOf, type Outcome, type Resolver } from './rules/merge/outcomes.ts';
import { rebasedText, withoutEmptySections } from './rules/merge/rebase.ts';
import type { Side } from './rules/merge/sides.ts';
import type { ArchiveOptions } from './spec-updates.ts';

/** Settles one requirement. It needs `take`, `base` or both. */
export interface Resolution {
  requirement: string;
  /** Needed only when two capabilities have a requirement of this name. */
  capability?: string;
  /** The side that wins each conflict. Edits outside the conflicts are kept either way. */
  take?: Side;
  /** The number of a choice that `base-unclear` or `stale-text` showed. */
  base?: number;
}

/** Options of `rebase`. */
export interface RebaseOptions extends Pick<ArchiveOptions, 'keepUnmentioned'> {
  resolve?: readonly Resolution[];
  /** Gives the result and its diagnostics, and writes nothing. */
  preview?: boolean;
}

/** Faults of a block's own content stay for its author to mend, and do not stop a rebase. */
const STOPS_REBASE = [
  'conflict',
  'base-unclear',
  'data-unreadable',
  'data-newer',
  'stale-text',
  'unclosed-block',
  'delta-duplicate',
  'rename-unpaired',
  'name-missing',
  'delta-heading-in-spec',
  'requirements-missing',
  'requirement-duplicate',
  'capability-clash',
  'not-utf8',
  'conflict-markers',
  'spec-hidden',
  'git-failed',
  'limit-exceeded',
];

/** Checks what a caller chose, and gives it by capability. */
export function resolverOf(resolutions: readonly Resolution[] = []): (capability: string) => Resolver {
  for (const resolution of resolutions) {
    expectOptions(resolution, { requirement: 'text', capability: 'text', take: 'any', base: 'any' });
    expectString(resolution.requirement, '"requirement"');
    const { take, base } = resolution;
    if (base !== undefined && !Number.isInteger(base))
      throw new SpecrailError('misuse', '"base" must be the number of a choice.');
    if (take !== 'current' && take !== 'incoming' && (take !== undefined || base === undefined))
      throw new SpecrailError('misuse', '"take" must be "current", for the spec, or "incoming", for the delta.');
  }
  return (inCapability: string): Resolver =>
    (names) =>
      resolutions.find(
        ({ requirement, capability = inCapability }) =>
          capability === inCapability && names.some((name) => sameName(name, requirement)),
      ) ?? {};
}

export async function rebase(
  session: Session,
  change: ChangeWithState,
  { resolve: resolutions = [], keepUnmentioned }: RebaseOptions,
): Promise<{ rewritten: string[] }> {
  const resolve = resolverOf(resolutions);
  const { merges, diagnostics } = await planChangeMerge(session, change, { resolve, keepUnmentioned });
  // No side settles a name that is taken, so a call that chose one must not seem to have worked.
  const isChosenInVain = ({ code, file, line }: Diagnostic): boolean =>
    code === 'requirement-exists' &&
    merges.some(
      ({ capability, delta, outcomes }) =>
        delta.file === file &&
        outcomes.some((one) => one.operation?.line === line && resolve(capability)(namesOf(one)).take),
    );
  const found = diagnostics.flatMap((one) =>
    STOPS_REBASE.includes(one.code) || isChosenInVain(one) ? one : asWarnings([one]),
  );
  session.note([...found, ...unknownResolutions(merges, resolutions)]);
  return { rewritten: await draftRebased(session, change, merges, resolve) };
}

export function unknownResolutions(
  merges: readonly PlannedMerge[],
  resolutions: readonly Resolution[] = [],
): Diagnostic[] {
  const names = merges.flatMap(({ outcomes }) => outcomes.flatMap(namesOf));
  return resolutions.flatMap(({ requirement }) => {
    if (names.some((name) => sameName(name, requirement))) return [];
    const fix = suggest(requirement, new Set(names));
    return error('requirement-missing', `"resolve" names "${requirement}", which no delta is about.`, { fix });
  });
}

/** Drafts each delta as its merge leaves it, with the spec as its base, and gives the files that this alters. */
export async function draftRebased(
  session: Session,
  change: ChangeWithState,
  merges: readonly PlannedMerge[],
  resolve?: (capability: string) => Resolver,
): Promise<string[]> {
  const rewritten: string[] = [];
  for (const merge of merges) {
    const { capability, delta, outcomes } = merge;
    let text = rebasedText(delta, outcomes);
    if (text !== delta.text) {
      text = withoutEmptySections(readDelta(text, delta.dialect));
      rewritten.push(delta.file as string);
      await session.files.write(delta.file as string, text.trim() ? text : null);
    }
    await declareCurrent(session, change, merge, readDelta(text, delta.dialect), { resolve: resolve?.(capability) });
  }
  return rewritten;
}

/** Notes the spec as the base of each entry, and gives their names. */
async function declareCurrent(
  session: Session,
  { folder }: ChangeWithState,
  { capability, provenance, ...merge }: PlannedMerge,
  delta: DeltaFile,
  { resolve, undoes }: Pick<Declaring, 'resolve' | 'undoes'>,
): Promise<string[]> {
  const spec = merge.isNew ? readSpec('', delta.dialect) : merge.spec;
  // A choice replaces an entry's bases, so only its sync and its additions are asked about.
  const asked =
    syncedIn(provenance?.entries).length > 0 ? delta.operations : delta.operations.filter(({ from }) => from === null);
  const known = provenance && knownBases(spec, { ...delta, operations: asked }, provenance);
  const { outcomes } = merge;
  const notes = chosenNotes(
    spec,
    delta,
    { known, entries: provenance?.entries, resolve, outcomes, undoes },
    session.env.sha256,
  );
  await draftEntryNotes(session, folder, capability, notes);
  return notes.flatMap(({ name, how }) => (how === 'forgotten' ? [] : name));
}

export async function recordBase(session: Session, change: ChangeWithState): Promise<{ requirements: string[] }> {
  // This call is the way out of a damaged file.
  const released = await attempt(() => readReleased(session, change.folder));
  if (released.diagnostics.some(({ code }) => code === 'data-unreadable'))
    await session.files.write(releasedFile(change.folder), null);
  const asWritten: Resolver = () => ({ base: 'current' });
  const { merges, diagnostics } = await planChangeMerge(session, change, { resolve: () => asWritten });
  const found = diagnostics.map(
    (one): Diagnostic =>
      one.code === 'text-restored' ? warning('edit-undone', one.message, { file: one.file, line: one.line }) : one,
  );
  session.note(found.filter(({ code }) => ['edit-undone', 'data-unreadable', 'data-newer'].includes(code)));
  const requirements: string[] = [];
  for (const merge of merges) {
    const undoes = (outcome?: Outcome): string[] | undefined => outcome && merge.restored?.get(outcome)?.lines;
    requirements.push(...(await declareCurrent(session, change, merge, merge.delta, { undoes })));
  }
  await logEvent(session, change, { event: 'record-base', detail: 'The deltas were declared current' });
  return { requirements };
}
