// Asks git whether it has parted a state file from its log.

import { sharedFolder } from '../../base/paths.ts';
import { attempt, type Diagnostic, refuse } from '../../base/result.ts';
import { toLf } from '../../base/text.ts';
import type { Git } from '../../ports/git.ts';
import type { Schema } from '../../schema/rules/definition.ts';
import { askGit, repositoryWithHead } from '../../store/repository.ts';
import type { Session } from '../../store/session.ts';
import { logFiles, logPartOf, soundEntries } from '../../store/shared-log.ts';
import { outOfStep } from '../rules/out-of-step.ts';
import type { State } from '../rules/state.ts';
import { parseStateFile, readFields } from '../rules/state-file.ts';
import { logToRead, partsWith } from './logs.ts';
import { recordIn, type StoredRecord } from './record.ts';
import { oldRecord } from './release-0-1/workflow.ts';

interface StateFile {
  folder: string;
  schema: Schema;
  path: string;
  relative?: State;
}

/** The state that the log had in the commit that last wrote the file. Null where the file has been edited since. */
async function loggedWith(session: Session, git: Git, { folder, path }: StateFile): Promise<State | null> {
  const [last] = (await git.history([path], 1)).get(path) ?? [];
  if (!last || toLf(last.text) !== toLf((await session.files.text(path)) ?? '')) return null;
  const log = await logToRead(session, folder, 'state');
  const files = log ? await logFiles(session, log) : [];
  const texts = await git.readAt(files.map((file) => ({ commit: last.commit, path: file })));
  const folded = await attempt(async () => {
    const opening = await partsWith(session, null, await oldRecord(session, folder));
    const parts = [...opening, ...files.map((file, i) => logPartOf(texts[i] ?? '', file))];
    return recordIn(soundEntries(parts));
  });
  return (folded.ok && folded.value?.record.state) || {};
}

/**
 * For a state file that disagrees with its log. Where only the log has moved on, it gives the state to go on with and
 * what the file says. Otherwise it refuses, with the likelier cause where the file is as git gave it.
 */
export async function stateAhead(
  session: Session,
  file: StateFile,
  { record, entries }: StoredRecord,
  edited: Diagnostic,
): Promise<{ state: State; filed: State }> {
  const { schema, path } = file;
  const yaml = parseStateFile((await session.files.text(path)) ?? '', path, schema);
  const git = (await repositoryWithHead(session))?.git;
  const logged = git && (await askGit(() => loggedWith(session, git, file)));
  if (!yaml.ok || !logged?.ok || !logged.value) return refuse(edited);
  const filed = readFields(yaml.value, schema, path, file.relative).state;
  const logs = sharedFolder(session.env.dir);
  const verdict = outOfStep({ schema, filed, logged: logged.value, recorded: record.state, entries, logs }, edited);
  session.once(`out of step ${path}`, () => session.note(verdict.diagnostics) ?? true);
  return verdict.ok ? { state: verdict.value, filed } : refuse(verdict.diagnostics);
}
