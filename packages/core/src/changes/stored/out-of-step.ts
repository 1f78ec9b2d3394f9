// Asks git whether it has parted a state file from its log.

import { sharedFolder } from '../../base/paths.ts';
import type { Diagnostic } from '../../base/result.ts';
import type { Schema } from '../../schema/rules/definition.ts';
import { askGit, repository } from '../../store/repository.ts';
import type { Session } from '../../store/session.ts';
import { logFiles } from '../../store/shared-log.ts';
import { outOfStep } from '../rules/out-of-step.ts';
import { parseStateFile, readFields } from '../rules/state-file.ts';
import { logToRead } from './logs.ts';
import type { StoredRecord } from './record.ts';

async function areCommitted(session: Session, paths: readonly string[]): Promise<boolean> {
  const repo = await repository(session);
  if (!repo.ok || !repo.value?.head) return false;
  const { git, head } = repo.value;
  const texts = await askGit(() => git.readAt(paths.map((path) => ({ commit: head, path }))));
  if (!texts.ok) return false;
  for (const [i, path] of paths.entries())
    if (texts.value[i]?.replaceAll('\r', '') !== (await session.files.text(path))?.replaceAll('\r', '')) return false;
  return true;
}

/** A `state-edited` refusal, with the likelier cause where the state file is as git gave it. */
export async function withCause(
  session: Session,
  { folder, schema, path }: { folder: string; schema: Schema; path: string },
  { record, entries }: StoredRecord,
  edited: Diagnostic,
): Promise<Diagnostic> {
  const yaml = parseStateFile((await session.files.text(path)) ?? '', path, schema);
  if (!yaml.ok || !(await areCommitted(session, [path]))) return edited;
  const log = await logToRead(session, folder, 'state');
  const cause = outOfStep({
    schema,
    found: readFields(yaml.value, schema, path).state,
    recorded: record.state,
    entries,
    isLogCommitted: await areCommitted(session, log ? await logFiles(session, log) : []),
    logs: sharedFolder(session.env.dir),
  });
  return { ...edited, ...cause };
}
