// Judges a committed state file that disagrees with its log: git may have moved one without the other.

import { warning } from '../../base/report.ts';
import { type Diagnostic, fail, type Result, result } from '../../base/result.ts';
import { quoteAll } from '../../base/text.ts';
import type { Schema } from '../../schema/rules/definition.ts';
import type { LogEntry } from '../../store/rules/log-entries.ts';
import { fieldsSetBy } from './fold-record.ts';
import type { State } from './state.ts';
import { guardedDifferences } from './stored-state.ts';

export interface OutOfStep {
  schema: Schema;
  /** What the state file says. It is as the last commit has it. */
  filed: State;
  /** What the log said in the commit that last wrote the file, and what it says now. */
  logged: State;
  recorded: State;
  entries: readonly LogEntry[];
  /** The folder that holds all logs. */
  logs: string;
}

function wasOnceRecorded({ schema, filed, entries }: OutOfStep): boolean {
  const state: State = {};
  return entries.some((entry) => {
    const { unset } = entry.data;
    for (const [name, value] of fieldsSetBy(entry)) state[name] = value as State[string];
    for (const name of Object.keys(state))
      if (Array.isArray(unset) && unset.includes(`field:${name}`)) state[name] = null;
    return guardedDifferences(schema, state, filed).length === 0;
  });
}

/** The log counts where nobody has touched the file since the two agreed. A forged file can be committed too, so it never does. */
export function outOfStep(facts: OutOfStep, edited: Diagnostic): Result<State> {
  const { schema, filed, logged, recorded } = facts;
  const names = quoteAll(guardedDifferences(schema, recorded, filed));
  if (!names) return fail([edited]);
  if (guardedDifferences(schema, logged, filed).length === 0) {
    const newer = Object.entries(recorded).filter(([name, value]) => (logged[name] ?? null) !== value);
    const message = `The state file is behind the change's log in ${names}, as after "git stash". The log counts.`;
    const fix = 'Go on. To go back to what the file says, the host can call repairState with "adopt".';
    return result({ ...filed, ...Object.fromEntries(newer) }, [
      warning('state-behind', message, { file: edited.file, fix }),
    ]);
  }
  const message = wasOnceRecorded(facts)
    ? `The committed state file has earlier values for ${names} than the change's log.`
    : `The committed state file has values for ${names} that the change's log never had.`;
  const fix = `"git commit -a" leaves new log files out: whoever made that commit runs "git add ${facts.logs}" and commits. If the file was edited, call repairState, which takes it back to the log, or the host can pass "adopt" to keep it.`;
  return fail([{ ...edited, message, fix }]);
}
