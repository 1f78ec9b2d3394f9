// The steps in which an agent writes: an artifact, a document, a task or a repair.

import type { Instructions, NextStep, Task } from '@specrail/core';
import {
  defined,
  environmentOf,
  hasLoops,
  isDue,
  orRefuse,
  read,
  setFrontMatter,
  showsId,
  taskLoops,
} from '@specrail/core/internal';
import type { Call } from '../definition.ts';
import { advancing, type Guide, nameOf, type Position, rootLine } from './step.ts';

type Step<Kind> = Extract<NextStep, { kind: Kind }>;

/** Longer instructions wait for their own call, since a step can be asked for many times. */
const MOST_INLINE = 6000;
const MOST_AT_ONCE = 30;

export const taskLine = ({ id, text, done, optional }: Task): string =>
  `[${done ? 'x' : ' '}]${optional ? '*' : ''} ${showsId({ id }) ? '' : `${id} `}${text}`;

const instructionsFor = async ({ call, change }: Position, step: string): Promise<Instructions> =>
  orRefuse(await call.project.instructions(change, step));

const roleLine = (call: Call, role: string): string => [`You have the role "${role}".`, ...rootLine(call)].join(' ');

/** For a step that is another role's, all that its subagent is told. */
const promptFor = ({ call, change, step: { role } }: Position, job: string): string | undefined =>
  role === undefined || role === call.role
    ? undefined
    : `${roleLine(call, role)} The change is "${nameOf(call, change)}". ${job}`.trim();

/** A step with a role is for a subagent, which fetches its own instructions. */
function briefing({ call, change, step }: Position, found: Instructions, job: string, isNew = true): Partial<Guide> {
  const fetch = `Call the tool "instructions" with change "${nameOf(call, change)}" and step "${found.step}".`;
  const { role } = step;
  if (role !== undefined && role !== call.role) return { role, prompt: `${roleLine(call, role)} ${fetch} ${job}` };
  if (!isNew && found.kind === 'apply')
    return { role, read: found.files, instructions: found.tests && `Unless you know how to name tests here: ${fetch}` };
  return { role, instructions: found.text.length > MOST_INLINE ? fetch : found.text };
}

export async function artifactGuide(at: Position, { kind, summary, artifact, role }: Step<'artifact'>): Promise<Guide> {
  const found = await instructionsFor(at, artifact);
  const path = at.step.unmet[0]?.file ?? (found.kind === 'artifact' ? found.output : undefined);
  const isOwnRole = role !== undefined && role === at.call.role;
  const told = briefing(at, found, summary);
  const toSettle = at.schema.artifacts.find(({ id }) => id === artifact)?.checks?.settled ?? [];
  const open = at.step.unmet.find(({ message }) => toSettle.some((heading) => message.startsWith(`"${heading}"`)));
  // A subagent cannot ask the user.
  const asking = told.prompt &&
    open && {
      summary: `Put the open points of ${path} to the user, and add their answers to the prompt.`,
      question: open.message,
    };
  return { kind, summary, artifact, path, ...told, ...asking, call: isOwnRole ? undefined : advancing(at.change) };
}

export async function documentGuide({ call, change }: Position, step: Step<'write'>): Promise<Guide> {
  const { kind, field, frontMatter, suggestedPath, document: { instruction, template = '' } = {} } = step;
  const path = step.path ?? suggestedPath;
  const found =
    path === undefined ? undefined : await read(environmentOf(call.project), ({ files }) => files.has(path));
  const isThere = Boolean(found?.ok && found.value);
  const set = { tool: 'change', input: { action: 'set', change, fields: [{ name: field, value: path }] } };
  const toName = `${isThere ? 'Finish' : 'Write'} the document "${field}". The call records its path.`;
  return {
    kind,
    summary: suggestedPath ? toName : step.summary,
    field,
    path,
    frontMatter: isThere ? frontMatter : undefined,
    instructions: instruction,
    template: isThere ? undefined : (frontMatter ? setFrontMatter(template, frontMatter) : template) || undefined,
    call: suggestedPath ? set : advancing(change),
  };
}

const loopsIn = async ({ call, folder }: Position) =>
  orRefuse(
    await read(environmentOf(call.project), async (session) =>
      (await hasLoops(session, folder)) ? (await taskLoops()).loopsOf(session, folder) : [],
    ),
  );

/** Whether the work has been done from a plan, which covers the change's own list in other words. */
async function isPlanBuilt(at: Position, all: readonly Task[], { file }: Task): Promise<boolean> {
  const planned = all.filter((task) => task.id.includes(':'));
  if (planned.length > 0) return !planned.some(isDue);
  return (await loopsIn(at)).some(({ plan, finished, work }) => plan !== file && (finished || work?.task === 'final'));
}

export async function taskGuide(at: Position, { kind, summary, task }: Step<'task'>): Promise<Guide> {
  const { change } = at;
  const found = await instructionsFor(at, 'apply');
  const all = found.kind === 'apply' ? found.tasks : [];
  if (await isPlanBuilt(at, all, task)) {
    const open = all.filter(isDue).slice(0, MOST_AT_ONCE);
    return {
      kind,
      summary:
        'The plan is built. Check that it has done each of these tasks too. For one that it has not, add a task to the plan, and call next.',
      tasks: open.map(taskLine),
      call: { tool: 'tasks', input: { change, task: open.map(({ id }) => id).join(', ') } },
    };
  }
  const { id, file, line, verify } = task;
  const job = `Do the task ${id} of ${file}, and no other. Prove it, and report.`;
  return {
    kind,
    summary,
    task: defined({ id, file, line, verify: verify.length > 0 ? verify : undefined }),
    ...briefing(at, found, job, !all.some(({ done }) => done)),
    call: { tool: 'tasks', input: { change, task: id } },
  };
}

export async function mendGuide(
  at: Position,
  { kind, report, check, issue, unmet, role }: Step<'mend'>,
): Promise<Guide> {
  const { change, call } = at;
  const own = unmet.filter(({ code, file }, i) => (report ? file === report && code === 'findings-open' : i === 0));
  const findings = own.map(({ fix: _, ...finding }) => finding);
  const cause = report
    ? `${report} fails the work. Mend what it found, and leave that file to its author. If a finding is wrong, say so, with your evidence.`
    : check
      ? `The check "${check}" failed. Find the cause and mend it. The tool "checks" shows its output, and tries it again.`
      : `Fix the QA issue "${issue}", with a test that shows it.`;
  const summary = (await loopsIn(at)).length > 0 ? `${cause} Commit the fix.` : cause;
  const found = await instructionsFor(at, 'apply');
  const fixed = { tool: 'qa', input: { action: 'fixed', change, issue } };
  const prompt = promptFor(at, `${summary} ${issue ? own[0]?.message : ''}`);
  const isOwnRole = call.role !== undefined && issue === undefined;
  return {
    kind,
    summary,
    unmet: check ? undefined : findings,
    role,
    ...(prompt ? { prompt } : { read: found.kind === 'apply' ? found.files : undefined }),
    call: issue ? fixed : isOwnRole ? undefined : advancing(change),
  };
}

export async function testGuide(at: Position, step: Step<'test'>): Promise<Guide> {
  const { change, call } = at;
  const { kind, capability, requirement, scenario, test, unmet, role } = step;
  const link = { tool: 'coverage', input: { action: 'link', change, capability, requirement, scenario, test } };
  // Nothing is left to write for a test that passed at once.
  if (unmet[0]?.code === 'test-never-failed')
    return { kind, summary: `${step.summary} Add it as "reason".`, call: link };
  const others = unmet.slice(1).flatMap(({ code, message }) => (code === 'scenario-untested' ? message : []));
  const rest = others.length > 0 ? ` The same goes for these. ${others.slice(0, MOST_AT_ONCE).join(' ')}` : '';
  const summary = `${step.summary}${rest}${(await loopsIn(at)).length > 0 ? ' Commit the tests.' : ''}`;
  return {
    kind,
    summary,
    read: unmet[0]?.file ? [unmet[0].file] : undefined,
    role,
    prompt: promptFor(at, summary),
    call: call.role === undefined ? advancing(change) : undefined,
  };
}
