// Merges a delta into a spec. The other files of this folder are its steps.

import { expectOptions } from '../../../base/arguments.ts';
import { expectString } from '../../../base/error.ts';
import { error, info } from '../../../base/report.ts';
import { asWarnings, type Diagnostic, isError, pushAll, type Result, result, waive } from '../../../base/result.ts';
import { applyEdits, type Edit } from '../../../base/text.ts';
import { type DeltaFile, readDelta } from '../grammar/delta.ts';
import { type Dialect, dialectOf, type SpecWords } from '../grammar/dialect.ts';
import { blockOf, keyOf, sectionText } from '../grammar/document.ts';
import { sameText } from '../grammar/parts.ts';
import { PLACEHOLDER, purposeOf, readSpec, type SpecFile } from '../grammar/spec.ts';
import { type BaseRecord, operationHash } from './bases.ts';
import { History } from './history.ts';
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
  outcomes: Outcome[];
  diagnostics: Diagnostic[];
}

export interface MergeTarget {
  capability: string;
  /** Named in the placeholder Purpose of a new spec. */
  change: string;
}

/** Faults that make a spec unsafe to edit anywhere. */
const BLOCKING = ['conflict-markers', 'unclosed-block', 'delta-heading-in-spec'];
/** Faults of a delta after which its entries cannot be trusted. */
const UNREADABLE = ['conflict-markers', 'unclosed-block', 'delta-duplicate', 'rename-unpaired', 'name-missing'];

/** The one merge, behind validation, previews, sync and archive. `spec` is null for a new capability. */
export function planMerge(
  spec: SpecFile | null,
  delta: DeltaFile,
  target: MergeTarget,
  context: MergeContext = {},
): Merge {
  const frame = context.records?.find(({ synced }) => synced?.frame)?.synced?.frame;
  const merge: Merge = {
    spec: spec ?? readSpec(frame ?? newSpec(delta, target), delta.dialect),
    isNew: !spec,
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

function newSpec(delta: DeltaFile, { capability, change }: MergeTarget): string {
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
  const records = current && base !== undefined ? recordsFrom(base, current, incoming, dialect) : [];
  const merge = planMerge(current, incoming, { capability, change: capability }, { records, keepUnmentioned });
  const diagnostics = waive(
    merge.diagnostics,
    accept.filter((code) => WAIVABLE_MERGE_CODES.includes(code)),
  );
  return result({ text: render(merge).text, counts: countsOf(merge) }, diagnostics);
}

function recordsFrom(text: string, current: SpecFile, delta: DeltaFile, dialect: Dialect): BaseRecord[] {
  const base = readSpec(text, dialect);
  const history = new History(current, { versions: [text], drafts: [], parsed: new Map() });
  return delta.operations.flatMap((operation) => {
    const name = operation.from;
    const entry = name === null ? undefined : base.byKey.get(keyOf(name));
    if (name === null || !entry) return [];
    const now = (current.byKey.get(keyOf(name)) ?? history.whatBecameOf(name)?.successor)?.name ?? null;
    return { name, base: blockOf(base, entry), hash: operationHash(operation), now, settled: true };
  });
}
