// An agent that follows `next` to the archive, for testing a workflow.

import {
  type Archived,
  type Artifact,
  type Diagnostic,
  type FieldValue,
  type NextStep,
  type Result,
  type Schema,
  SpecrailError,
  unwrap,
} from '@specrail/core';
import {
  attempt,
  catchRefusal,
  environmentOf,
  expectOptions,
  type FieldValues,
  guardCalls,
  judgeWrites,
  orRefuse,
  read,
  refuse,
  result,
  setFrontMatter,
  suggest,
  trackedTasks,
} from '@specrail/core/internal';
import type { IdsOf } from '../project.ts';
import type { AnySchema } from '../typed-schemas.ts';
import { fakeAgent, textAt } from './fake-agent.ts';
import { outcomeOf } from './fake-runner.ts';
import { type MemoryProject, reportPath } from './memory-project.ts';
import { samplePath, sampleText } from './samples.ts';

type ByArtifact<Id extends string, Text> = string extends Id ? Record<string, Text> : { [Key in Id]?: Text };

/** How the scripted agent behaves. With none of these, it writes the least that passes. */
export interface AgentScript<S extends AnySchema = AnySchema> {
  /** The schema to create the change with, if it does not exist yet. */
  schema?: IdsOf<S>['name'];
  /** What to write for an artifact, by its id: a text, or several texts by their paths in the change. An artifact that must fit a JSON Schema needs this. */
  artifacts?: ByArtifact<IdsOf<S>['artifacts'], string | Record<string, string>>;
  /** The values to choose when a guard asks for a state field. The default is the first value that is allowed. */
  fields?: FieldValues<IdsOf<S>, Record<string, FieldValue>>;
  /** The file that doing a task writes. Default `src/<change>.txt`. */
  taskFile?: string;
  /** Is called before each step. Return true if you have taken the step yourself, as you must for a guard of your own. */
  onStep?(step: NextStep<IdsOf<S>>): unknown;
  /** Where to stop: on reaching this phase, or before the first step for which this function returns true. */
  until?: IdsOf<S>['phases'] | ((step: NextStep<IdsOf<S>>) => boolean);
}

/** What the scripted agent did. */
export interface AgentRun<S extends AnySchema = AnySchema> {
  steps: NextStep<IdsOf<S>>[];
  /** Absent when it stopped early. */
  archived?: Archived;
}

const MOST_REPEATS = 3;

/** One run of the scripted agent. */
interface Run {
  project: MemoryProject;
  id: string;
  folder: string;
  script: AgentScript;
  schema: Schema;
  steps: NextStep[];
}

/**
 * Drives a change by following `next` until it is archived, and keeps to the write policy. It plays the user too: it
 * gives every approval, and names check commands if the project has none. It fails with what it could not get past.
 */
export function runAgent<S extends AnySchema = AnySchema>(
  project: MemoryProject<S>,
  id: string,
  script?: NoInfer<AgentScript<S>>,
): Promise<Result<AgentRun<S>>>;
export async function runAgent(
  project: MemoryProject,
  id: string,
  script: AgentScript = {},
): Promise<Result<AgentRun>> {
  expectOptions(script, {
    schema: 'text',
    artifacts: 'object',
    fields: 'object',
    taskFile: 'text',
    onStep: 'function',
    until: 'any',
  });
  return catchRefusal(async () => follow(await begin(project, id, script)));
}

async function begin(project: MemoryProject, id: string, script: AgentScript): Promise<Run> {
  const isKnown = unwrap(await project.listChanges()).some((change) => change.id === id);
  const { path, schema: name } = isKnown
    ? orRefuse(await project.status(id))
    : orRefuse(await project.createChange(id, { schema: script.schema }));
  const schema = unwrap(await project.showSchema(name));
  checkNames(script, name, schema);
  return { project, id, folder: path, script, schema, steps: [] };
}

/** A misspelt name would be passed over, and the test would then pass for the wrong reason. */
function checkNames(
  { artifacts = {}, fields = {}, until, schema: wanted }: AgentScript,
  name: string,
  schema: Schema,
): void {
  const check = (kind: string, given: string, known: string[]): void => {
    if (!known.includes(given))
      throw new SpecrailError('misuse', `The change has no ${kind} "${given}". ${suggest(given, known)}`);
  };
  const ids = (entries: { id: string }[]): string[] => entries.map(({ id }) => id);
  if (wanted !== undefined) check('schema', wanted, [name]);
  for (const given of Object.keys(artifacts)) check('artifact', given, ids(schema.artifacts));
  for (const given of Object.keys(fields)) check('field', given, Object.keys(schema.state?.fields ?? {}));
  if (typeof until === 'string') check('phase', until, ids(schema.phases));
}

async function follow(run: Run): Promise<Result<AgentRun>> {
  const { project, id, script, steps } = run;
  const { until } = script;
  const repeats = new Map<string, number>();
  for (;;) {
    const step = orRefuse(await project.next(id));
    if (typeof until === 'function' ? until(step) : until !== undefined && until === step.phase)
      return result({ steps });
    const key = `${step.phase} ${step.summary} ${step.unmet[0]?.line}`;
    const count = (repeats.get(key) ?? 0) + 1;
    if (count > MOST_REPEATS) refuse(step.unmet);
    repeats.set(key, count);
    steps.push(step);
    if ((await script.onStep?.(step)) === true) continue;
    if (step.kind !== 'archive') await takeOrGoBack(run, step, count === 1);
    else if (typeof until === 'string')
      throw new SpecrailError('misuse', `The change came to its archive without entering the phase "${until}".`);
    else {
      const archived = await project.archive(id);
      return result({ steps, archived: orRefuse(archived) }, archived.diagnostics);
    }
  }
}

/** A step that the phase does not allow may have to be taken in an earlier one. */
async function takeOrGoBack(run: Run, step: NextStep, mayGoBack: boolean): Promise<void> {
  const { diagnostics } = await attempt(() => take(run, step));
  if (diagnostics.length === 0) return;
  const back = run.schema.events.find(({ id, rework }) => rework && step.alternatives?.includes(id));
  if (!mayGoBack || !back || diagnostics[0]?.code !== 'write-denied') refuse(diagnostics);
  if (!(await run.project.transition(run.id, back.id)).ok) refuse(diagnostics);
}

/** Refuses a write that a hook would deny to a real agent. */
async function put({ project, id }: Run, files: Record<string, string>, role?: string): Promise<void> {
  const judged = await read(environmentOf(project), (session) =>
    judgeWrites(session, Object.keys(files), { change: id, role }),
  );
  const { denials } = orRefuse(judged);
  if (denials.length > 0) refuse(denials);
  project.fs.put(files);
}

/** A number that no earlier step or run has had, so that each text that is written is new. */
const turnOf = async ({ project, id, steps }: Run): Promise<number> =>
  steps.length + 1000 * orRefuse(await project.trace(id)).length;

/** Where it matters who approves, each question goes to the next person. */
function approverFor({ schema, steps }: Run, approval: string): string {
  const { people, count, notBy } = schema.approvals?.[approval] ?? {};
  const asked = steps.filter((step) => step.kind === 'approval' && step.approval === approval).length - 1;
  if (people) return people[asked % people.length] as string;
  return count || notBy ? `scripted user ${steps.length}` : 'scripted user';
}

/** The first value that calls for neither a task loop nor a branch. */
function simplestValue(schema: Schema, { field, values = [] }: { field: string; values?: FieldValue[] }) {
  const isWork = (value: FieldValue): boolean =>
    guardCalls(schema).some(([{ use, when, with: args }]) =>
      use === 'isolated'
        ? args?.field === field && value !== 'current'
        : use === 'review-complete' && when?.[field] === value,
    );
  return values.find((value) => !isWork(value)) ?? values[0];
}

/** Makes the branch that a field calls for. */
async function isolate({ project, id, script }: Run, { field, isolation }: { field: string; isolation?: string }) {
  const { head, branch } = (await project.git.state()) ?? {};
  const name = String((!isolation && script.fields?.[field]) || id);
  if (head === null) project.git.commit();
  if (head !== undefined && branch !== name) project.git.checkout(name, { create: true });
  return orRefuse(await project.set(id, { [field]: isolation ? 'branch' : name }));
}

async function runLoop({ project, id }: Run, plan: string): Promise<unknown> {
  project.git.commit();
  return orRefuse(await project.runPlan(plan, { models: ['scripted'], change: id, agent: fakeAgent(project) }));
}

/** A command with a report, whose outcome gives no `tests`, reports a passing test for each scenario of the change. */
async function runChecks({ project, id }: Run, checks?: string[]): Promise<unknown> {
  // A project on disk has a runner of its own.
  if (!project.run) return orRefuse(await project.runChecks(id, { checks }));
  const { outcomes } = project.run;
  project.run.outcomes = async (command, options) => {
    const told = await outcomeOf(outcomes, command, options);
    const covered = (await reportPath(project, command)) ? await project.coverage({ change: id }) : undefined;
    if (!covered?.ok) return told;
    const tests = covered.value.scenarios.map(({ capability, requirement, scenario }) => ({
      suite: capability,
      name: `${requirement}: ${scenario}`,
    }));
    return { tests, ...(typeof told === 'number' ? { exitCode: told } : told) };
  };
  return orRefuse(await project.runChecks(id, { checks }).finally(() => Object.assign(project.run, { outcomes })));
}

type StepOf<Kind extends NextStep['kind']> = Extract<NextStep, { kind: Kind }>;

async function writeArtifact(run: Run, step: StepOf<'artifact'>): Promise<void> {
  const { id, folder, script, schema } = run;
  const artifact = schema.artifacts.find((candidate) => candidate.id === step.artifact) as Artifact;
  const given =
    script.artifacts?.[artifact.id] ??
    sampleText(id, artifact, artifact.generates === trackedTasks(schema), await turnOf(run));
  const named = step.unmet[0]?.code === 'delta-missing' ? step.unmet[0].file?.slice(folder.length + 1) : undefined;
  const files = typeof given === 'string' ? { [named ?? samplePath(id, artifact)]: given } : given;
  return put(
    run,
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text])),
    step.role,
  );
}

/** Writes a file that a guard asks for, such as a plan or a report, and sets the field that names it. */
async function writeDocument(run: Run, step: StepOf<'write'>): Promise<unknown> {
  const { project, id, folder, script, schema } = run;
  const isUsable = step.path !== undefined && (!step.field || (await project.canWrite(step.path)).ok);
  const path = (isUsable && step.path) || String(script.fields?.[step.field ?? ''] ?? `${folder}/${step.field}.md`);
  const isPlan = guardCalls(schema).some(
    ([{ use, with: args }]) =>
      /^(?:file-tasks-done|review-complete)$/.test(use ?? '') && step.field && args?.field === step.field,
  );
  const old = (await textAt(project, path)) || (isPlan ? '# Plan\n\n- [ ] 1. Follow the plan\n' : '# Notes\n');
  const [word] = guardCalls(schema).flatMap(([{ with: args }]) =>
    (step.field ? args?.field === step.field : args?.path) ? ((args?.verdict as { pass: string[] })?.pass ?? []) : [],
  );
  const verdict = word && !/verdict/i.test(old) ? `\nVerdict: ${word}\n` : '';
  const text = `${old}\nWritten at step ${await turnOf(run)}.\n${verdict}`;
  await put(run, { [path]: step.frontMatter ? setFrontMatter(text, step.frontMatter) : text });
  return !isUsable && step.field && orRefuse(await project.set(id, { [step.field]: path }));
}

async function take(run: Run, step: NextStep): Promise<unknown> {
  const { project, id, script, schema } = run;
  switch (step.kind) {
    case 'artifact':
      return writeArtifact(run, step);
    case 'task': {
      if (step.plan) return runLoop(run, step.plan);
      await put(run, { [script.taskFile ?? `src/${id}.txt`]: `Work for ${step.task.text}\n` }, step.role);
      return orRefuse(await project.tick(id, step.task.id));
    }
    case 'review':
      return runLoop(run, step.plan);
    case 'qa':
      return orRefuse(await project.runQa(id));
    case 'workspace':
      return isolate(run, step);
    case 'set':
      // "1" fits a text, a whole number and a path alike.
      return orRefuse(
        await project.set(id, { [step.field]: script.fields?.[step.field] ?? simplestValue(schema, step) ?? '1' }),
      );
    case 'write':
      return writeDocument(run, step);
    case 'check':
      return runChecks(run, step.checks);
    case 'test': {
      const { capability, requirement, scenario, test } = step;
      if (test === undefined) return runChecks(run);
      return orRefuse(
        await project.linkTest(id, { capability, requirement, scenario, test, reason: 'It is scripted.' }),
      );
    }
    case 'approval':
      return orRefuse(
        await project.approve(id, step.approval, { by: approverFor(run, step.approval), also: step.also }),
      );
    case 'handoff':
      return orRefuse(await project.handoff(id));
    case 'transition':
      return orRefuse(await project.transition(id, step.event));
    default:
      return mend(run, step.unmet);
  }
}

/** Names check commands where the project has none. Anything else that is unmet ends the run. */
async function mend({ project, schema }: Run, unmet: Diagnostic[]): Promise<unknown> {
  const config = `${environmentOf(project).dir}/config.yaml`;
  const settings = await textAt(project, config);
  if (unmet[0]?.code === 'checks-missing' && !/^checks:/m.test(settings)) {
    const named = guardCalls(schema).flatMap(
      ([call]) => (call.use === 'evidence' && !call.with?.orAll && call.with?.checks) || [],
    );
    const checks = Object.fromEntries(['test', ...named].map((name) => [name, `run ${name}`]));
    return project.fs.put({ [config]: `${settings}\nchecks: ${JSON.stringify(checks)}\n` });
  }
  return refuse(unmet);
}
