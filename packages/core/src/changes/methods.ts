import { expectString } from '../base/error.ts';
import { asWarnings, attempt, type Diagnostic, distinct, orRefuse, type Result, refuse } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { guardTable } from '../features.ts';
import { findTask, markTask, publicTask, type Task } from '../markdown/tasks.ts';
import { checkBranch } from '../policy/rules/judge-writes.ts';
import { templateOf } from '../schema/catalog.ts';
import type { Environment } from '../store/environment.ts';
import { read, type Session, write } from '../store/session.ts';
import { countScale } from '../workflow/count-scale.ts';
import { gatherFacts } from '../workflow/gather-facts.ts';
import { type Diagnosis, decideNext, diagnose, guardsOfNext, type NextStep } from '../workflow/rules/next-step.ts';
import { type Scale, scoreScale } from '../workflow/rules/score-scale.ts';
import { error } from './codes.ts';
import { activeChangeIds, loadChange } from './load-change.ts';
import { foreignState, loadTracked } from './load-state.ts';
import { readStatus, readTasks } from './read-status.ts';
import type { Status } from './rules/artifact-status.ts';
import {
  applyInstructions,
  archiveInstructions,
  artifactInstructions,
  type Instructions,
} from './rules/instruction-text.ts';
import { commitState, logEvent } from './save-state.ts';
import { readSelection } from './selection.ts';

/** Every active change at a glance. */
export interface Overview {
  changes: Status[];
  /** Changes whose status could not be read. The diagnostics say why. */
  unreadable: string[];
  selected: string | null;
  parked: string[];
}

/** Names another schema for one call, and writes nothing. */
export interface SchemaOption {
  schema?: string;
}

export interface GuidanceMethods {
  /** Where one change stands. */
  status(id: string, options?: SchemaOption): Promise<Result<Status>>;
  /** The status of every active change. */
  overview(): Promise<Result<Overview>>;
  /** The one next step, as data. */
  next(id: string, options?: SchemaOption): Promise<Result<NextStep>>;
  /** What to tell an agent for an artifact, for `apply` or for `archive`, as data and as `text`. */
  instructions(id: string, step: string, options?: SchemaOption): Promise<Result<Instructions>>;
  /** A change's tasks, in order. */
  tasks(id: string): Promise<Result<Task[]>>;
  /** Ticks a task, or clears it with `done: false`. No other byte changes. */
  tick(id: string, task: string, options?: { done?: boolean }): Promise<Result<Task>>;
  /** The state field by field, the phase that the files point to, and the next step. */
  diagnose(id: string): Promise<Result<Diagnosis>>;
  /** Scores a change's size, with files counted from the merge base. */
  scale(id: string): Promise<Result<Scale>>;
}

export const guidanceMethods = (env: Environment): GuidanceMethods => ({
  status: (id, options) =>
    read(env, async (session) => {
      const change = await loadTracked(session, id, { schema: options?.schema });
      session.note((await readTasks(session, change)).diagnostics);
      return readStatus(session, change);
    }),
  overview: () => read(env, overview),
  next: (id, options) => read(env, (session) => nextStep(session, id, options)),
  instructions: (id, step, options) => read(env, (session) => instructions(session, id, step, options)),
  tasks: (id) =>
    read(env, async (session) => {
      const { tasks, diagnostics } = await readTasks(session, await loadChange(session, id, { orArchived: true }));
      session.note(diagnostics);
      return tasks.map(publicTask);
    }),
  tick: (id, task, options) => write(env, (session) => tick(session, id, task, options?.done ?? true)),
  diagnose: (id) =>
    read(env, async (session) =>
      diagnose(await gatherFacts(session, await loadTracked(session, id)), guardTable(env.guards)),
    ),
  scale: (id) =>
    read(env, async (session) => {
      const change = await loadTracked(session, id);
      return scoreScale(await countScale(session, change), change.schema.scale);
    }),
});

export async function overview(session: Session): Promise<Overview> {
  const ids = await activeChangeIds(session);
  if (ids.length === 0) await session.config();
  const changes: Status[] = [];
  const unreadable: string[] = [];
  const problems: Diagnostic[] = [];
  for (const id of ids) {
    const status = await attempt(async () => readStatus(session, await loadTracked(session, id)));
    if (status.ok) changes.push(status.value);
    else unreadable.push(id);
    problems.push(...status.diagnostics);
  }
  session.note(distinct(asWarnings(problems)));
  return { changes, unreadable, ...(await readSelection(session)) };
}

export async function nextStep(session: Session, id: string, options?: SchemaOption): Promise<NextStep> {
  const change = await loadTracked(session, id, { schema: options?.schema });
  const facts = await gatherFacts(session, change, guardsOfNext(change.schema, change.state));
  const step = decideNext(facts, guardTable(session.env.guards));
  const [obstacle] = change.isForeign ? [foreignState(change)] : await checkBranch(session, change);
  return obstacle
    ? {
        kind: 'fix',
        summary: `${obstacle.message} ${obstacle.fix}`,
        unmet: [obstacle, ...step.unmet],
        phase: String(change.state.phase),
      }
    : step;
}

async function instructions(session: Session, id: string, step: string, options?: SchemaOption): Promise<Instructions> {
  expectString(step, 'The step');
  const change = await loadTracked(session, id, { schema: options?.schema });
  const { schema } = change;
  const { context, rules = {}, operations } = await session.config();
  session.note((await session.readConfig()).parsed.diagnostics);
  const briefing = { schema, status: await readStatus(session, change), context };
  const artifact = schema.artifacts.find((candidate) => candidate.id === step);
  if (artifact) {
    const template = orRefuse(await templateOf(change.loaded, artifact));
    return artifactInstructions(
      { ...briefing, rules: (Object.hasOwn(rules, step) && rules[step]) || [] },
      artifact,
      template,
    );
  }
  if (step === 'archive') return archiveInstructions({ ...briefing, rules: operations?.archive?.guidance ?? [] });
  if (step === 'apply')
    return applyInstructions(
      { ...briefing, rules: operations?.apply?.guidance ?? [] },
      (await readTasks(session, change)).tasks.map(publicTask),
    );
  const fix = suggest(step, [...schema.artifacts.map((known) => known.id), 'apply', 'archive']);
  return refuse(
    error('step-unknown', `The schema "${change.loaded.name}" has no step "${step}".`, {
      file: change.loaded.file,
      fix,
    }),
  );
}

async function tick(session: Session, id: string, taskId: string, done: boolean): Promise<Task> {
  // As a number, 1.10 would be task 1.1.
  expectString(taskId, 'The task id');
  const change = await loadTracked(session, id);
  const { tasks } = await readTasks(session, change);
  const task = orRefuse(findTask(tasks, taskId));
  await session.files.write(task.file, markTask((await session.files.text(task.file)) ?? '', task, done));
  if (task.done !== done)
    await logEvent(session, change, {
      event: 'task',
      detail: `${task.id} ${done ? 'done' : 'reopened'}`,
      data: { task: task.id, done },
    });
  task.done = done;
  if (change.record) await commitState(session, change, change.state);
  return publicTask(task);
}
