// Puts to the user the decisions that are a person's to make.

import type { Diagnostic, Project, Schema } from '@specrail/core';
import {
  defaultSchema,
  environmentOf,
  filesToApprove,
  gatesArchive,
  loadSchema,
  loadWithState,
  orRefuse,
  read,
  readSource,
  refuse,
} from '@specrail/core/internal';
import { error } from './codes.ts';
import type { ApprovalRequest, Call } from './definition.ts';

function request(call: Call, asked: Omit<ApprovalRequest, 'digest'>, covered?: unknown): ApprovalRequest {
  return { ...asked, digest: environmentOf(call.project).sha256(JSON.stringify([asked, covered])) };
}

async function insist(call: Call, asked: ApprovalRequest): Promise<void> {
  if (!call.approve || (await call.approve(asked)) === true) return;
  const fix = 'Ask the user what should be different. Do not ask again until that is done.';
  refuse(error('user-declined', `The user did not agree to: ${asked.question}`, { fix }));
}

/** Refuses unless the person agrees. Where nobody can be asked, the agent's word stands. */
export const confirm = (call: Call, approval: string, question: string): Promise<void> =>
  insist(call, request(call, { approval, question, files: [] }));

/** Undefined for an approval that the schema does not have. */
async function approvalRequest(call: Call, id: string, approval: string): Promise<ApprovalRequest | undefined> {
  const found = await read(environmentOf(call.project), async (session) => {
    const change = await loadWithState(session, id);
    const wanted = Object.entries(change.schema.approvals ?? {}).find(([name]) => name === approval)?.[1];
    if (!wanted) return undefined;
    const hashes = await filesToApprove(session, change, approval);
    const source = wanted.source ? (await readSource(session, change))?.digest : undefined;
    const asked = { change: change.id, approval, question: wanted.question.trim(), files: Object.keys(hashes) };
    return request(call, asked, [hashes, source]);
  });
  return orRefuse(found);
}

export async function recordApproval(call: Call, change: string, approval: string): ReturnType<Project['approve']> {
  const asked = call.approve && (await approvalRequest(call, change, approval));
  if (!asked) return call.project.approve(change, approval, { by: 'agent', via: 'agent' });
  await insist(call, asked);
  if ((await approvalRequest(call, change, approval))?.digest !== asked.digest) {
    const fix = 'Call approve again once nothing is writing.';
    refuse(error('approval-outdated', `What "${approval}" covers changed while the user was being asked.`, { fix }));
  }
  return call.project.approve(change, approval, { by: 'user', via: call.via });
}

/**
 * To undo another change's edit takes the person's yes, unless the host lets agents accept `stale-text`. Where nobody
 * can be asked, an agent may still take a side in a conflict, which showed it both texts.
 */
export async function allowUndoing(call: Call, change: string, found: Diagnostic[], isSideTaken: boolean) {
  const undone = found.flatMap(({ code, message }) => (code === 'edit-undone' ? message : [])).join('\n');
  if (!undone || call.accept?.includes('stale-text')) return;
  if (!call.approve && !isSideTaken) {
    const fix = 'Keep those edits: call rebase with choice 1, or modify. Otherwise ask the user to make this call.';
    refuse(error('undo-not-allowed', `Only the user can choose this.\n${undone}`, { fix }));
  }
  const question = `Should "${change}" undo these edits?\n${undone}`;
  await insist(call, request(call, { change, approval: 'undo', question, files: [] }));
}

const hasGates = ({ phases, archive, artifacts }: Schema): boolean =>
  phases.length > 0 || Boolean(archive?.guards?.length) || artifacts.some(gatesArchive);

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
  const { state, approvals = {} } = usual.schema;
  // A default that only inherits the list has rules of its own, which those presets lack.
  const family = Object.values(state?.workflows?.schemas ?? {});
  const isPreset = family.includes(chosen.name) && family.includes(usual.name);
  const takesReports = Object.values(approvals).every(({ agentReport }) => agentReport !== false);
  if (!call.approve && !(isPreset && takesReports)) {
    const fix = 'Leave out "schema", or ask the user to create the change or to alter the default.';
    refuse(error('workflow-not-allowed', `Only the user can choose "${chosen.name}" over "${usual.name}".`, { fix }));
  }
  const question = `Should this change follow "${chosen.name}" in place of the project's "${usual.name}"?`;
  await insist(call, request(call, { change, approval: 'workflow', question, files: [] }));
}
