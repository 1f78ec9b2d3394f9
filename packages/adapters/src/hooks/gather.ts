// Asks the project what it has to say to a session or a subagent.

import type { Project, Result } from '@specrail/core';
import { encode, environmentOf, formatDiagnostics, read, unfinishedSummary } from '@specrail/core/internal';
import { cutTo, type HookFacts, joinParts } from './decide.ts';
import type { HookRequest } from './payload.ts';

export type ContextRequest = Extract<HookRequest, { kind: 'start' | 'delegate' | 'stop' }>;

/** A refusal takes the text's place, so that the agent learns what is wrong. */
const textOf = (outcome: Result<{ text: string }>): string =>
  outcome.ok ? outcome.value.text : formatDiagnostics(outcome.diagnostics);

/** A client has subagents of its own, which no schema knows. */
const isUndeclared = ({ diagnostics }: Result<unknown>): boolean =>
  diagnostics.some(({ code }) => code === 'role-unknown');

/** Asks the project what it has to say to a session or a subagent. */
export async function gather(
  project: Project,
  request: ContextRequest,
  bootstrap: string,
  maxBytes: number,
): Promise<HookFacts> {
  if (request.kind === 'start') {
    const summary = await read(environmentOf(project), async (session) => ({ text: await unfinishedSummary(session) }));
    // However many changes are open, the summary leaves room for the rest.
    const lead = joinParts([cutTo(textOf(summary), maxBytes / 2), bootstrap]);
    const room = maxBytes - encode(`${lead}\n\n`).length;
    return { context: [lead, room > 0 ? textOf(await project.conventions({ maxBytes: room })) : ''] };
  }
  if (request.kind === 'delegate') {
    const context = await project.roleContext(request.role, { maxBytes });
    return isUndeclared(context) ? {} : { context: [textOf(context)] };
  }
  const { role, output, agent } = request;
  const stop = await project.stopCheck({ role, output, agent, outputUnknown: output === undefined });
  if (isUndeclared(stop)) return {};
  if (!stop.ok) return { warning: formatDiagnostics(stop.diagnostics) };
  const { decision, reason } = stop.value;
  return decision === 'allow' ? {} : decision === 'block' ? { unfinished: reason } : { warning: reason };
}
