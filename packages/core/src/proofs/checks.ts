// Finds a change's checks, and whether each last run still counts.

import type { ChangeWithState } from '../changes/load-state.ts';
import { fieldsOf } from '../changes/rules/state.ts';
import { requireSource } from '../changes/work/source.ts';
import { widenedSince } from '../changes/work/widened.ts';
import { configOf } from '../config/read-config.ts';
import type { Session } from '../store/session.ts';
import type { GuardFacts } from '../workflow/rules/facts.ts';
import { commandsIn } from './rules/command-parts.ts';
import type { CheckFact } from './rules/guards.ts';
import { ignoredEdits } from './stored/watched-files.ts';

/** The project's checks, with those that a change's command fields replace or add. */
export async function checksOf(
  session: Session,
  change?: ChangeWithState,
): Promise<{ name: string; command: string }[] | 'none' | null> {
  const { checks } = await configOf(session);
  const commands = commandsIn(checks);
  for (const [name, { command }] of Object.entries(change ? fieldsOf(change.schema) : {}))
    if (command && change?.state[name]) commands.set(command, String(change.state[name]));
  if (commands.size === 0) return checks === 'none' ? checks : null;
  return Array.from(commands, ([name, command]) => ({ name, command }));
}

/** The same, for a caller to whom it does not matter why there are none. */
export async function checksToRun(
  session: Session,
  change?: ChangeWithState,
): Promise<{ name: string; command: string }[]> {
  const checks = await checksOf(session, change);
  return Array.isArray(checks) ? checks : [];
}

export async function checkFacts(session: Session, change: ChangeWithState): Promise<GuardFacts['checks']> {
  const checks = await checksOf(session, change);
  if (!Array.isArray(checks)) return checks;
  const source = await requireSource(session, change);
  const facts: CheckFact[] = [];
  for (const { name, command } of checks) {
    const runs: { exitCode: number | null; changed: string[] | null }[] = [];
    for (const run of change.record?.evidence ?? [])
      if (run.name === name && run.command === command) {
        const changed = await source.changedSince(run.source);
        const hidden = changed?.length === 0 ? await ignoredEdits(session, change.folder, run) : undefined;
        const [own, widened] = [hidden ?? changed, await widenedSince(session, run.widened)];
        runs.push({ exitCode: run.exitCode, changed: own && [...own, ...widened] });
      }
    // Merged branches have a run each. One that failed on this very source outweighs one that passed.
    const current = runs.filter(({ changed }) => changed?.length === 0);
    const outcome = current.every(({ exitCode }) => exitCode === 0) ? 'fresh' : 'failed';
    const status = runs.length === 0 ? 'missing' : current.length === 0 ? 'stale' : outcome;
    facts.push({ name, command, status, changed: (current[0] ?? runs[0])?.changed ?? [] });
  }
  return facts;
}
