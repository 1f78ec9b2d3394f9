// Runs the checks for an agent that wants to stop, and counts its failures.

import * as z from 'zod/mini';
import { callPort, SpecrailError } from '../base/error.ts';
import { type Result, result } from '../base/result.ts';
import { logAlways, writeChange } from '../changes/change-log.ts';
import { localFolderOf } from '../changes/rules/uid.ts';
import { moveOldFiles } from '../changes/stored/logs.ts';
import { configOf } from '../config/read-config.ts';
import { requireRole } from '../policy/roles.ts';
import { type CommandOutcome, failureOf } from '../ports/runner.ts';
import { checksOf } from '../proofs/checks.ts';
import type { SchemaIds } from '../schema/rules/ids.ts';
import type { Environment } from '../store/environment.ts';
import { leniently, read } from '../store/session.ts';
import { changeInHand, markersFor } from './role-context.ts';
import { CHECKING_ROLE } from './rules/standing-roles.ts';
import { countAfter, decideStop, type StopCount, type StopDecision } from './rules/stop-decision.ts';

/** Who is stopping, and what they said. */
export interface StopOptions<Ids extends SchemaIds = SchemaIds> {
  /** Only the role `check`, or an agent with no role, is held. */
  role?: Ids['roles'];
  /** The agent's last message. */
  output?: string;
  /** The host cannot see that message. Markers then give `unverified`, since no answer could satisfy them. */
  outputUnknown?: boolean;
  /** An id of this run of the agent. Once the cap has let it go, it is not held again. */
  agent?: string;
  /** Default: the selected change, else the only one, else the one that governs writes. */
  change?: string;
}

const counterShape = z.object({
  version: z.literal(1),
  failures: z.number(),
  at: z.string(),
  /** The agents that the cap has let go. */
  released: z.optional(z.array(z.string())),
});
const FORGET_AFTER_MS = 30 * 60_000;
// Shorter than other commands get, since a client's hook waits for these.
const CHECK_TIMEOUT_MS = 120_000;

/** Takes the environment and not a session, since the checks run between a read and a write, outside the lock. */
export async function stopCheck(
  env: Environment,
  { role = CHECKING_ROLE, output, outputUnknown, agent, change: id }: StopOptions = {},
): Promise<Result<StopDecision>> {
  if (role !== CHECKING_ROLE)
    return read(env, async (session) => {
      await requireRole(session, role, []);
      return { decision: 'allow', reason: `The role "${role}" has no stop check.`, failures: 0 };
    });
  const start = await read(env, async (session) => {
    const change = await changeInHand(session, role, id);
    const timeoutMs = (await configOf(session)).checkTimeoutMs ?? CHECK_TIMEOUT_MS;
    return (
      change && {
        id: change.id,
        timeoutMs,
        checks: await checksOf(session, change),
        markers: await markersFor(session, change),
      }
    );
  });
  if (!start.ok) return start;
  if (!start.value)
    return result({ decision: 'unverified', reason: 'Nothing was checked, since no change is selected.', failures: 0 });
  const { id: changeId, timeoutMs, checks, markers } = start.value;
  const runs: (CommandOutcome & { command: string })[] = [];
  for (const { command } of Array.isArray(checks) ? checks : []) {
    const { run } = env;
    if (!run) throw new SpecrailError('misuse', 'The stop check needs the "run" option.');
    const outcome = await callPort(() => run(command, { timeoutMs }));
    runs.push({ command, ...outcome });
    if (failureOf(outcome)) break;
  }
  return writeChange(env, { id: changeId }, async (session, change) => {
    await moveOldFiles(session, change.folder);
    const file = `${localFolderOf(change.folder)}/stop.json`;
    const now = env.clock.now();
    const last = await leniently(session, () =>
      session.readStored(counterShape, file, 'Nothing: the count starts again.'),
    );
    const count: StopCount = last && now.getTime() - Date.parse(last.at) < FORGET_AFTER_MS ? last : { failures: 0 };
    const verdict = decideStop({
      checks: checks === 'none' ? checks : runs,
      markers,
      output,
      outputUnknown,
      failures: count.failures,
      isReleased: agent !== undefined && count.released?.includes(agent),
    });
    const next = countAfter(count, verdict, agent);
    await session.writeStored(file, next && { version: 1, ...next, at: now.toISOString() });
    // The first line holds no command output, which may not be fit to commit.
    const event = verdict.decision === 'block' ? 'stop-blocked' : (`stop-${verdict.decision}` as const);
    await logAlways(session, change, { event, detail: verdict.reason.split('\n', 1).join('') });
    return verdict;
  });
}
