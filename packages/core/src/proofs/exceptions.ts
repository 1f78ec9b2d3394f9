// Finds what a person's yes agrees to beside its own question.

import { attempt } from '../base/result.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { deletedTasks } from '../changes/noted-tasks.ts';
import { agreedIn } from '../changes/rules/record.ts';
import { deletionKey, tasksDeleted } from '../changes/rules/tasks/task-guards.ts';
import { facts as policyFacts } from '../policy/methods.ts';
import { strayWrites } from '../policy/rules/guards.ts';
import type { Session } from '../store/session.ts';
import { Unknown } from '../workflow/rules/facts.ts';
import { alteredChecks, checkKeys } from './altered-checks.ts';
import { schemaEdit } from './altered-gates.ts';
import { reportFacts } from './reports.ts';
import { checkAltered, gatesAltered } from './rules/approval-guards.ts';
import { EXCEPTIONS, ruleOf } from './rules/people.ts';
import { verdictOverturned } from './rules/report-guard.ts';

/** Something that refuses a gate until a person agrees to it. */
export interface Exception {
  keys: string[];
  /** What the person must be told. Empty where there is nothing new. */
  message: string;
}

async function otherExceptions(session: Session, change: ChangeWithState): Promise<Exception[]> {
  const found: Exception[] = [];
  const source = await policyFacts.source(session, change);
  if (!(source instanceof Unknown) && typeof source.strayKey === 'string') {
    const { strayChanges: paths, strayKey } = source;
    const message = paths instanceof Unknown ? paths.why[0]?.message : paths.length > 0 && strayWrites(paths).message;
    if (message) found.push({ keys: [strayKey], message });
  }
  for (const [file, report] of Object.entries(await reportFacts(session, change)))
    if (!(report instanceof Unknown) && report.overturns)
      found.push({ keys: [report.overturns], message: verdictOverturned(file).message });
  const edit = await attempt(() => schemaEdit(session, change));
  if (edit.ok && edit.value)
    found.push({ keys: [edit.value.altered.key], message: gatesAltered(edit.value.altered).message });
  const agreed = agreedIn(change.record);
  const deleted = (await deletedTasks(session, change)).filter((task) => !agreed.includes(deletionKey(task)));
  if (deleted.length > 0) found.push({ keys: deleted.map(deletionKey), message: tasksDeleted(deleted, '').message });
  return found;
}

/** What a yes to this approval would newly agree to. An approval of the source also agrees to how that is checked. */
export async function exceptionsIn(session: Session, change: ChangeWithState, approval: string): Promise<Exception[]> {
  if (approval !== EXCEPTIONS && !ruleOf(change.schema, approval)?.source) return [];
  const altered = await attempt(() => alteredChecks(session, change));
  const found = (altered.ok ? altered.value : []).map((one) => ({
    keys: [one.key],
    message: checkAltered(one).message,
  }));
  if (approval === EXCEPTIONS) found.push(...(await otherExceptions(session, change)));
  // A clone that lacks the history can then still tell that the checks are those which the person knew.
  else if (altered.ok) found.push({ keys: await checkKeys(session, change), message: '' });
  const agreed = agreedIn(change.record);
  return found.filter(({ keys }) => keys.some((key) => !agreed.includes(key)));
}
