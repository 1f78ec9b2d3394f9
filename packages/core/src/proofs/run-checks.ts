// Runs the project's checks, and records each against the source.

import { callPort, SpecrailError } from '../base/error.ts';
import { error } from '../base/report.ts';
import {
  asList,
  asWarnings,
  attempt,
  type Diagnostic,
  fail,
  pushAll,
  type Result,
  refuse,
  result,
} from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { someOf } from '../base/text.ts';
import { logEvent, writeChange } from '../changes/change-log.ts';
import { type ChangeWithState, loadWithState } from '../changes/load-state.ts';
import { agreedIn } from '../changes/rules/record.ts';
import { saveState } from '../changes/save-state.ts';
import { markWork, type WorkMark } from '../changes/work/own-work.ts';
import { readSource } from '../changes/work/source.ts';
import { readWidened, type Widened, widenedSince } from '../changes/work/widened.ts';
import { configOf } from '../config/read-config.ts';
import { COMMAND_TIMEOUT_MS, type CommandOutcome, failureOf, shownOutput } from '../ports/runner.ts';
import type { Environment } from '../store/environment.ts';
import { contributionsTo } from '../store/feature.ts';
import { read, type Session } from '../store/session.ts';
import { alteredChecks } from './altered-checks.ts';
import { checksOf } from './checks.ts';
import { stampIgnored } from './ignored-files.ts';
import { checkAltered } from './rules/approval-guards.ts';
import { checksMissing, checksNone, checkUnknown } from './rules/guards.ts';
import type { Stamps } from './rules/watched-files.ts';
import { draftWatched } from './stored/watched-files.ts';

/** One run of a check. */
export interface CheckRun extends CommandOutcome {
  name: string;
  command: string;
}

/** Another feature's part in one call of `runChecks`. */
export interface CheckWatcher {
  /** Runs one check, outside the lock. */
  around(name: string, run: () => Promise<CommandOutcome>): Promise<CommandOutcome>;
  /** Drafts what it saw beside the evidence. `digest` is that of the source before the run. */
  record(session: Session, change: ChangeWithState, digest: string): Promise<Diagnostic[]>;
}

export async function runChecks(
  env: Environment,
  id: string,
  options: { checks?: readonly string[]; signal?: AbortSignal },
): Promise<Result<CheckRun[]>> {
  const start = await read(env, async (session) => {
    const change = await loadWithState(session, id);
    const all = (await checksOf(session, change)) ?? refuse(checksMissing(env.dir));
    if (all === 'none') return null;
    const names = all.map(({ name }) => name);
    for (const name of options.checks ?? []) {
      if (!names.includes(name)) refuse(checkUnknown(name, env.dir, suggest(name, names)));
    }
    const checks = all.filter(({ name }) => options.checks?.includes(name) ?? true);
    const watchers: CheckWatcher[] = [];
    for (const watch of await contributionsTo(env, 'watchChecks'))
      watchers.push(...asList(await watch(session, change)));
    return {
      checks,
      watchers,
      mark: await markWork(session, change),
      ignored: await stampIgnored(session, change),
      widened: await readWidened(session),
      timeoutMs: (await configOf(session)).checkTimeoutMs ?? COMMAND_TIMEOUT_MS,
    };
  });
  if (!start.ok) return start;
  if (!start.value) return result([], [checksNone()]);
  const { run } = env;
  if (!run) throw new SpecrailError('misuse', 'Running checks needs the "run" option.');
  const { checks, watchers, mark, ignored, widened, timeoutMs } = start.value;
  const runs: CheckRun[] = [];
  for (const check of checks) {
    if (options.signal?.aborted) break;
    const outcome = await watchers.reduce(
      (inner, watcher) => () => watcher.around(check.name, inner),
      () => callPort(() => run(check.command, { timeoutMs, signal: options.signal })),
    )();
    runs.push({ ...check, ...outcome, exitCode: outcome.timedOut ? null : outcome.exitCode });
  }
  // A command that was stopped has said nothing of the source, and must not replace a run that did.
  if (options.signal?.aborted) return fail([cancelled()]);
  const recorded = await writeChange(env, { id }, async (session, change) => {
    const found = await recordRuns(session, change, runs, mark, ignored, widened);
    for (const watcher of watchers) pushAll(found, await watcher.record(session, change, mark.digest));
    return found;
  });
  return recorded.ok ? result(runs, [...recorded.diagnostics, ...recorded.value]) : fail(recorded.diagnostics);
}

const cancelled = (): Diagnostic =>
  error('checks-cancelled', 'The run of the checks was cancelled, so nothing was recorded. Earlier runs stand.', {
    fix: 'Run the checks again.',
  });

/** Evidence is bound to the source from before the run, so an edit during the run makes it stale. */
async function recordRuns(
  session: Session,
  change: ChangeWithState,
  runs: readonly CheckRun[],
  { work, ...source }: WorkMark,
  ignored: Stamps,
  widened: Widened | undefined,
): Promise<Diagnostic[]> {
  const at = session.env.clock.now().toISOString();
  const kept = (change.record?.evidence ?? []).filter((old) => !runs.some(({ name }) => name === old.name));
  await saveState(session, change, change.state, {
    evidence: [
      ...kept,
      ...runs.map(({ name, command, exitCode }) => ({
        name,
        command,
        exitCode,
        at,
        source,
        ...(widened && { widened }),
      })),
    ],
    ...(work?.files && { work }),
  });
  const names = runs.map(({ name }) => name);
  await draftWatched(session, change.folder, {
    names,
    at,
    before: ignored,
    after: await stampIgnored(session, change),
  });
  const found: Diagnostic[] = [];
  for (const run of runs) {
    const { name, command, exitCode } = run;
    const ending = failureOf(run) ?? 'passed';
    await logEvent(session, change, {
      event: 'check',
      detail: `${name} ${ending}`,
      data: { name, command, exitCode, digest: source.digest },
    });
    if (exitCode !== 0)
      found.push(
        error('evidence-failed', `The check "${name}" (${command}) ${ending}.\n${shownOutput(run, 4000)}`.trim(), {
          fix: 'Mend the cause, and run the checks again.',
        }),
      );
  }
  // The user is asked at the archive, but whoever reads this pass should know now what it is worth.
  const [altered, agreed] = [await attempt(() => alteredChecks(session, change)), agreedIn(change.record)];
  for (const one of altered.ok ? altered.value : [])
    if (names.includes(one.check) && !agreed.includes(one.key)) pushAll(found, asWarnings([checkAltered(one)]));
  const outside = await attempt(() => widenedSince(session, widened));
  const changed = [
    ...((await (await readSource(session, change))?.changedSince(source)) ?? []),
    ...(outside.ok ? outside.value : []),
  ];
  if (changed.length > 0) {
    const fix = 'Run the checks again. If a check writes these files on every run, have git ignore them.';
    found.push(
      error('evidence-stale', `The source changed while the checks ran: ${someOf(changed)}.`, {
        file: changed[0],
        fix,
      }),
    );
  }
  return found;
}
