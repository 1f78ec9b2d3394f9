// Tells why a committed state file disagrees with its log: git has moved one without the other.

import { isRecord } from '../../base/json.ts';
import type { Diagnostic } from '../../base/result.ts';
import { quoteAll } from '../../base/text.ts';
import type { Schema } from '../../schema/rules/definition.ts';
import type { LogEntry } from '../../store/rules/log-entries.ts';
import type { State } from './state.ts';
import { guardedDifferences } from './stored-state.ts';

export interface OutOfStep {
  schema: Schema;
  /** What the state file says. It is as the last commit has it. */
  found: State;
  recorded: State;
  entries: readonly LogEntry[];
  isLogCommitted: boolean;
  /** The folder that holds all logs. */
  logs: string;
}

function wasOnceRecorded({ schema, found, entries }: OutOfStep): boolean {
  const state: State = {};
  return entries.some(({ data: { set, unset } }) => {
    for (const [key, value] of Object.entries(isRecord(set) ? set : {}))
      if (key.startsWith('field:')) state[key.slice('field:'.length)] = value as State[string];
    for (const name of Object.keys(state))
      if (Array.isArray(unset) && unset.includes(`field:${name}`)) state[name] = null;
    return guardedDifferences(schema, state, found).length === 0;
  });
}

/** Only the words of the refusal change, since a forged file can be committed too. */
export function outOfStep(facts: OutOfStep): Pick<Diagnostic, 'message' | 'fix'> | undefined {
  const names = quoteAll(guardedDifferences(facts.schema, facts.recorded, facts.found));
  if (!names) return undefined;
  const addLogs = `whoever made that commit runs "git add ${facts.logs}" and commits`;
  if (!wasOnceRecorded(facts))
    return {
      message: `The committed state file has values for ${names} that the change's log never had. "git commit -a" leaves new log files out.`,
      fix: `If the log was left out, ${addLogs}. If the file was edited, call repairState, which takes it back to the log, or the host can pass "adopt" to keep it.`,
    };
  const orAdd = facts.isLogCommitted ? ` If a commit left newer log files out, ${addLogs}.` : '';
  return {
    message: `The state file is behind the change's log in ${names}. "git stash" and "git restore" take it back, and leave new log files.`,
    fix: `If it was stashed, run "git stash pop".${orAdd} Otherwise call repairState, which brings the file up to the log.`,
  };
}
