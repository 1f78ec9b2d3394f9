// Puts to the user the decisions that are a person's to make.

import type { Project, Resolution, Result, ScenarioName, Schema } from '@specrail/core';
import {
  defaultSchema,
  documentsToApprove,
  environmentOf,
  exceptionsIn,
  expectOptions,
  hasGates,
  loadSchema,
  loadWithState,
  orRefuse,
  read,
  readSource,
  refuse,
  ruleOf,
  schemaInLanguage,
} from '@specrail/core/internal';
import { error } from '../codes.ts';
import { type ApprovalRequest, type Call, need } from '../definition.ts';

function request(call: Call, asked: Omit<ApprovalRequest, 'digest'>, covered?: unknown): ApprovalRequest {
  return { ...asked, digest: environmentOf(call.project).sha256(JSON.stringify([asked, covered])) };
}

/** Gives the name of the person who agreed, where the host has one. */
async function insist(call: Call, asked: ApprovalRequest): Promise<string | undefined> {
  const answer = call.approve ? await call.approve(asked) : true;
  if (answer === true) return undefined;
  // Such as `{ by, approved: false }`, which must not pass for a yes.
  if (answer && typeof answer === 'object') expectOptions(answer, { by: 'text' });
  if (answer && typeof answer.by === 'string' && answer.by.trim()) return answer.by;
  const fix = 'Ask the user what should be different. Do not ask again until that is done.';
  return refuse(error('user-declined', `The user did not agree to: ${asked.question}`, { fix }));
}

/** Refuses unless the person agrees. Where nobody can be asked, the agent's word stands. */
export const confirm = (call: Call, approval: string, question: string, change?: string): Promise<unknown> =>
  insist(call, request(call, { ...(change && { change }), approval, question, files: [] }));

/** As for an approval, the agent's word stands only where the change's schema takes such reports. */
export async function allowEnding(call: Call, change: string, action: 'abandon' | 'unarchive', question: string) {
  const loaded = await read(environmentOf(call.project), (session) =>
    loadWithState(session, change, { orArchived: true }),
  );
  if (!call.approve && loaded.ok && !takesReports(loaded.value.schema))
    refuse(
      error('tool-not-allowed', `Only the user can ${action} this change.`, { fix: 'Ask the user to make this call.' }),
    );
  await confirm(call, action, question, change);
}

/** No report of a yes will do here. Gives the person's name. */
export async function allowExemption(
  call: Call,
  change: string,
  find: () => Promise<ScenarioName & { meaning(): { steps: string } }>,
  reason: string,
): Promise<string> {
  const found = await find();
  if (!call.approve) {
    const fix = 'Write a test if one can be written. Otherwise ask the user to call exemptScenario.';
    refuse(error('tool-not-allowed', 'Only a person can exempt a scenario, and this host cannot ask one.', { fix }));
  }
  const { steps } = found.meaning();
  const question = `Should the scenario "${found.scenario}" of "${found.requirement}" go without a test? The agent says: ${reason}`;
  const by = await insist(call, request(call, { change, approval: 'exemption', question, files: [] }, steps));
  if ((await find()).meaning().steps !== steps)
    refuse(error('approval-outdated', 'The scenario changed while the user was being asked.', { fix: 'Ask again.' }));
  return by ?? 'user';
}

const takesReports = ({ approvals = {} }: Schema): boolean =>
  Object.values(approvals).every(({ agentReport }) => agentReport !== false);

/** The question that `next` has for this approval, which can hold others too. Any other approval is asked alone. */
async function questionFor(call: Call, id: string, approval: string): Promise<{ also: string[]; question?: string }> {
  const next = await call.project.next(id, { by: 'agent' });
  const step = next.ok && next.value.kind === 'approval' ? next.value : undefined;
  const all = step ? [step.approval, ...(step.also ?? [])] : [];
  return all.includes(approval)
    ? { also: all.filter((one) => one !== approval), question: step?.question }
    : { also: [] };
}

/** Undefined for an approval that the schema does not have. */
async function approvalRequest(call: Call, id: string, approval: string) {
  const { also, question } = await questionFor(call, id, approval);
  const found = await read(environmentOf(call.project), async (session) => {
    const change = await loadWithState(session, id);
    const rule = ruleOf(await schemaInLanguage(session, change), approval);
    if (!rule) return undefined;
    const hashes = new Map<string, string>();
    const covered: unknown[] = [];
    const told = new Set<string>();
    for (const one of [approval, ...also]) {
      for (const [path, { hash }] of await documentsToApprove(session, change, one)) hashes.set(path, hash);
      for (const { keys, message } of await exceptionsIn(session, change, one)) {
        covered.push(keys);
        if (message) told.add(message);
      }
      if (ruleOf(change.schema, one)?.source) covered.push((await readSource(session, change))?.digest);
    }
    if (approval === 'exceptions' && told.size === 0 && also.length === 0)
      refuse(error('nothing-to-agree', 'Nothing waits for the user to agree to it.', { fix: 'Call next.' }));
    const own = (question ?? rule.question).trim();
    const asked = {
      change: change.id,
      approval,
      // A yes agrees to nothing that the person was not told.
      question: [...[...told].filter((message) => !own.includes(message)), own].join('\n'),
      files: [...hashes.keys()],
    };
    return { also, asked: request(call, asked, [[...hashes], covered]) };
  });
  return orRefuse(found);
}

export async function recordApproval(call: Call, change: string, approval: string): ReturnType<Project['approve']> {
  const { also, asked } = (await approvalRequest(call, change, approval)) ?? {};
  if (!asked || !call.approve) return call.project.approve(change, approval, { by: 'agent', via: 'agent', also });
  const by = (await insist(call, asked)) ?? 'user';
  if ((await approvalRequest(call, change, approval))?.asked.digest !== asked.digest) {
    const fix = 'Call approve again once nothing is writing.';
    refuse(error('approval-outdated', `What "${approval}" covers changed while the user was being asked.`, { fix }));
  }
  return call.project.approve(change, approval, { by, via: call.via, also });
}

/**
 * To undo another change's edit takes the person's yes, unless the host lets agents accept `stale-text`. Where nobody
 * can be asked, an agent may still take a side in a conflict, which showed it both texts.
 */
export async function allowUndoing(
  call: Call,
  change: string,
  { action, resolve = [] }: { action: string; resolve?: readonly Resolution[] },
  preview: () => Promise<Result<unknown>>,
): Promise<void> {
  for (const one of resolve) if (one.base === undefined) need({ ...one, action }, 'take');
  const { ok, diagnostics } = await preview();
  const undone = diagnostics.flatMap(({ code, message }) => (code === 'edit-undone' ? message : [])).join('\n');
  if (!ok || !undone || call.accept?.includes('stale-text')) return;
  const isSideTaken = action !== 'recordBase' && resolve.length > 0 && resolve.every(({ base }) => base === undefined);
  if (!call.approve && !isSideTaken) {
    const fix =
      'Keep those edits: take choice 1 or, if that was this call, call modify and make your edit again in the copy. Otherwise ask the user to make this call.';
    refuse(error('undo-not-allowed', `Only the user can choose this.\n${undone}`, { fix }));
  }
  const question = `Should "${change}" undo these edits?\n${undone}`;
  await insist(call, request(call, { change, approval: 'undo', question, files: [] }));
}

/**
 * Leaving a default that has gates takes the person's own yes. For a preset that the default itself lists,
 * the agent's report of one will do, unless the default trusts no such reports.
 */
export async function allowSchema(call: Call, change: string, name: string): Promise<void> {
  const { usual, chosen } = orRefuse(
    await read(environmentOf(call.project), async (session) => ({
      usual: await defaultSchema(session),
      chosen: await loadSchema(session, name),
    })),
  );
  if (chosen.name === usual.name || !hasGates(usual.schema)) return;
  const { state } = usual.schema;
  // A default that only inherits the list has rules of its own, which those presets lack.
  const family = Object.values(state?.workflows?.schemas ?? {});
  const isPreset = family.includes(chosen.name) && family.includes(usual.name);
  if (!call.approve && !(isPreset && takesReports(usual.schema))) {
    const fix = 'Leave out "schema", or ask the user to create the change or to alter the default.';
    refuse(error('workflow-not-allowed', `Only the user can choose "${chosen.name}" over "${usual.name}".`, { fix }));
  }
  const question = `Should this change follow "${chosen.name}" in place of the project's "${usual.name}"?`;
  await insist(call, request(call, { change, approval: 'workflow', question, files: [] }));
}
