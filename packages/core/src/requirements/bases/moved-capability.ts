// Follows a capability whose folder was moved. Its records stay under the old name.

import { attempt } from '../../base/result.ts';
import { capabilitiesIn } from '../../store/file-search.ts';
import type { Session } from '../../store/session.ts';
import { loadSpec, specPath } from '../read-specs.ts';
import { continues } from '../rules/bases/continuation.ts';
import type { Dialect } from '../rules/grammar/dialect.ts';
import { listRecords, readRecords, recordedCapabilities } from './records.ts';

/** The one capability that goes on where the records of a spec that is gone leave off. */
export async function movedTo(session: Session, former: string, dialect: Dialect): Promise<string | undefined> {
  if (await session.files.kind(specPath(session, former))) return undefined;
  const old = await readRecords(session, await listRecords(session, former));
  const heirs: string[] = [];
  for (const capability of old[0]?.spec.after ? await capabilitiesIn(session, session.specsFolder) : [])
    await attempt(async () => {
      const spec = await loadSpec(session, capability, dialect);
      const records = await readRecords(session, await listRecords(session, capability));
      if (spec && continues(old, spec, records)) heirs.push(capability);
    });
  return heirs.length === 1 ? heirs[0] : undefined;
}

export async function movedFrom(session: Session, capability: string, dialect: Dialect): Promise<string | undefined> {
  for (const former of await recordedCapabilities(session)) {
    const heir = await session.once(`moved ${former}`, () => attempt(() => movedTo(session, former, dialect)));
    if (heir.ok && heir.value === capability) return former;
  }
  return undefined;
}
