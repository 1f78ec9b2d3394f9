import { type Diagnostic, orRefuse } from '../base/result.ts';
import { setYamlKeys } from '../base/yaml-edit.ts';
import { draftExport } from '../schema/catalog.ts';
import type { Phase } from '../schema/rules/definition.ts';
import { addEvent, traceFile } from '../store/event-log.ts';
import { repository } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import { type NewEvent, refusalEvent } from '../trace/rules/events.ts';
import { allowsSource, phaseOf } from '../workflow/rules/machine.ts';
import { METADATA_FILE, schemaForValues } from './load-change.ts';
import { saveState, type Tracked } from './load-state.ts';
import { readTasks } from './read-status.ts';
import { type SourceMark, seenTask, vanishedTasks, type WorkflowRecord } from './rules/record.ts';
import { branchIn, type State } from './rules/state.ts';
import { readSource } from './source.ts';

/** The source as a phase that restricts writes to it begins. One that cannot be read gets a mark that nothing will match. */
export async function entryMark(session: Session, change: Tracked, phase?: Phase): Promise<SourceMark | undefined> {
  if (allowsSource(phase) && !phase?.write?.deny?.length) return undefined;
  return (await readSource(session, change))?.mark() ?? { digest: '', commit: 'unknown', differing: {} };
}

/** The change's record. One that has none yet gets its baseline from how things stand now. */
export async function recordOf(session: Session, change: Tracked): Promise<WorkflowRecord> {
  if (change.record) return change.record;
  const { schema, state } = change;
  const repo = await repository(session);
  return {
    version: 1,
    schema: change.loaded.name,
    state,
    base: (repo.ok && repo.value?.head) || null,
    branch: branchIn(schema, state),
    entered: await entryMark(session, change, phaseOf(schema, state)),
    tasks: [],
    evidence: [],
    approvals: {},
    spent: [],
    reworks: 0,
  };
}

const isUnderWay = ({ schema, state, record }: Pick<Tracked, 'schema' | 'state' | 'record'>): boolean =>
  schema.phases.length > 0 && (Boolean(record?.tasks.length) || allowsSource(phaseOf(schema, state)));

/**
 * Drafts a new state with its record. It notes the tasks once the work has begun, and follows a state that
 * picks another workflow.
 */
export async function commitState(
  session: Session,
  change: Tracked,
  state: State,
  edits: Partial<WorkflowRecord> = {},
): Promise<Tracked> {
  const record = { ...(await recordOf(session, change)), ...edits };
  const loaded = await schemaForValues(session, change.loaded, change.loaded, state);
  if (isUnderWay({ schema: loaded.schema, state, record })) {
    const { tasks } = await readTasks(session, change);
    record.tasks = [...tasks.map(seenTask), ...vanishedTasks(record.tasks, tasks)];
  }
  if (loaded.name !== change.loaded.name && change.metadata.schema === change.loaded.name) {
    const file = `${change.folder}/${METADATA_FILE}`;
    await session.files.write(file, setYamlKeys((await session.files.text(file)) ?? '', { schema: loaded.name }));
    await draftExport(session, loaded);
  }
  record.schema = loaded.name;
  await saveState(session, change, state, record);
  return { ...change, loaded, schema: loaded.schema, state, record };
}

/** Only a change with phases keeps a trace of its own accord. */
export async function logEvent(session: Session, change: Tracked, event: NewEvent): Promise<void> {
  if (change.schema.phases.length > 0)
    await addEvent(session, traceFile(change.folder), { phase: String(change.state.phase), ...event });
}

/** Arranges for a refusal of this call to be traced. */
export function logRefusals(session: Session, change: Tracked, action: string): void {
  session.onRefusal = async (fresh, diagnostics) => {
    await logEvent(fresh, change, refusalEvent(action, diagnostics));
    // The tasks that a refusal names are the likeliest to be deleted next, so they are noted now.
    if (diagnostics.some(({ code }) => code === 'open-tasks') && isUnderWay(change) && !change.isForeign)
      await commitState(fresh, change, change.state);
  };
}

/** Traces the waivers that a call used, and the choices and warnings that its guards passed with. */
export async function logLeniency(
  session: Session,
  change: Tracked,
  action: string,
  before: readonly Diagnostic[],
  accept: readonly string[],
): Promise<void> {
  for (const { code, severity, message } of before) {
    if (severity === 'error' && accept.includes(code))
      await logEvent(session, change, { event: 'waiver', detail: message, data: { action, code } });
    else if (code === 'checks-none' || code === 'source-changed')
      await logEvent(session, change, { event: code, detail: message, data: { action } });
  }
}

export const currentBranch = async (session: Session): Promise<string | null> =>
  orRefuse(await repository(session))?.branch ?? null;
