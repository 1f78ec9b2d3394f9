// Runs the project's checks, and records each against the source.

import { callPort, SpecrailError } from '../base/error.ts';
import { error, info } from '../base/report.ts';
import { type Diagnostic, fail, type Result, refuse, result } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { someOf } from '../base/text.ts';
import { logEvent, writeChange } from '../changes/change-log.ts';
import { type ChangeWithState, loadWithState } from '../changes/load-state.ts';
import type { SourceMark } from '../changes/rules/record.ts';
import { saveState } from '../changes/save-state.ts';
import { readSource, requireSource } from '../changes/source.ts';
import { configOf } from '../config/read-config.ts';
import { COMMAND_TIMEOUT_MS, type CommandOutcome, failureOf } from '../ports/runner.ts';
import type { Environment } from '../store/environment.ts';
import { read, type Session } from '../store/session.ts';
import { checksOf } from './checks.ts';
import { checksMissing } from './rules/guards.ts';

/** One run of a check. */
export interface CheckRun extends CommandOutcome {
  name: string;
  command: string;
}

export async function runChecks(
  env: Environment,
  id: string,
  options: { checks?: readonly string[]; signal?: AbortSignal },
): Promise<Result<CheckRun[]>> {
  const start = await read(env, async (session) => {
    const change = await loadWithState(session, id);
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
      timeoutMs: (await configOf(session)).checkTimeoutMs ?? COMMAND_TIMEOUT_MS,
    };
  });
  if (!start.ok) return start;
  if (!start.value)
    return result([], [info('checks-none', 'No check was run, since the project has chosen "checks: none".')]);
  const { run } = env;
  if (!run) throw new SpecrailError('misuse', 'Running checks needs the "run" option.');
  const { checks, mark, timeoutMs } = start.value;
  const runs: CheckRun[] = [];
  for (const check of checks) {
    const outcome = await callPort(() => run(check.command, { timeoutMs, signal: options.signal }));
    runs.push({ ...check, ...outcome, exitCode: outcome.timedOut ? null : outcome.exitCode });
  }
  const recorded = await writeChange(env, { id }, (session, change) => recordRuns(session, change, runs, mark));
  return recorded.ok ? result(runs, [...recorded.diagnostics, ...recorded.value]) : fail(recorded.diagnostics);
}

/** Evidence is bound to the source from before the run, so an edit during the run makes it stale. */
async function recordRuns(
  session: Session,
  change: ChangeWithState,
  runs: readonly CheckRun[],
  source: SourceMark,
): Promise<Diagnostic[]> {
  const at = session.env.clock.now().toISOString();
  const kept = (change.record?.evidence ?? []).filter((old) => !runs.some(({ name }) => name === old.name));
  await saveState(session, change, change.state, {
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
