// Finds what shows that a block came from another change, and so may be older than its own.

import { entryOf } from '../../base/memo.ts';
import { attempt } from '../../base/result.ts';
import { existingHome } from '../../changes/identity.ts';
import { activeChangeIds, type Change } from '../../changes/load-change.ts';
import { homesLeftBehind } from '../../changes/renamed.ts';
import type { Session } from '../../store/session.ts';
import type { Target } from '../read-deltas.ts';
import { loadSpec } from '../read-specs.ts';
import type { Provenance } from '../rules/bases/inquiry.ts';
import { operationKey } from '../rules/bases/notes.ts';
import { undoneBy } from '../rules/bases/restored.ts';
import { type EntryNote, entryHash } from '../rules/bases/stored.ts';
import { type Block, blockOf, keyOf } from '../rules/grammar/document.ts';
import { sameBlock } from '../rules/grammar/parts.ts';
import { siblingsOf } from '../siblings.ts';
import { entryNotesIn } from './notes.ts';

/** What the given active changes have noted, and with none given, all active and deleted ones. */
async function notesBeside(session: Session, own: Change, ids?: readonly string[]): Promise<EntryNote[]> {
  const homes = new Set<string | null>(ids ? [] : await homesLeftBehind(session));
  for (const id of ids ?? (await activeChangeIds(session)))
    await attempt(async () => homes.add(await existingHome(session, `${session.changesFolder}/${id}`)));
  homes.delete(await existingHome(session, own.folder));
  const notes: EntryNote[][] = [];
  for (const home of homes) if (home) await attempt(async () => notes.push(await entryNotesIn(session, home)));
  return notes.flat();
}

/**
 * For the blocks that have no note. One that undoes an earlier edit in a form that another change had `isBorrowed`.
 * To read every change's notes is left to a call that `writes`, and to a block that is suspect already.
 */
export async function readBorrowing(
  session: Session,
  change: Change,
  { capability, delta }: Target,
  { earlier, entries, sha256, writes }: Provenance & { writes?: boolean },
): Promise<Pick<Provenance, 'elsewhere'> & { isBorrowed?: boolean }> {
  const unnoted = delta.operations.filter(
    (operation) => operation.from !== null && operation.block && !entries?.get(operationKey(operation))?.forms.size,
  );
  if (unnoted.length === 0) return {};
  const undoing = unnoted.filter(({ block }) => earlier && undoneBy(block as Block, earlier, delta.dialect).length > 0);
  const siblings = await siblingsOf(session, change.id, capability, delta.dialect);
  const notes = await (writes || undoing.length > 0
    ? session.once(`notes beside ${change.folder}`, () => notesBeside(session, change))
    : notesBeside(
        session,
        change,
        siblings.map((one) => one.change),
      ));
  if (undoing.length > 0) {
    const waiting = [...(earlier?.values() ?? [])].flatMap((edit) => edit.waiting ?? []);
    const written = siblings.flatMap((one) => one.delta.operations.map((operation) => entryHash(operation, sha256)));
    const forms = new Set([...[...notes, ...waiting].map(({ hash }) => hash), ...written]);
    if (undoing.some((operation) => forms.has(entryHash(operation, sha256)))) return { isBorrowed: true };
  }
  const names = new Set(unnoted.map(({ from }) => keyOf(from as string)));
  const elsewhere = new Map<string, Block[]>();
  for (const { name, bases, capability: noted } of notes) {
    if (noted.normalize() !== capability.normalize() || !names.has(keyOf(name))) continue;
    const spec = await loadSpec(session, capability, delta.dialect);
    const entry = spec?.byKey.get(keyOf(name));
    for (const base of spec && entry ? bases.filter((one) => !sameBlock(one, blockOf(spec, entry))) : [])
      entryOf(elsewhere, keyOf(name), () => []).push(base);
  }
  return elsewhere.size > 0 ? { elsewhere } : {};
}
