// Reads the status of every active change.

import { asWarnings, attempt, type Diagnostic, distinct } from '../../base/result.ts';
import { configOf } from '../../config/read-config.ts';
import { noteSecondRoot } from '../../config/second-root.ts';
import type { SchemaIds } from '../../schema/rules/ids.ts';
import type { Session } from '../../store/session.ts';
import { activeChangeIds } from '../load-change.ts';
import { loadWithState } from '../load-state.ts';
import { readStatus } from '../read-status.ts';
import type { Status } from '../rules/artifact-status.ts';
import { readSelection } from '../selection.ts';

/** Every active change at a glance. */
export interface Overview<Ids extends SchemaIds = SchemaIds> {
  changes: Status<Ids>[];
  /** Changes whose status could not be read. The diagnostics say why. */
  unreadable: string[];
  selected: string | null;
  parked: string[];
}

/** With `only`, it is of those changes. */
export async function overview(session: Session, only?: readonly string[]): Promise<Overview> {
  const ids = await activeChangeIds(session);
  if (ids.length === 0) await configOf(session);
  await noteSecondRoot(session);
  const changes: Status[] = [];
  const unreadable: string[] = [];
  const problems: Diagnostic[] = [];
  for (const id of only ?? ids) {
    const status = await attempt(async () => readStatus(session, await loadWithState(session, id)));
    if (status.ok) changes.push(status.value);
    else unreadable.push(id);
    problems.push(...status.diagnostics);
  }
  session.note(distinct(asWarnings(problems)));
  return { changes, unreadable, ...(await readSelection(session)) };
}
