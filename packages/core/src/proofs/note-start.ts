// Notes, as a change is created, what later tells its edits of the checks, of its schema and of the ignore rules.

import type { ChangeWithState } from '../changes/load-state.ts';
import { headCommit } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import { checkVersions } from './altered-checks.ts';
import { readExcludes } from './ignored-files.ts';
import { draftLocalStart, type LocalStart } from './stored/local-start.ts';

/** Most projects have a commit, a supplied schema and no rule of their own in the exclude file, and get no note. */
export async function noteStart(session: Session, change: ChangeWithState): Promise<void> {
  const start: LocalStart = {};
  const { text } = await readExcludes(session);
  if (/^[^#\s]/m.test(text)) start.excludes = text;
  const checks = (await headCommit(session)) === null ? await checkVersions(session, change) : {};
  if (Object.keys(checks).length > 0) start.checks = checks;
  for (const file of change.loaded.ownFiles)
    start.schemas = { ...start.schemas, [file]: (await session.files.text(file)) ?? '' };
  if (Object.keys(start).length > 0) await draftLocalStart(session, change.folder, start);
}
