// Reads what shows that another tool's archive overwrote an earlier edit.

import { limits } from '../../base/limits.ts';
import { entryOf } from '../../base/memo.ts';
import { dirname } from '../../base/paths.ts';
import { attempt, pushAll } from '../../base/result.ts';
import { readMetadata } from '../../changes/load-change.ts';
import { isDeltaPath } from '../../changes/rules/change-files.ts';
import { isAbandoned } from '../../changes/stored/archives.ts';
import { askGit, repository } from '../../store/repository.ts';
import type { Session } from '../../store/session.ts';
import { loadSpec } from '../read-specs.ts';
import { Lineages, NO_PAST } from '../rules/bases/lineage.ts';
import { type Overwrite, overwritesIn, type Paste } from '../rules/bases/overwritten.ts';
import { entryHash } from '../rules/bases/stored.ts';
import { readDelta } from '../rules/grammar/delta.ts';
import { dialectOf } from '../rules/grammar/dialect.ts';
import { keyOf } from '../rules/grammar/document.ts';
import { sameBlock } from '../rules/grammar/parts.ts';
import { dropsFor } from '../rules/merge/loss-report.ts';
import { versionsOf } from './read-restored.ts';
import { archiveRecord, listRecords, readRecordsOf } from './records.ts';

/**
 * Among these folders of the archive. Those for which it `asksGit` are also compared with edits that were made by hand.
 * A file that cannot be read shows nothing, and other checks name it.
 */
export async function readOverwrites(
  session: Session,
  archives: readonly string[],
  asksGit: (archive: string) => boolean = () => false,
): Promise<Overwrite[]> {
  const byCapability = new Map<string, string[]>();
  for (const archive of archives)
    await attempt(async () => {
      for (const path of await session.files.files(`${session.archiveFolder}/${archive}/specs`))
        if (isDeltaPath(`specs/${path}`)) entryOf(byCapability, dirname(path), () => []).push(archive);
    });
  const contested = new Map<string, Paste[][]>();
  for (const [capability, names] of byCapability)
    await attempt(async () => {
      const groups = await contestedIn(session, capability, names, asksGit);
      if (groups.length > 0) contested.set(capability, groups);
    });
  const histories = await versionsOf(session, [...contested.keys()]);
  const found: Overwrite[] = [];
  for (const [capability, groups] of contested)
    await attempt(async () => {
      const spec = await loadSpec(session, capability, dialectOf());
      if (!spec) return;
      const files = await listRecords(session, capability);
      const names = groups.map(([paste]) => paste?.block.name ?? '');
      const [numbers, records] = [files.map(({ number }) => number), await readRecordsOf(session, files, names)];
      const versions = histories.get(capability) ?? [];
      const lineages = new Lineages(spec, { ...NO_PAST, versions, records, numbers }, session.env.sha256);
      for (const [i, pastes] of groups.entries()) {
        const lineage = lineages.find(names.slice(i, i + 1));
        const unseen = pastes.filter((paste) => !lineage.some(({ block }) => sameBlock(block, paste.block)));
        if (versions.length > 0 && unseen.length < pastes.length) await addCommits(session, unseen);
        pushAll(found, overwritesIn(lineage, pastes, spec));
      }
    });
  return found;
}

/** The pastes of each requirement that another paste or a record is about as well, or that git is to be asked about. */
async function contestedIn(
  session: Session,
  capability: string,
  archives: readonly string[],
  asksGit: (archive: string) => boolean,
): Promise<Paste[][]> {
  const files = await listRecords(session, capability);
  if (archives.length === 1 && files.length === 0 && !archives.some(asksGit)) return [];
  const byName = new Map<string, { archive: string; read(): Promise<Paste> }[]>();
  for (const archive of archives) {
    const folder = `${session.archiveFolder}/${archive}`;
    if ((await archiveRecord(session, archive, capability)) || (await isAbandoned(session, folder))) continue;
    const file = `${folder}/specs/${capability}/spec.md`;
    const delta = readDelta((await session.files.textAsIs(file)) ?? '', dialectOf());
    for (const operation of delta.operations) {
      const { from, block } = operation;
      if (from === null || !block) continue;
      // Few requirements are contested, so the rest of a paste is read only for those.
      const read = async (): Promise<Paste> => {
        const metadata = await readMetadata(session, folder);
        const [hash, drops] = [entryHash(operation, session.env.sha256), dropsFor(delta, operation)];
        return { archive, file, block, hash, drops, created: metadata.ok ? metadata.value.created : undefined };
      };
      entryOf(byName, keyOf(block.name), () => []).push({ archive, read });
    }
  }
  const groups: Paste[][] = [];
  for (const [name, pastes] of byName)
    if (
      pastes.length > 1 ||
      pastes.some(({ archive }) => asksGit(archive)) ||
      (await readRecordsOf(session, files, [name])).length > 0
    )
      groups.push(await Promise.all(pastes.map(({ read }) => read())));
  return groups;
}

async function addCommits(session: Session, pastes: Paste[]): Promise<void> {
  const repo = await repository(session);
  // The oldest commit of a shallow clone seems to add every file.
  if (pastes.length === 0 || !repo.ok || !repo.value || repo.value.shallow) return;
  const { git } = repo.value;
  const paths = pastes.map(({ file }) => file);
  const history = await askGit(() => git.history(paths, limits.historyVersions));
  if (history.ok) for (const paste of pastes) paste.commit = history.value.get(paste.file)?.at(-1)?.commit ?? null;
}
