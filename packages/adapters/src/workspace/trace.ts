// Writes workspace calls to the trace.

import type { Project, Result } from '@specrail/core';
import type { NewEvent } from '@specrail/core/internal';
import {
  addEvent,
  asWarnings,
  attempt,
  ignoreScratch,
  isError,
  orRefuse,
  pushAll,
  refusalEvent,
  refuse,
  WORKSPACE_TRACE,
  write,
} from '@specrail/core/internal';
import { named } from './decide.ts';
import { inRepository, type WorkspaceCall } from './survey.ts';

/** Runs a call on one workspace, and traces how it ended, unless it was refused with no workspace there. */
export const traced = <T>(
  project: Project,
  name: string,
  action: 'create' | 'verify' | 'merge' | 'pull-request' | 'keep' | 'discard',
  work: (call: WorkspaceCall) => Promise<T>,
): Promise<Result<T>> =>
  inRepository(project, async (call) => {
    const outcome = await attempt(() => work(call));
    const [known] = named(call.survey, name);
    const workspace = known?.workspace.name ?? name;
    const faults = outcome.diagnostics.filter(isError);
    if (!outcome.ok && !known && !faults.some(({ code }) => code === 'workspace-setup-failed'))
      refuse(outcome.diagnostics);
    const refusal = refusalEvent(action, faults);
    const event: NewEvent = outcome.ok
      ? { event: `workspace-${action}`, detail: `Workspace ${workspace}: ${action}`, data: { workspace } }
      : { ...refusal, data: { workspace, ...refusal.data } };
    const logged = await write(call.env, async (session) => {
      await ignoreScratch(session);
      await addEvent(session, WORKSPACE_TRACE, { change: null, phase: '' }, event);
    });
    // Git has acted by now, so a trace that cannot be written must not fail the call.
    pushAll(call.notes, asWarnings(logged.diagnostics));
    return orRefuse(outcome);
  });
