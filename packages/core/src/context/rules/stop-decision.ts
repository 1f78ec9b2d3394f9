// Decides whether a checking agent may stop.

import { fenced } from '../../markdown/prose.ts';
import { type CommandOutcome, failureOf, shownOutput } from '../../ports/runner.ts';

/** Whether an agent may stop. `unverified` lets it stop, and is not a pass. */
export interface StopDecision {
  decision: 'allow' | 'block' | 'unverified';
  /** For the agent when it is blocked, else for the user. */
  reason: string;
  /** Failures in a row, this one included. */
  failures: number;
}

/** What the stop check knows. */
export interface StopFacts {
  /** The checks that ran. `none` when the project has chosen to have none. */
  checks: readonly (CommandOutcome & { command: string })[] | 'none';
  /** Looked for only where no check ran. */
  markers: readonly string[];
  /** The agent's last message. */
  output?: string;
  outputUnknown?: boolean;
  /** Failures in a row before this one. */
  failures: number;
  /** The cap has already let this agent go. */
  isReleased?: boolean;
}

/** What is kept from one stop to the next. */
export interface StopCount {
  failures: number;
  released?: string[];
}

const MOST_STOP_FAILURES = 5;
const OUTPUT_TAIL = 2000;

/** `Type check` gives `TYPE_CHECK_FINISH`. */
export const markersOf = (entries: readonly { reason?: string }[]): string[] => [
  ...new Set(
    entries.flatMap(({ reason }) =>
      reason
        ? `${reason
            .normalize('NFC')
            .toUpperCase()
            .replace(/[\s-]+/g, '_')}_FINISH`
        : [],
    ),
  ),
];

/** A marker inside a longer one does not count. Emphasis around it, and escaped underscores, do no harm. */
function hasMarker(output: string, marker: string): boolean {
  for (let at = output.indexOf(marker); at !== -1; at = output.indexOf(marker, at + 1)) {
    const [before, after] = [
      output.slice(Math.max(0, at - 2), at),
      output.slice(at + marker.length, at + marker.length + 2),
    ];
    if (!/[A-Z\d]_?$/.test(before) && !/^_?[A-Z\d]/.test(after)) return true;
  }
  return false;
}

function faultOf({ checks, markers, output = '' }: StopFacts): string | undefined {
  if (checks !== 'none' && checks.length > 0) {
    const failed = checks.find(failureOf);
    if (!failed) return undefined;
    return `A check ${failureOf(failed)}. Fix the cause before you stop.\n${fenced(`$ ${failed.command}\n${shownOutput(failed, OUTPUT_TAIL)}`)}`;
  }
  const said = output.normalize('NFC').replaceAll('\\_', '_');
  const missing = markers.filter((marker) => !hasMarker(said, marker));
  if (missing.length === 0) return undefined;
  return `Finish each of these checks, then put its marker in your last message:\n${fenced(missing.join('\n'))}`;
}

/** The stop check. The work is looked at first, so the cap never stands in for a check. */
export function decideStop(facts: StopFacts): StopDecision {
  const hasRun = facts.checks !== 'none' && facts.checks.length > 0;
  if (!hasRun && facts.markers.length > 0 && facts.outputUnknown) {
    const reason = "The work is not verified: this client does not pass on the agent's last message, with its markers.";
    return { decision: 'unverified', reason, failures: 0 };
  }
  const fault = faultOf(facts);
  if (fault !== undefined) {
    const failures = facts.isReleased ? MOST_STOP_FAILURES : facts.failures + 1;
    return failures < MOST_STOP_FAILURES
      ? { decision: 'block', reason: fault, failures }
      : {
          decision: 'unverified',
          reason: `The work is not verified: the stop check failed ${failures} times in a row. ${fault}`,
          failures,
        };
  }
  const allow = (reason: string): StopDecision => ({ decision: 'allow', reason, failures: 0 });
  if (hasRun) return allow('Every check passed.');
  if (facts.markers.length > 0) return allow('Every completion marker is present.');
  if (facts.checks === 'none') return allow('The project has chosen to have no checks.');
  const reason =
    'The work is not verified: the project names no "checks" in its config.yaml, and the role has no markers.';
  return { decision: 'unverified', reason, failures: 0 };
}

/**
 * The count to keep, if any. A client may ask twice about one stop, and holds the agent while either answer is a
 * block. So an agent that was let go is remembered, or the second answer would start its count again.
 */
export function countAfter(before: StopCount, { decision, failures }: StopDecision, agent?: string): StopCount | null {
  const { released = [] } = before;
  if (agent !== undefined && failures >= MOST_STOP_FAILURES) {
    return released.includes(agent) ? before : { failures: 0, released: [...released, agent] };
  }
  const count = { failures: decision === 'block' ? failures : 0, ...(released.length > 0 && { released }) };
  return count.failures > 0 || count.released ? count : null;
}
