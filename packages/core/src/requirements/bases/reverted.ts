// Finds a change's own archives and syncs in git, where a revert has taken their records away.

import { basename } from '../../base/paths.ts';
import { identityOf } from '../../changes/identity.ts';
import type { Change } from '../../changes/load-change.ts';
import { undated } from '../../changes/rules/uid.ts';
import type { Git } from '../../ports/git.ts';
import type { Session } from '../../store/session.ts';
import type { Target } from '../read-deltas.ts';
import { loadSpec } from '../read-specs.ts';
import type { Provenance } from '../rules/bases/inquiry.ts';
import { Lineages, type Version } from '../rules/bases/lineage.ts';
import { mayBeReverted } from '../rules/bases/own-edits.ts';
import { readDelta } from '../rules/grammar/delta.ts';
import { sameName } from '../rules/grammar/parts.ts';
import { readSpec } from '../rules/grammar/spec.ts';
import type { BlockEdit } from '../rules/syncs/shared-edits.ts';
import { pathsAt, recordsGoneFrom } from './records.ts';

/** Git is asked only about a version, since the change began, whose edit the delta has had and the spec has lost. */
export async function readReverted(
  session: Session,
  git: Git,
  change: Change,
  { capability, delta }: Target,
  { past, drafts = [], start, sha256 }: Provenance,
): Promise<Provenance['reverted']> {
  const { dialect } = delta;
  const spec = (await loadSpec(session, capability, dialect).catch(() => null)) ?? readSpec('', dialect);
  const began = drafts.at(-1)?.time ?? Number.POSITIVE_INFINITY;
  const recent = past.versions.filter(({ time = began }, at) =>
    start ? at < past.versions.length - 1 : time >= began,
  );
  if (recent.every(({ text }) => text === spec.text)) return undefined;
  const isRecent = ({ commit }: Version): boolean => recent.some((one) => one.commit === commit);
  const lineages = new Lineages(spec, past, sha256);
  const reverted = new Map<string, BlockEdit[]>();
  for (const { from, to } of delta.operations) {
    const name = from ?? (to as string);
    if (from === null && !lineages.mayHaveHad(name)) continue;
    const forms = (): string[] =>
      [delta, ...drafts.map((draft) => readDelta(draft.delta, dialect))].flatMap(({ operations }) =>
        operations.flatMap(({ block }) => (block && sameName(block.name, to) ? block.body : [])),
      );
    const all = lineages.find([name]);
    const first = start && lineages.indexAt(all, start);
    const lineage = all.slice(0, (first ?? all.findLastIndex(isRecent) + 1) + 1);
    for (const at of mayBeReverted(lineage, forms, dialect)) {
      const { commit = '', block } = lineage[at] as Version;
      const { uid } = await identityOf(session, change.folder);
      const records = await recordsGoneFrom(session, git, commit, capability);
      const edits: BlockEdit[] = records.flatMap((record) => (record.uid === uid ? record.requirements : []));
      // Another tool's archive leaves no record, but it moves the folder.
      if (edits.length === 0 && (await hadArchive(session, await pathsAt(session, git, commit), change.id, capability)))
        edits.push({ before: lineage[at + 1]?.block ?? null, after: block });
      reverted.set(commit, [...(reverted.get(commit) ?? []), ...edits]);
    }
  }
  return reverted;
}

async function hadArchive({ files, archiveFolder }: Session, paths: string[], id: string, capability: string) {
  const tail = `/specs/${capability}/spec.md`;
  for (const path of paths) {
    if (!path.startsWith(`${archiveFolder}/`) || !path.endsWith(tail)) continue;
    if (undated(basename(path.slice(0, -tail.length))) === undated(id) && !(await files.kind(path))) return true;
  }
  return false;
}
