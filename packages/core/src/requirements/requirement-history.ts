// Lists the archived changes that made a requirement what it is.

import { expectString } from '../base/error.ts';
import { byCodeUnit } from '../base/paths.ts';
import { error } from '../base/report.ts';
import { refuse } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { clip } from '../base/text.ts';
import { undated } from '../changes/rules/uid.ts';
import { leniently, type Session } from '../store/session.ts';
import { listRecords, readRecords } from './bases/records.ts';
import { requireSpec } from './read-specs.ts';
import { type ArchivedMerge, eventsOf, type RequirementEvent } from './rules/bases/archived-events.ts';
import { readDelta } from './rules/grammar/delta.ts';
import { dialectOf } from './rules/grammar/dialect.ts';
import { keyOf } from './rules/grammar/document.ts';

export type { RequirementEvent };

export async function requirementHistory(session: Session, capability: string, name: string) {
  expectString(name, 'The requirement');
  const { files, archiveFolder } = session;
  const isPlain = !/(?:^|\/)(?:\.|\/|$)|[\\\0]/.test(capability);
  const records = isPlain ? await readRecords(session, await listRecords(session, capability)) : [];
  const tail = `specs/${capability}/spec.md`;
  const merges: (ArchivedMerge & { number: number })[] = [];
  for (const archive of isPlain ? await files.foldersWith(archiveFolder, tail) : []) {
    const path = `${archiveFolder}/${archive}`;
    const record = records.find((one) => one.action === 'archive' && one.archive === archive);
    // Another tool's archive left no record, so its delta has to speak for it.
    const text = await leniently(session, () => files.text(`${path}/${tail}`));
    const operations = readDelta(text ?? '', dialectOf()).operations;
    merges.push({ change: record?.change ?? undated(archive), path, record, operations, number: record?.number ?? 0 });
  }
  const dayOf = ({ path }: ArchivedMerge): string => path.slice(0, archiveFolder.length + 11);
  merges.sort((a, b) => byCodeUnit(dayOf(a), dayOf(b)) || a.number - b.number);
  const events = eventsOf(merges, name);
  if (events.length > 0) return events;
  const spec = await requireSpec(session, capability);
  if (spec.byKey.has(keyOf(name))) return events;
  const place = { file: spec.file, fix: suggest(name, spec.byKey.keys()) };
  return refuse(error('requirement-missing', `The spec has no requirement "${clip(name)}".`, place));
}
