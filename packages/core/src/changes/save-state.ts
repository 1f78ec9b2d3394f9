// Drafts a change's state together with its record.

import { refuse } from '../base/result.ts';
import { setYamlKeys } from '../base/yaml/edit.ts';
import type { Phase } from '../schema/rules/definition.ts';
import { draftSchemaCopy } from '../schema/write-copy.ts';
import { headCommit } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import { allowsSource, phaseOf } from '../workflow/rules/machine.ts';
import { schemaForValues } from './load-change.ts';
import { type ChangeWithState, foreignState } from './load-state.ts';
import { notedTasks } from './noted-tasks.ts';
import { METADATA_FILE } from './rules/change-files.ts';
import type { WorkflowRecord } from './rules/record.ts';
import { branchIn, type State } from './rules/state.ts';
import { withCommandsQuoted } from './rules/state-file.ts';
import { relativePathsIn } from './stored/absolute-paths.ts';
import { draftRecord } from './stored/record.ts';
import { markWork, type WorkMark } from './work/own-work.ts';
import { readSource } from './work/source.ts';

/** The source as a phase that restricts writes to it begins. One that cannot be read gets a mark that nothing will match. */
export async function markSourceOnEntry(
  session: Session,
  change: ChangeWithState,
  phase?: Phase,
): Promise<WorkMark | undefined> {
  if (allowsSource(phase) && !phase?.write?.deny?.length) return undefined;
  return (await readSource(session, change)) ? markWork(session, change) : { digest: '', commit: 'unknown' };
}

/** The change's record. One that has none yet gets its baseline from how things stand now. */
export async function recordOf(session: Session, change: ChangeWithState): Promise<WorkflowRecord> {
  if (change.record) return change.record;
  const { schema, state } = change;
  return {
    schema: change.loaded.name,
    state,
    base: await headCommit(session),
    branch: branchIn(schema, state),
    entered: await markSourceOnEntry(session, change, phaseOf(schema, state)),
    tasks: [],
    evidence: [],
    approvals: {},
    staleReports: [],
    reworks: 0,
  };
}

export const isUnderWay = ({ schema, state, record }: Pick<ChangeWithState, 'schema' | 'state' | 'record'>): boolean =>
  schema.phases.length > 0 && (Boolean(record?.tasks.length) || allowsSource(phaseOf(schema, state)));

/**
 * Drafts a new state with its record. It notes the tasks once the work has begun, and follows a state that
 * picks another workflow.
 */
export async function saveState(
  session: Session,
  change: ChangeWithState,
  state: State,
  edits: Partial<WorkflowRecord> = {},
): Promise<ChangeWithState> {
  const record = { ...(await recordOf(session, change)), ...edits };
  const loaded = await schemaForValues(session, change.loaded, change.loaded, state);
  if (isUnderWay({ schema: loaded.schema, state, record }))
    record.tasks = await notedTasks(session, { ...change, record });
  if (loaded.name !== change.loaded.name && change.metadata.schema === change.loaded.name) {
    const file = `${change.folder}/${METADATA_FILE}`;
    await session.files.write(file, setYamlKeys((await session.files.text(file)) ?? '', { schema: loaded.name }));
    await draftSchemaCopy(session, loaded);
  }
  record.schema = loaded.name;
  await draftStateFiles(session, change, state, record);
  return { ...change, loaded, schema: loaded.schema, state, filed: undefined, record };
}

/** Drafts the state file and the record together. Only the keys that changed are touched. */
export async function draftStateFiles(
  session: Session,
  change: ChangeWithState,
  state: State,
  record: WorkflowRecord,
): Promise<void> {
  const { stateFile, schema, folder, filed = change.state } = change;
  if (change.isForeign) refuse(foreignState(change));
  if (stateFile !== undefined) {
    const text = await session.files.text(stateFile);
    // An absolute path would not hold in another clone.
    const absolute = await relativePathsIn(session, schema, { path: stateFile, text });
    const changed = Object.entries(state).filter(
      ([name, value]) => text === null || filed[name] !== value || name in absolute,
    );
    if (changed.length > 0)
      await session.files.write(
        stateFile,
        setYamlKeys(withCommandsQuoted(text ?? '', schema), Object.fromEntries(changed)),
      );
  }
  await draftRecord(session, folder, { ...record, state });
}
