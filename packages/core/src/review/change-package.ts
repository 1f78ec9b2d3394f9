// Puts all that a change has done to the source before its reviewer.

import { diffOfEdits } from '../base/diff.ts';
import { error } from '../base/report.ts';
import { refuse } from '../base/result.ts';
import { decode } from '../base/text.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { briefingFor } from '../changes/reading.ts';
import { changedPaths } from '../changes/work/baseline.ts';
import { workStart } from '../changes/work/own-work.ts';
import { fenced } from '../markdown/prose.ts';
import type { Session } from '../store/session.ts';
import { ReviewRepository } from './commits.ts';

/** A change's own edits of the source, as one text. */
export interface ChangePackage {
  /** The commit that the work began from. */
  base: string;
  /** The files that it has changed. */
  paths: string[];
  text: string;
}

export async function changePackage(session: Session, change: ChangeWithState): Promise<ChangePackage> {
  const repository = await ReviewRepository.open(session);
  const paths = await changedPaths(session, change);
  const own = new Set(paths);
  if (own.size === 0)
    refuse(error('range-empty', `"${change.id}" has changed no source.`, { fix: 'Review its documents alone.' }));
  const base = (await repository.forkPoint(await workStart(session, change))) ?? repository.head;
  const isCommitted = (await repository.changedBetween(base)).some((path) => own.has(path));
  const committed = isCommitted ? (await repository.package(base, repository.head, own)).text : '';
  const loose = (await repository.uncommitted()).flatMap(({ path }) => (own.has(path) ? path : []));
  const befores = await repository.textsAtHead(loose);
  const diffs: string[] = [];
  for (const [i, path] of loose.entries()) diffs.push(await diffOnDisk(session, path, befores[i] ?? null));
  const rest = diffs.length > 0 ? `# Not yet committed\n\n${fenced(diffs.join(''), 'diff')}\n` : '';
  const tests = await briefingFor(session, change, 'review');
  return { base, paths, text: [committed, rest, tests && `# Tests\n\n${tests}\n`].filter(Boolean).join('\n') };
}

async function diffOnDisk({ files }: Session, path: string, before: string | null): Promise<string> {
  const kind = await files.kind(path);
  const bytes = kind === 'file' ? await files.bytes(path) : null;
  const now = bytes ? decode(bytes) : kind ? null : '';
  if (now === null || `${before}${now}`.includes('\0'))
    return `${JSON.stringify(path)} has changed, and is not text.\n`;
  const diff = diffOfEdits(path, before, [{ start: 0, end: before?.length ?? 0, text: now }], !kind);
  return before === now ? `${JSON.stringify(path)} has another mode.\n` : diff;
}
