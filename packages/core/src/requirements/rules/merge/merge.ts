// Merges a delta into a spec. The other files of this folder are its steps.

import { expectOptions } from '../../../base/arguments.ts';
import { expectString } from '../../../base/error.ts';
import { sha256 } from '../../../base/hash.ts';
import { error, info } from '../../../base/report.ts';
import { asWarnings, type Diagnostic, isError, pushAll, type Result, result, waive } from '../../../base/result.ts';
import { applyEdits, type Edit } from '../../../base/text.ts';
import { NO_PAST } from '../bases/lineage.ts';
import { foldNotes } from '../bases/notes.ts';
import { type KnownBases, knownBases } from '../bases/possible-bases.ts';
import { type EntryNote, entryHash } from '../bases/stored.ts';
import { type DeltaFile, readDelta } from '../grammar/delta.ts';
import { dialectOf, type SpecWords } from '../grammar/dialect.ts';
import { blockOf, keyOf, sectionText } from '../grammar/document.ts';
import { sameText } from '../grammar/parts.ts';
import { PLACEHOLDER, purposeOf, readSpec, type SpecFile } from '../grammar/spec.ts';
import { decideOutcomes, type MergeContext, type Outcome } from './outcomes.ts';
import { editsFor } from './splice.ts';
import { WAIVABLE_MERGE_CODES } from './waivable.ts';

/** How many requirements a merge alters. What was already applied does not count. */
export interface MergeCounts {
  added: number;
  modified: number;
  removed: number;
  renamed: number;
}

/** A merge, decided. Its text is built only when someone asks for it. */
export interface Merge {
  /** The spec, or the frame of a new one. */
  spec: SpecFile;
  isNew: boolean;
  /** The Purpose with which this change's own sync made the spec. */
  ownPurpose?: string;
  outcomes: Outcome[];
  diagnostics: Diagnostic[];
}

export interface MergeTarget {
  capability: string;
  /** Named in the placeholder Purpose of a new spec. */
  change: string;
}

/** Faults that make a spec unsafe to edit anywhere. */
export const BLOCKING = ['conflict-markers', 'unclosed-block', 'delta-heading-in-spec'];
/** Faults of a delta after which its entries cannot be trusted. */
export const UNREADABLE = ['conflict-markers', 'unclosed-block', 'delta-duplicate', 'rename-unpaired', 'name-missing'];

/** The one merge, behind validation, previews, sync and archive. `spec` is null for a new capability. */
export function planMerge(
  spec: SpecFile | null,
  delta: DeltaFile,
  target: MergeTarget,
  context: MergeContext = {},
): Merge {
  const merge: Merge = {
    spec: spec ?? readSpec(context.known?.frame ?? newSpec(delta, target), delta.dialect),
    isNew: !spec,
    ownPurpose: context.known?.purpose,
    outcomes: [],
    diagnostics: [...delta.diagnostics],
  };
  const found = merge.diagnostics;
  const blocking = spec?.diagnostics.filter(({ code }) => BLOCKING.includes(code)) ?? [];
  if (
    spec &&
    blocking.length === 0 &&
    !spec.sections.some(({ kind }) => kind === 'requirements') &&
    delta.added.length > 0
  ) {
    const place = {
      file: spec.file,
      line: 1,
      fix: `Add "## ${spec.dialect.titles.requirements}" above its requirements.`,
    };
    blocking.push(error('requirements-missing', 'This spec has no Requirements section to add to.', place));
  }
  pushAll(found, blocking);
  if (blocking.length > 0 || found.some(({ code }) => UNREADABLE.includes(code))) return merge;
  merge.outcomes = decideOutcomes(merge.spec, delta, context, found);
  if (spec) {
    pushAll(found, oldFaults(spec, merge.outcomes));
    const purpose = purposeOf(delta);
    if (purpose && !sameText(purpose, purposeOf(spec))) {
      const line = delta.sections.find(({ kind }) => kind === 'purpose')?.heading.line;
      found.push(
        info('purpose-ignored', 'The spec exists, so it keeps its own Purpose.', {
          file: delta.file,
          line,
          fix: 'To change it, edit the spec.',
        }),
      );
    }
  }
  return merge;
}

/** What was wrong before, outside the blocks that the merge replaces, is worth a warning and no more. */
function oldFaults(spec: SpecFile, outcomes: readonly Outcome[]): Diagnostic[] {
  const faults = spec.diagnostics.filter(
    (fault) => isError(fault) || (fault.code === 'openspec-incompatible' && fault.severity === 'warning'),
  );
  if (faults.length === 0) return faults;
  const replaced = new Set(
    outcomes.flatMap(({ entry, before, after }) => (entry && before?.body !== after?.body ? entry.line : [])),
  );
  const isMended = ({ code, line = 0 }: Diagnostic): boolean =>
    code === 'requirements-missing' ||
    (replaced.has(line) && (code === 'scenario-missing' || code === 'statement-missing'));
  return asWarnings(faults.filter((fault) => !isMended(fault)));
}

const placeholderPurpose = (change: string): string => `${PLACEHOLDER} ${change}. Update Purpose after archive.`;

/** The change that a Purpose names, if that is still the placeholder. */
export function placeholderBy(purpose: string): string | undefined {
  const change = /\s(\S+)\.\s+Update\s/.exec(purpose)?.[1];
  return change !== undefined && sameText(purpose, placeholderPurpose(change)) ? change : undefined;
}

/** The spec that a delta makes for a new capability, less its requirements. */
export function newSpec(delta: DeltaFile, { capability, change }: MergeTarget): string {
  const { titles } = delta.dialect;
  const purpose = purposeOf(delta)
    ? sectionText(
        delta,
        delta.sections.find(({ kind }) => kind === 'purpose'),
      )
    : placeholderPurpose(change);
  return `# ${capability} Specification\n\n## ${titles.purpose}\n${purpose}\n\n## ${titles.requirements}\n`;
}

export function countsOf({ outcomes }: Merge): MergeCounts {
  const counts = { added: 0, modified: 0, removed: 0, renamed: 0 };
  for (const { before, after } of outcomes) {
    if (!before || !after) {
      if (before !== after) counts[before ? 'removed' : 'added']++;
      continue;
    }
    if (before.name !== after.name) counts.renamed++;
    if (before.body !== after.body) counts.modified++;
  }
  return counts;
}

export function render({ spec, outcomes }: Merge): { text: string; edits: Edit[] } {
  const edits = editsFor(spec, outcomes);
  return { text: applyEdits(spec.text, edits), edits };
}

/** Options of `mergeSpec`. */
export interface MergeOptions {
  /** The whole spec as it was when the delta was written. With it, the merge is three-way. */
  base?: string;
  /** Codes of refusals to waive: `scenario-dropped`, `text-dropped` or `delta-unapplied`. */
  accept?: readonly string[];
  /** Keep the statement and the scenarios that a MODIFIED block does not mention. */
  keepUnmentioned?: boolean;
  /** The title of a new spec. */
  capability?: string;
  /** The `spec` key of a schema. */
  words?: SpecWords;
}

/** Applies a delta to a spec. Every byte outside the edited requirements stays. Give null or '' for a new spec. */
export function mergeSpec(
  spec: string | null,
  delta: string,
  options: MergeOptions = {},
): Result<{ text: string; counts: MergeCounts }> {
  if (spec !== null) expectString(spec, 'The spec');
  expectString(delta, 'The delta');
  expectOptions(options, {
    base: 'text',
    accept: 'texts',
    keepUnmentioned: 'flag',
    capability: 'text',
    words: 'object',
  });
  const { base, accept = [], keepUnmentioned, capability = 'New' } = options;
  const dialect = dialectOf(options.words);
  const current = spec?.trim() ? readSpec(spec, dialect) : null;
  const incoming = readDelta(delta, dialect, undefined, { partial: keepUnmentioned });
  const known = current && base !== undefined ? basesFrom(base, current, incoming) : undefined;
  const merge = planMerge(current, incoming, { capability, change: capability }, { known, keepUnmentioned });
  const diagnostics = waive(
    merge.diagnostics,
    accept.filter((code) => WAIVABLE_MERGE_CODES.includes(code)),
  );
  return result({ text: render(merge).text, counts: countsOf(merge) }, diagnostics);
}

function basesFrom(text: string, current: SpecFile, delta: DeltaFile): KnownBases {
  const base = readSpec(text, delta.dialect);
  const notes = delta.operations.flatMap((operation): EntryNote | [] => {
    const entry = operation.from === null ? undefined : base.byKey.get(keyOf(operation.from));
    if (!entry) return [];
    const hash = entryHash(operation, sha256);
    return { capability: '', name: entry.name, hash, bases: [blockOf(base, entry)], how: 'chosen' };
  });
  const past = { ...NO_PAST, versions: [{ commit: '', text }] };
  const known = knownBases(current, delta, { entries: foldNotes(undefined, notes).entries.get(''), past, sha256 });
  // The caller has said what the delta was written against, so an addition is meant.
  return { ...known, of: new Map([...known.of].filter(([{ from }]) => from !== null)) };
}
