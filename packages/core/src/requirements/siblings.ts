// Finds the other active changes that touch the same requirements.

import { entryOf } from '../base/memo.ts';
import { info } from '../base/report.ts';
import { asWarnings, attempt, type Diagnostic, isError } from '../base/result.ts';
import { clip, quoteSome } from '../base/text.ts';
import { loadChange } from '../changes/load-change.ts';
import type { Session } from '../store/session.ts';
import type { Target } from './read-deltas.ts';
import { type DeltaFile, readDelta } from './rules/grammar/delta.ts';
import { type Dialect, dialectOf } from './rules/grammar/dialect.ts';
import { keyOf } from './rules/grammar/document.ts';

export interface Sibling extends Target {
  change: string;
}

/** The deltas that other active changes have for a capability. */
export async function siblingsOf(
  session: Session,
  id: string,
  capability: string,
  dialect: Dialect,
  notes: Diagnostic[] = [],
): Promise<Sibling[]> {
  const siblings = new Map<string, Sibling>();
  for (const spelling of new Set([capability, capability.normalize('NFC'), capability.normalize('NFD')])) {
    for (const change of await session.files.foldersWith(session.changesFolder, `specs/${spelling}/spec.md`)) {
      if (change === id || change === 'archive' || siblings.has(change)) continue;
      const file = `${session.changesFolder}/${change}/specs/${spelling}/spec.md`;
      const read = await attempt(() => readSibling(session, change, file, dialect));
      if (read.ok) siblings.set(change, { change, capability, delta: read.value });
      else notes.push(...asWarnings(read.diagnostics));
    }
  }
  return [...siblings.values()];
}

/** A sibling nearly always has the same headings, so its schema is loaded only when its delta reads badly. */
async function readSibling(session: Session, change: string, file: string, dialect: Dialect): Promise<DeltaFile> {
  // One that holds conflict markers will need its base once they are gone.
  const text = (await session.files.textAsIs(file)) ?? '';
  const delta = readDelta(text, dialect, file);
  const loaded = delta.diagnostics.some(isError) ? await attempt(() => loadChange(session, change)) : undefined;
  return loaded?.ok ? readDelta(text, dialectOf(loaded.value.schema.spec), file) : delta;
}

/** For the changes that `isWanted` picks: the requirements that others touch too, or add for them. */
export function findOverlaps(deltas: readonly Sibling[], isWanted: (change: string) => boolean): Diagnostic[] {
  type Use = { change: string; name: string; isAdded: boolean; file?: string; line: number };
  const uses = new Map<string, Use[]>();
  const byCapability = new Map<string, Sibling[]>();
  for (const sibling of deltas) entryOf(byCapability, sibling.capability, () => []).push(sibling);
  for (const { change, capability, delta } of [...byCapability.values()].filter((list) => list.length > 1).flat()) {
    for (const { from, to, line } of delta.operations) {
      const names = from === to ? [from] : [from, to];
      for (const name of names.filter((given) => given !== null)) {
        entryOf(uses, `${capability}\n${keyOf(name)}`, () => []).push({
          change,
          name,
          isAdded: name !== from,
          file: delta.file,
          line,
        });
      }
    }
  }
  return [...uses.values()].flatMap((list) => {
    const adder = list.find(({ isAdded }) => isAdded);
    const all = [...new Set(list.map(({ change }) => change))];
    const named = quoteSome(all, 5);
    return (all.length > 1 ? list : []).flatMap(({ change, name, isAdded, file, line }) => {
      if (!isWanted(change)) return [];
      if (adder && adder.change !== change && !isAdded) {
        return info(
          'change-depends',
          `"${change}" needs the requirement "${clip(name)}", which "${adder.change}" adds.`,
          { file, line, fix: `Archive or sync "${adder.change}" first.` },
        );
      }
      return info('changes-overlap', `The changes ${named} touch the requirement "${clip(name)}".`, {
        file,
        line,
        fix: 'Edits to different lines will merge. Agree on any others.',
      });
    });
  });
}
