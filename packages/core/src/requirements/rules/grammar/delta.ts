// Reads and checks a delta, and turns its entries into one operation for each requirement.

import { expectOptions } from '../../../base/arguments.ts';
import { expectString } from '../../../base/error.ts';
import { entryOf } from '../../../base/memo.ts';
import { error, warning } from '../../../base/report.ts';
import { type Diagnostic, defined, pushAll, type Result, result } from '../../../base/result.ts';
import { closest, fold } from '../../../base/suggest.ts';
import { clip } from '../../../base/text.ts';
import {
  type Drop,
  type Named,
  readBlocks,
  readDrops,
  readRemoved,
  readRenamed,
  unappliedError,
} from './delta-entries.ts';
import { type DeltaKind, type Dialect, dialectOf, isDeltaKind } from './dialect.ts';
import { type Block, blockOf, type Entry, keyOf, readDocument, type Section, type SpecDocument } from './document.ts';
import { checkComments, checkMarkup, checkRequirement } from './requirement-checks.ts';
import { describeRequirement, type ParseOptions, purposeOf, type Requirement } from './spec.ts';

/** All that a delta does to one requirement. A chain of renames and the edit that follows it are one operation. */
export interface Operation {
  /** Its name in the spec, or null when it is added. */
  from: string | null;
  /** Its name afterwards, or null when it is removed. */
  to: string | null;
  /** The new text, for ADDED and MODIFIED. */
  block?: Block;
  /** Where the delta says so. The first holds the name `from`, and the last is the block, if there is one. */
  places: Named[];
  line: number;
}

/** A delta, read. */
export interface DeltaFile extends SpecDocument {
  added: Entry[];
  modified: Entry[];
  removed: Named[];
  renamed: { from: Named; to: Named }[];
  mentions: Named[];
  /** By the key of the requirement's name. */
  drops: Map<string, Drop>;
  operations: Operation[];
  diagnostics: Diagnostic[];
}

export function readDelta(text: string, dialect: Dialect, file?: string, { partial = false } = {}): DeltaFile {
  const document = readDocument(text, dialect, file);
  const delta: DeltaFile = Object.assign(document, {
    added: [],
    modified: [],
    removed: [],
    renamed: [],
    mentions: [],
    drops: new Map(),
    operations: [],
    diagnostics: [],
  });
  const found = delta.diagnostics;
  checkMarkup(document, found);
  checkComments(document, found, warning);
  const entries = new Map<Section | undefined, Entry[]>();
  for (const entry of document.entries) entryOf(entries, entry.section, () => []).push(entry);
  const leading = entries.get(undefined);
  if (leading) checkOutside(document, undefined, leading, found);
  for (const section of document.sections) {
    const { kind } = section;
    const own = entries.get(section) ?? [];
    if (kind === 'added' || kind === 'modified') {
      for (const entry of readBlocks(document, section, own, found)) {
        checkRequirement(document, entry, found, partial && kind === 'modified');
        delta[kind].push(entry);
      }
    } else if (kind === 'removed') {
      const { removed, mentions } = readRemoved(document, section, own, found);
      pushAll(delta.removed, removed);
      pushAll(delta.mentions, mentions);
    } else if (kind === 'renamed') pushAll(delta.renamed, readRenamed(document, section, found));
    else {
      if (kind === 'dropped') readDrops(document, section, delta.drops, found);
      checkOutside(document, section, own, found);
    }
  }
  delta.operations = operationsOf(delta);
  if (delta.operations.length === 0) {
    const lacks = document.sections.some(({ kind }) => isDeltaKind(kind)) ? 'entry in its sections' : 'delta section';
    const fix = `Under "## ${dialect.titles.added}", add "### ${dialect.titles.requirement}: <name>", or delete the file.`;
    found.push(error('delta-empty', `This delta has no ${lacks}.`, { file, line: 1, fix }));
  }
  return delta;
}

const KINDS: readonly DeltaKind[] = ['added', 'modified', 'removed', 'renamed'];

function checkOutside(
  document: SpecDocument,
  section: Section | undefined,
  entries: Entry[],
  found: Diagnostic[],
): void {
  const { dialect } = document;
  const title = section?.heading.title ?? '';
  const titles = KINDS.map((kind) => dialect.titles[kind]);
  const likely =
    closest(title, titles) ??
    titles.find((known) => title !== '' && fold(known).split(' ')[0] === fold(title).split(' ')[0]);
  const fix = likely ? `Did you mean "## ${likely}"?` : `Move it under "## ${titles.slice(0, 2).join('" or "## ')}".`;
  const lost = entries.filter(
    ({ form, scenarios }) => form === 'labelled' || scenarios.some((heading) => dialect.scenario.test(heading.title)),
  );
  for (const { name, line } of lost)
    found.push(unappliedError(document, line, `"${clip(name)}" is not in a delta section`, fix));
  // "Modified files" is ordinary prose. "MODIFIED behaviour" was meant as a delta section.
  const isProse =
    /^\p{L}\p{Ll}+ /u.test(title) &&
    !closest(title, titles) &&
    entries.every(({ scenarios }) => scenarios.length === 0);
  if (
    likely &&
    !isProse &&
    lost.length === 0 &&
    section?.heading.level === 2 &&
    document.text.slice(section.heading.end, section.end).trim()
  ) {
    found.push(unappliedError(document, section.heading.line, `"${clip(title)}" is not a delta section`, fix));
  }
}

function operationsOf(delta: DeltaFile): Operation[] {
  const operations: Operation[] = [];
  /** By the name that each has after the entries read so far. */
  const live = new Map<string, Operation>();
  /** Names that were renamed away or removed, with the line that did it. */
  const gone = new Map<string, { line: number; isRemoved: boolean }>();
  const clash = ({ name, line }: Named, other: { line: number }, fix: string): void => {
    delta.diagnostics.push(
      error('delta-duplicate', `"${clip(name)}" also stands at line ${other.line}.`, { file: delta.file, line, fix }),
    );
  };
  const start = (place: Named, from: string | null): Operation => {
    const operation: Operation = { from, to: place.name, places: [], line: place.line };
    operations.push(operation);
    return operation;
  };
  /** The operation for a name in the spec, unless an earlier entry rules it out. */
  const existing = (place: Named): Operation | undefined => {
    const key = keyOf(place.name);
    const earlier = live.get(key);
    const left = earlier ? undefined : gone.get(key);
    if (earlier?.block) clash(place, earlier, 'Keep one entry for each requirement.');
    else if (left)
      clash(place, left, left.isRemoved ? 'Keep one entry for each requirement.' : 'Use its new name here.');
    else return earlier ?? start(place, place.name);
    return undefined;
  };

  for (const { from, to } of delta.renamed) {
    const taken = live.get(keyOf(to.name));
    if (taken) clash(to, taken, 'Give each requirement its own name.');
    const operation = taken ? undefined : existing(from);
    if (!operation) continue;
    live.delete(keyOf(from.name));
    gone.set(keyOf(from.name), { line: from.line, isRemoved: false });
    live.set(keyOf(to.name), operation);
    operation.to = to.name;
    operation.places.push(from, to);
  }
  for (const place of delta.removed) {
    const renamed = live.get(keyOf(place.name));
    // It could mean the renamed requirement, or the one whose name that takes.
    if (renamed) clash(place, renamed, 'Remove it in one change, and reuse its name in another.');
    const operation = renamed ? undefined : existing(place);
    if (!operation) continue;
    live.delete(keyOf(place.name));
    gone.set(keyOf(place.name), { line: place.line, isRemoved: true });
    operation.to = null;
    operation.places.push(place);
  }
  const give = (operation: Operation, entry: Entry): void => {
    Object.assign(operation, { block: blockOf(delta, entry), line: entry.line });
    operation.places.push(entry);
    live.set(keyOf(entry.name), operation);
  };
  for (const entry of delta.modified) {
    const operation = existing(entry);
    if (operation) give(operation, entry);
  }
  for (const entry of delta.added) {
    const left = gone.get(keyOf(entry.name));
    const other = live.get(keyOf(entry.name)) ?? (left?.isRemoved ? left : undefined);
    if (other) clash(entry, other, 'Keep one entry for each requirement. To replace its text, use MODIFIED.');
    else give(start(entry, null), entry);
  }
  return operations;
}

/** What a change does to one capability. */
export interface Delta {
  /** Used when the capability is new. */
  purpose?: string;
  added: Requirement[];
  modified: Requirement[];
  removed: { name: string; line: number }[];
  renamed: { from: string; to: string; line: number }[];
}

export const describeDelta = (delta: DeltaFile): Delta =>
  defined({
    purpose: purposeOf(delta) || undefined,
    added: delta.added.map((entry) => describeRequirement(delta, entry)),
    modified: delta.modified.map((entry) => describeRequirement(delta, entry)),
    removed: delta.removed.map(({ name, line }) => ({ name, line })),
    renamed: delta.renamed.map(({ from, to }) => ({ from: from.name, to: to.name, line: from.line })),
  });

/** Reads and checks a delta on its own. `mergeSpec` also checks it against a spec. */
export function parseDelta(text: string, options: ParseOptions = {}): Result<Delta> {
  expectString(text, 'The delta');
  expectOptions(options, { file: 'text', words: 'object' });
  const { file, words } = options;
  const delta = readDelta(text, dialectOf(words), file);
  return result(describeDelta(delta), delta.diagnostics);
}
