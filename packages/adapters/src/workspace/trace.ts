import type { Project, Result } from '@specrail/core';
import {
  asWarnings,
  attempt,
  ignoreScratch,
  isError,
  orRefuse,
  pushAll,
  refuse,
  WORKSPACE_TRACE,
  write,
} from '@specrail/core/internal';
import { named } from './decide.ts';
import { type Call, inRepository } from './survey.ts';

/** Runs a call on one workspace, and traces how it ended, unless it was refused with no workspace there. */
export const traced = <T>(
  project: Project,
  name: string,
  action: string,
  work: (call: Call) => Promise<T>,
): Promise<Result<T>> =>
  inRepository(project, async (call) => {
    const outcome = await attempt(() => work(call));
    const [known] = named(call.survey, name);
    const workspace = known?.workspace.name ?? name;
    // Codes and no messages, since those can hold a command's output.
    const codes = outcome.diagnostics.filter(isError).map(({ code }) => code);
    if (!outcome.ok && !known && !codes.includes('workspace-setup-failed')) refuse(outcome.diagnostics);
    const event = outcome.ok
      ? { event: `workspace-${action}`, detail: `Workspace ${workspace}: ${action}`, data: { workspace } }
      : { event: 'refusal', detail: `${action}: ${codes.join(', ')}`, data: { workspace, action, codes } };
    const logged = await write(call.env, async (session) => {
      await ignoreScratch(session);
      await session.traceTo(WORKSPACE_TRACE, { phase: '', ...event });
    });
    // Git has acted by now, so a trace that cannot be written must not fail the call.
    pushAll(call.notes, asWarnings(logged.diagnostics));
    return orRefuse(outcome);
  });
