// Lists the archived changes that made a requirement what it is.

import { expectString } from '../base/error.ts';
import { byCodeUnit } from '../base/paths.ts';
import { error } from '../base/report.ts';
import { refuse } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { clip } from '../base/text.ts';
import { undated } from '../changes/rules/uid.ts';
import { leniently, type Session } from '../store/session.ts';
import { movedFrom } from './bases/moved-capability.ts';
import { listRecords, readRecords, recordedCapabilities, recordToTakeBack } from './bases/records.ts';
import { requireSpec, specPath } from './read-specs.ts';
import { type ArchivedMerge, eventsOf, type RequirementEvent } from './rules/bases/archived-events.ts';
import { readDelta } from './rules/grammar/delta.ts';
import { dialectOf } from './rules/grammar/dialect.ts';
import { blockOf, keyOf } from './rules/grammar/document.ts';
import { sameText } from './rules/grammar/parts.ts';

export type { RequirementEvent };

/** Oldest first. */
async function mergesOf(session: Session, capability: string): Promise<ArchivedMerge[]> {
  const { files, archiveFolder } = session;
  const tail = `specs/${capability}/spec.md`;
  const merges: (ArchivedMerge & { day: string; number: number })[] = [];
  for (const archive of await files.foldersWith(archiveFolder, tail)) {
    const path = `${archiveFolder}/${archive}`;
    const record = await recordToTakeBack(session, archive, capability);
    // Another tool's archive left no record, so its delta has to speak for it.
    const text = await leniently(session, () => files.text(`${path}/${tail}`));
    const operations = readDelta(text ?? '', dialectOf()).operations;
    const { change = undated(archive), day = archive.slice(0, 10), number = 0 } = record ?? {};
    merges.push({ change, path, record, operations, day, number });
  }
  const standing = new Set(merges.map(({ number, record }) => `${number} ${record?.uid}`));
  for (const record of await readRecords(session, await listRecords(session, capability))) {
    const { change, day, number, uid } = record;
    if (!standing.has(`${number} ${uid}`)) merges.push({ change, record, operations: [], day, number });
  }
  return merges.sort((a, b) => byCodeUnit(a.day, b.day) || a.number - b.number);
}

/** The events under a capability whose folder has gone, where they end in this very requirement. */
async function beforeMove(session: Session, name: string, body: string): Promise<RequirementEvent[]> {
  for (const capability of await recordedCapabilities(session)) {
    if (await session.files.kind(specPath(session, capability))) continue;
    const events = eventsOf(await mergesOf(session, capability), name);
    if (sameText(events.at(-1)?.after ?? '', body)) return events;
  }
  return [];
}

export async function requirementHistory(session: Session, capability: string, name: string) {
  expectString(name, 'The requirement');
  const isPlain = !/(?:^|\/)(?:\.|\/|$)|[\\\0]/.test(capability);
  const former = isPlain ? await movedFrom(session, capability, dialectOf()) : undefined;
  const older = former ? await mergesOf(session, former) : [];
  const events = isPlain ? eventsOf([...older, ...(await mergesOf(session, capability))], name) : [];
  const [first] = events;
  if (first)
    return first.before && !former
      ? [...(await beforeMove(session, first.from ?? first.name, first.before)), ...events]
      : events;
  const spec = await requireSpec(session, capability);
  const entry = spec.byKey.get(keyOf(name));
  if (entry) return beforeMove(session, name, blockOf(spec, entry).body.trim());
  const place = { file: spec.file, fix: suggest(name, spec.byKey.keys()) };
  return refuse(error('requirement-missing', `The spec has no requirement "${clip(name)}".`, place));
}
