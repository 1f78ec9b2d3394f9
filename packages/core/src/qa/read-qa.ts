// Reads a change's QA record and the project's QA settings.

import { type Diagnostic, orRefuse } from '../base/result.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { foldLog, logToRead, partsWith } from '../changes/stored/logs.ts';
import { oldQa } from '../changes/stored/release-0-1/features.ts';
import { readSource } from '../changes/work/source.ts';
import { configOf } from '../config/read-config.ts';
import { contributionsTo } from '../store/feature.ts';
import { foldValues, type Values } from '../store/rules/values.ts';
import type { Session } from '../store/session.ts';
import { foldQa } from './rules/fold-qa.ts';
import type { QaRecord } from './rules/qa-record.ts';
import { type QaSettings, qaSettingsOf } from './rules/qa-settings.ts';
import { type QaStatus, qaStatusOf } from './rules/qa-status.ts';

/** From `config.yaml`, then from another tool's. The warnings of the second go to `notes`. */
export async function qaSettings(session: Session, notes?: Diagnostic[]): Promise<QaSettings> {
  const { qa } = await configOf(session);
  for (const settingsOf of qa?.services ? [] : await contributionsTo(session.env, 'qaSettings')) {
    const inherited = orRefuse(await settingsOf(session), notes);
    if (inherited) return qaSettingsOf(qa, inherited);
  }
  return qaSettingsOf(qa);
}

export const qaServiceNames = async (session: Session): Promise<string[]> =>
  (await qaSettings(session)).services.map(({ name }) => name);

export async function readQaLog(
  session: Session,
  folder: string,
): Promise<{ values: Values; record: QaRecord | null }> {
  const parts = await partsWith(session, await logToRead(session, folder, 'qa'), await oldQa(session, folder));
  return foldLog(parts, 'Restore the file from git, or delete its folder and run QA again.', (entries) => {
    const values = foldValues(entries);
    return { values, record: foldQa(values) };
  });
}

/** A run from before modes counted gets today's digest, if it saw the same content. */
export async function readQa(session: Session, change: ChangeWithState): Promise<QaRecord | null> {
  const { record } = await readQaLog(session, change.folder);
  const source = record && !record.modes ? await readSource(session, change) : null;
  return record && source?.isAsMarked({ digest: record.source }) ? { ...record, source: source.digest } : record;
}

export async function qaStatus(session: Session, change: ChangeWithState): Promise<QaStatus> {
  const services = await qaServiceNames(session);
  return qaStatusOf(await readQa(session, change), { source: (await readSource(session, change))?.digest, services });
}
