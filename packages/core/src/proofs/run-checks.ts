import { expectString, rethrow, SpecrailError } from '../base/error.ts';
import { type Diagnostic, fail, type Result, refuse, result } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { someOf } from '../base/text.ts';
import { loadTracked, type Tracked } from '../changes/load-state.ts';
import type { Approval, SourceMark } from '../changes/rules/record.ts';
import { commitState, logEvent, logRefusals, recordOf } from '../changes/save-state.ts';
import { readSource, type Source } from '../changes/source.ts';
import { COMMAND_TIMEOUT_MS, type CommandOutcome, failureOf } from '../ports/runner.ts';
import type { Environment } from '../store/environment.ts';
import { read, type Session, write } from '../store/session.ts';
import { error, info } from '../workflow/codes.ts';
import { filesToApprove } from './approvals.ts';
import { checksOf } from './checks.ts';
import { checksMissing, sourceUnknown } from './rules/guards.ts';

/** One run of a check. */
export interface CheckRun extends CommandOutcome {
  name: string;
  command: string;
}

/** Who gives an approval. */
export interface Approver {
  /** A name for the record. */
  by: string;
  /** `user` is a person's own answer, and `agent` an agent's report of one. Default `host`, unless `by` is `agent`. */
  via?: Approval['via'];
}

export interface EvidenceMethods {
  /** Runs the project's checks, or the named ones, and records each against the source as it is. Fails if one does. */
  runChecks(id: string, options?: { checks?: readonly string[]; signal?: AbortSignal }): Promise<Result<CheckRun[]>>;
  /** Records one of the schema's approvals. It lapses when what it covers changes. */
  approve(id: string, approval: string, approver?: Approver): Promise<Result<{ approval: string; files: string[] }>>;
}

export const evidenceMethods = (env: Environment): EvidenceMethods => ({
  runChecks: (id, options = {}) => runChecks(env, id, options),
  approve: (id, approval, approver = { by: 'host' }) =>
    write(env, async (session) => {
      expectString(approval, 'The approval');
      expectString(approver.by, '"by"');
      const loaded = await loadTracked(session, id);
      logRefusals(session, loaded, 'approve');
      const change = await withApproval(session, loaded, approval, approver);
      await commitState(session, change, change.state);
      return { approval, files: Object.keys(change.record?.approvals[approval]?.files ?? {}) };
    }),
});

const requireSource = async (session: Session, change: Tracked): Promise<Source> =>
  (await readSource(session, change)) ?? refuse(sourceUnknown());

/** The change with one more approval in its record, not yet saved. */
export async function withApproval(
  session: Session,
  change: Tracked,
  id: string,
  { by, via = by === 'agent' ? 'agent' : 'host' }: Approver,
): Promise<Tracked> {
  if (!['host', 'user', 'agent'].includes(via))
    throw new SpecrailError('misuse', '"via" must be "host", "user" or "agent".');
  const known = change.schema.approvals ?? {};
  const wanted = Object.hasOwn(known, id) ? known[id] : undefined;
  if (!wanted)
    refuse(error('approval-unknown', `There is no approval "${id}".`, { fix: suggest(id, Object.keys(known)) }));
  if (via === 'agent' && wanted.agentReport === false) {
    refuse(
      error('approval-missing', `"${id}" needs the user's own answer, not an agent's report of it.`, {
        fix: 'Ask the user to approve it through the host.',
      }),
    );
  }
  const record = await recordOf(session, change);
  const files = await filesToApprove(session, change, id);
  const source = wanted.source ? await (await requireSource(session, change)).mark() : undefined;
  const approval: Approval = { by, via, at: session.env.clock.now().toISOString(), files, source };
  await logEvent(session, change, {
    event: 'approval',
    detail: `${id} approved by ${by}`,
    data: { approval: id, by, via },
  });
  return { ...change, record: { ...record, approvals: { ...record.approvals, [id]: approval } } };
}

async function runChecks(
  env: Environment,
  id: string,
  options: { checks?: readonly string[]; signal?: AbortSignal },
): Promise<Result<CheckRun[]>> {
  const start = await read(env, async (session) => {
    const change = await loadTracked(session, id);
    const all = (await checksOf(session, change)) ?? refuse(checksMissing());
    if (all === 'none') return null;
    const names = all.map(({ name }) => name);
    for (const name of options.checks ?? []) {
      if (!names.includes(name))
        refuse(error('checks-missing', `There is no check "${name}".`, { fix: suggest(name, names) }));
    }
    const checks = all.filter(({ name }) => options.checks?.includes(name) ?? true);
    return {
      checks,
      mark: await (await requireSource(session, change)).mark(),
      timeoutMs: (await session.config()).checkTimeoutMs ?? COMMAND_TIMEOUT_MS,
    };
  });
  if (!start.ok) return start;
  if (!start.value)
    return result([], [info('checks-none', 'No check was run, since the project has chosen "checks: none".')]);
  if (!env.run) throw new SpecrailError('misuse', 'Running checks needs the "run" option.');
  const { checks, mark, timeoutMs } = start.value;
  const runs: CheckRun[] = [];
  for (const check of checks) {
    const outcome = await env.run(check.command, { timeoutMs, signal: options.signal }).catch(rethrow);
    runs.push({ ...check, ...outcome, exitCode: outcome.timedOut ? null : outcome.exitCode });
  }
  const recorded = await write(env, (session) => recordRuns(session, id, runs, mark));
  return recorded.ok ? result(runs, [...recorded.diagnostics, ...recorded.value]) : fail(recorded.diagnostics);
}

/** Evidence is bound to the source from before the run, so an edit during the run makes it stale. */
async function recordRuns(
  session: Session,
  id: string,
  runs: readonly CheckRun[],
  source: SourceMark,
): Promise<Diagnostic[]> {
  const change = await loadTracked(session, id);
  const at = session.env.clock.now().toISOString();
  const kept = (change.record?.evidence ?? []).filter((old) => !runs.some(({ name }) => name === old.name));
  await commitState(session, change, change.state, {
    evidence: [...kept, ...runs.map(({ name, command, exitCode }) => ({ name, command, exitCode, at, source }))],
  });
  const found: Diagnostic[] = [];
  for (const run of runs) {
    const { name, command, exitCode, output } = run;
    const ending = failureOf(run) ?? 'passed';
    await logEvent(session, change, {
      event: 'check',
      detail: `${name} ${ending}`,
      data: { name, command, exitCode, digest: source.digest },
    });
    if (exitCode !== 0)
      found.push(
        error('evidence-failed', `The check "${name}" (${command}) ${ending}.\n${output.slice(-4000)}`.trim(), {
          fix: 'Mend the cause, and run the checks again.',
        }),
      );
  }
  const changed = await (await readSource(session, change))?.changedSince(source);
  if (changed?.length) {
    const fix = 'Run the checks again. If a check writes these files on every run, have git ignore them.';
    found.push(error('evidence-stale', `The source changed while the checks ran: ${someOf(changed)}.`, { fix }));
  }
  return found;
}
