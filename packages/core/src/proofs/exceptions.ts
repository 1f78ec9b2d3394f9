// Finds what a person's yes agrees to beside its own question.

import { attempt } from '../base/result.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { givings } from '../changes/rules/record.ts';
import { facts as policyFacts } from '../policy/methods.ts';
import type { Session } from '../store/session.ts';
import { Unknown } from '../workflow/rules/facts.ts';
import { alteredChecks } from './altered-checks.ts';
import { reportFacts } from './reports.ts';
import { EXCEPTIONS, ruleOf } from './rules/people.ts';

/** An approval of the source also agrees to how that source is checked. */
export async function keysAgreedWith(session: Session, change: ChangeWithState, approval: string): Promise<string[]> {
  if (approval !== EXCEPTIONS && !ruleOf(change.schema, approval)?.source) return [];
  const altered = await attempt(() => alteredChecks(session, change));
  const keys = altered.ok ? altered.value.map(({ key }) => key) : [];
  if (approval !== EXCEPTIONS) return keys;
  const source = await policyFacts.source(session, change);
  const reports = Object.values(await reportFacts(session, change));
  return [
    ...keys,
    ...(source instanceof Unknown || typeof source.strayKey !== 'string' ? [] : [source.strayKey]),
    ...reports.flatMap((one) => (one instanceof Unknown ? [] : (one.overturns ?? []))),
  ];
}

export const agreedKeys = async (_: Session, { record }: ChangeWithState): Promise<string[]> =>
  Object.values(record?.approvals ?? {})
    .flatMap(givings)
    .flatMap(({ agreed = [] }) => agreed);
