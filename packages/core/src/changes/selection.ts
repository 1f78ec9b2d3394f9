// Reads and writes which change is selected, and which are parked.

import * as z from 'zod/mini';
import { leniently, type Session } from '../store/session.ts';
import { moveSelection, selectionFile } from './stored/release-0-1/workflow.ts';

const selectionShape = z.object({
  version: z.literal(1),
  selected: z.nullable(z.string()),
  parked: z.array(z.string()),
});

/** The change that governs writes, and those that are set aside. */
export interface Selection {
  selected: string | null;
  parked: string[];
}

/** A change that has vanished is neither selected nor parked. A damaged file selects and parks nothing. */
export async function readSelection(session: Session): Promise<Selection> {
  const stored = await leniently(session, async () =>
    session.readStored(selectionShape, await selectionFile(session), 'Select a change, which writes it anew.'),
  );
  const { selected = null, parked = [] } = stored ?? {};
  const active = new Set(
    selected !== null || parked.length > 0 ? await session.files.folders(session.changesFolder) : [],
  );
  return {
    selected: selected !== null && active.has(selected) ? selected : null,
    parked: parked.filter((id) => active.has(id)),
  };
}

export async function writeSelection(session: Session, selection: Selection): Promise<void> {
  await moveSelection(session);
  return session.writeStored(
    await selectionFile(session),
    selection.selected === null && selection.parked.length === 0 ? null : { version: 1, ...selection },
  );
}

/** A later change of the same name must not inherit a selection. */
export async function draftDeselection(session: Session, id: string): Promise<void> {
  const { selected, parked } = await readSelection(session);
  if (selected === id || parked.includes(id))
    await writeSelection(session, {
      selected: selected === id ? null : selected,
      parked: parked.filter((other) => other !== id),
    });
}
