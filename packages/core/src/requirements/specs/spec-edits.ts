// Lists the library's own edits of a main spec, so that they are not taken for edits by hand.

import * as z from 'zod/mini';
import { limits } from '../../base/limits.ts';
import { LOCAL_FOLDER } from '../../base/paths.ts';
import type { Session } from '../../store/session.ts';
import { listRecords, readRecords } from '../bases/records.ts';
import { type MergeRecord, recordShape, specHash } from '../rules/bases/stored.ts';

/** A repair is no merge, so it has no shared record. Another clone gets it by a pull, which explains it there. */
const REPAIRS_FILE = `${LOCAL_FOLDER}/repairs.json`;

const repairsShape = z.object({
  version: z.literal(1),
  repairs: z.array(z.extend(recordShape.shape.spec, { capability: z.string() })),
});

const readRepairs = async (session: Session): Promise<z.infer<typeof repairsShape>['repairs']> =>
  (await session.readStored(repairsShape, REPAIRS_FILE, 'Delete it.'))?.repairs ?? [];

export async function noteRepair(session: Session, capability: string, ...texts: [string, string]): Promise<void> {
  const [before = null, after = null] = texts.map((text) => specHash(text || null, session.env.sha256));
  const repairs = [...(await readRepairs(session)), { capability: capability.normalize(), before, after }];
  await session.writeStored(REPAIRS_FILE, { version: 1, repairs });
}

export async function specEdits(session: Session, capability: string, known: number): Promise<MergeRecord['spec'][]> {
  const newer = (await listRecords(session, capability)).filter(({ number }) => number > known);
  const merges = await readRecords(session, newer.slice(0, limits.historyVersions));
  const repairs = (await readRepairs(session)).filter((repair) => repair.capability === capability);
  return [...merges.map(({ spec }) => spec), ...repairs];
}
