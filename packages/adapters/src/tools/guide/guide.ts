// What the tool `next` answers: one step, with all that it takes and the call that ends it.

import type { NextStep, Result } from '@specrail/core';
import {
  allowsSource,
  defined,
  environmentOf,
  isAbandoned,
  isError,
  orRefuse,
  phaseOf,
  read,
  result,
  undated,
} from '@specrail/core/internal';
import { workspacePorts } from '../../workspace/port.ts';
import type { Call } from '../definition.ts';
import { loopGuide } from './loop.ts';
import { advancing, type Guide, type Position, positionOf } from './step.ts';
import { artifactGuide, documentGuide, mendGuide, taskGuide, testGuide } from './work.ts';

export async function guideFor(call: Call, change: string): Promise<Result<Guide>> {
  const found = await guidedStep(call, change);
  return found.ok ? result(found.value.guide, found.diagnostics) : found;
}

/** A guide, with the position that it was made for. A change that has ended has none. */
export async function guidedStep(call: Call, change: string): Promise<Result<{ guide: Guide; at?: Position }>> {
  const next = await call.project.next(change, { by: 'agent' });
  if (!next.ok) {
    const guide = next.diagnostics[0]?.code === 'change-unknown' && (await afterArchive(call, change));
    return guide ? result({ guide }) : next;
  }
  const at = await positionOf(call, change, next.value);
  const guide = await withinPolicy(at, (await brokenDeltas(at)) ?? (await guideTo(at)));
  const { phase, instruction, advice, auto } = next.value;
  // An event that stays in its phase takes the agent nowhere.
  const leaving = next.value.alternatives?.filter((id) =>
    at.schema.events.some((one) => one.id === id && one.to !== phase),
  );
  const alternatives = leaving?.length ? leaving : undefined;
  if (call.role !== undefined && guide.role !== call.role) {
    const summary = `Nothing more is for the role "${call.role}". Report what you have done.`;
    return result({ guide: { kind: 'done', summary }, at });
  }
  const skill = next.value.skill;
  const whole = { ...guide, phase, instruction, skill, advice, alternatives, auto: auto === false ? auto : undefined };
  return result({ guide: defined({ ...whole, folder: call.worktree?.folder }), at }, next.diagnostics);
}

async function guideTo(at: Position): Promise<Guide> {
  const { step, change, call } = at;
  const { kind, summary } = step;
  const advance = advancing(change);
  switch (step.kind) {
    case 'artifact':
      return artifactGuide(at, step);
    case 'write':
      return documentGuide(at, step);
    case 'mend':
      return mendGuide(at, step);
    case 'task':
      return step.plan ? loopGuide(at, step.plan) : taskGuide(at, step);
    case 'test':
      return testGuide(at, step);
    case 'review':
      return loopGuide(at, step.plan);
    case 'set': {
      const { field, values, description, also = [] } = step;
      const fields = [defined({ field, values, description }), ...also];
      const names = fields.map((one) => `"${one.field}"`).join(', ');
      // A value is filled in only where there is no choice to make.
      const given = fields.map((one) =>
        defined({ name: one.field, value: one.values?.length === 1 ? String(one.values[0]) : undefined }),
      );
      const input = { action: 'set', change, fields: given };
      const told = also.length > 0 ? `Set ${names}. Give each its "value".` : summary;
      return { kind, summary: told, ...fields[0], ...(also.length > 0 && { also }), call: { tool: 'change', input } };
    }
    case 'approval': {
      const { approval, question } = step;
      const told = 'Show the user what this covers, and put the question. Make the call only after a clear yes.';
      return { kind, summary: told, approval, question, call: { tool: 'approve', input: { change, approval } } };
    }
    case 'transition': {
      const { event } = step;
      const { rework, manual, hostOnly } = at.schema.events.find(({ id }) => id === event) ?? {};
      const isChoice = rework || manual || step.advice?.ask;
      if (hostOnly) return { kind, summary, event };
      return { kind, summary, event, call: isChoice ? { tool: 'transition', input: { change, event } } : advance };
    }
    case 'workspace': {
      if (!workspacePorts.has(call.project)) return { kind, summary, call: advance };
      const { isolation } = step;
      const taken = await wayToOwnBranch(at, step);
      if (taken) return { kind, summary: taken, call: advance };
      const told = {
        branch: 'Make the branch.',
        worktree:
          "Commit the change's files, documents and logs, since a worktree starts from a commit. Then make the worktree.",
        open: 'The work needs a branch of its own. For a worktree, commit first, and pass "kind": "worktree".',
      }[isolation ?? 'open'];
      return {
        kind,
        summary: told,
        call: { tool: 'workspace', input: defined({ action: 'create', change, kind: isolation }) },
      };
    }
    case 'archive':
      return { kind, summary, call: { tool: 'archive', input: { change } } };
    case 'fix':
      if (step.unmet[0]?.code === 'no-way-back') return { kind, summary };
      return { kind, summary, unmet: sameCause(step).slice(1), call: advance };
    default:
      return { kind, summary, call: advance };
  }
}

/** Where the change's branch is there already, as in a clone, a call to make it would be refused. */
async function wayToOwnBranch(
  { call: { project }, change }: Position,
  { field, isolation }: NextStep & { kind: 'workspace' },
): Promise<string | undefined> {
  const branch = `specrail/${change}`;
  const { git } = environmentOf(project);
  if (!(await git?.resolve(branch))) return undefined;
  const found = await (await workspacePorts.get(project)?.())?.findWorkspace(project, change);
  // To create a worktree again repeats a set-up that failed.
  if (found?.ok && found.value?.kind === 'worktree' && found.value.folder !== null) return undefined;
  const exists = `The branch "${branch}" exists.`;
  if (isolation !== 'worktree') return `${exists} Run "git switch ${branch}", and go on there.`;
  const leave = (await git?.state())?.branch === branch ? 'switch this checkout to another branch, ' : '';
  return `${exists} To work on it here, ask the user whether "${field}" should be "branch". Otherwise ${leave}run "git worktree add ../${change} ${branch}", and go on in that folder.`;
}

/** A fix speaks to anyone, and some files are only the user's to edit. */
async function withinPolicy({ call, change, step }: Position, guide: Guide): Promise<Guide> {
  const [{ file } = { file: undefined }] = step.kind === 'fix' ? step.unmet : (guide.unmet ?? []);
  if (guide.kind !== 'fix' || file === undefined) return guide;
  const [denial] = (await call.project.canWrite(file, { change })).diagnostics;
  if (denial?.code !== 'write-protected') return guide;
  return { ...guide, summary: `${guide.summary} You may not edit ${file}, so leave any such edit to the user.` };
}

/** What stands before later steps can wait for them. */
const sameCause = ({ unmet }: NextStep) =>
  unmet.filter(({ code, file }) => code === unmet[0]?.code || (file && file === unmet[0]?.file));

/** A delta that cannot be merged is best mended before the user approves it. */
async function brokenDeltas({ call, change, step, schema }: Position): Promise<Guide | undefined> {
  const phase = phaseOf(schema, { phase: step.phase ?? null });
  const isPlanning = phase !== undefined && phase === schema.phases[0] && !allowsSource(phase);
  if (!isPlanning || (step.kind !== 'approval' && step.kind !== 'transition')) return undefined;
  const unmet = (await call.project.diff(change)).diagnostics.filter((one) => isError(one) && one.code !== 'no-deltas');
  return unmet.length > 0
    ? { kind: 'fix', summary: 'The deltas cannot be merged as they are.', unmet, call: advancing(change) }
    : undefined;
}

async function afterArchive(call: Call, change: string): Promise<Guide | undefined> {
  const ended = await read(environmentOf(call.project), async (session) => {
    const name = (await session.files.folders(session.archiveFolder)).findLast(
      (one) => one === change || undated(one) === change,
    );
    return name && { isGivenUp: await isAbandoned(session, `${session.archiveFolder}/${name}`) };
  });
  const { isGivenUp } = orRefuse(ended) || {};
  if (isGivenUp === undefined) return undefined;
  const main = call.worktree?.main ?? call.project;
  const found = await (await workspacePorts.get(main)?.())?.findWorkspace(main, change);
  const folder = call.worktree?.folder;
  const branch = found?.ok && call.role === undefined ? found.value?.branch : undefined;
  const state = isGivenUp
    ? 'The change was given up, and its edits of the source are still there.'
    : 'The change is in the archive.';
  if (branch === undefined) {
    const rest = isGivenUp
      ? 'Ask the user whether to revert them.'
      : `Tell the user. The commit of its work must hold all that is new in ${environmentOf(main).dir}/, the logs too.`;
    return defined<Guide>({ kind: 'done', summary: `${state} ${rest}`, folder });
  }
  const summary = `${state} Commit all on "${branch}". Then add the user's choice for that branch to the call as "action": ${isGivenUp ? '' : 'merge, pull-request, '}keep or discard.`;
  return defined<Guide>({
    kind: 'workspace',
    summary,
    folder,
    advice: { text: 'Unless you know their answer, ask the user.', ask: true },
    call: { tool: 'workspace', input: { change } },
  });
}
