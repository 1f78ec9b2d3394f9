// Decides whose approvals count.

import { fold } from '../../base/suggest.ts';
import { quoteAll } from '../../base/text.ts';
import type { Schema } from '../../schema/rules/definition.ts';

export type ApprovalRule = NonNullable<Schema['approvals']>[string];

/** The approval with which a person agrees to what no guard of the schema asks about. */
export const EXCEPTIONS = 'exceptions';

export function ruleOf({ approvals = {} }: Schema, id: string): ApprovalRule | undefined {
  if (Object.hasOwn(approvals, id)) return approvals[id];
  if (id !== EXCEPTIONS) return undefined;
  // A schema that trusts no report of an approval trusts none of this one.
  const agentReport = Object.values(approvals).every((rule) => rule.agentReport !== false);
  return { question: 'Do you agree to this?', agentReport };
}

/** Whether it matters who gives it. One approval can be named by another's `notBy`. */
export function needsName(schema: Schema, id: string): boolean {
  const { people, count = 1, notBy = [] } = ruleOf(schema, id) ?? {};
  const isApart = Object.values(schema.approvals ?? {}).some((other) => other.notBy?.includes(id));
  return people !== undefined || count > 1 || notBy.length > 0 || isApart;
}

/** These stand in a record where nobody was named. */
const NOBODY = ['', 'host', 'user', 'agent'];

export const isSamePerson = (a: string, b: string): boolean => fold(a) === fold(b);

/** Why this person's yes does not count. `giversOf` gives the people behind another approval. */
export function objectionTo(
  by: string,
  schema: Schema,
  id: string,
  giversOf: (approval: string) => readonly string[],
): string | undefined {
  const { people, notBy = [] } = ruleOf(schema, id) ?? {};
  if (needsName(schema, id) && NOBODY.includes(fold(by))) return `"${id}" needs the name of the person who gives it.`;
  if (people && !people.some((one) => isSamePerson(one, by))) return `Only ${quoteAll(people)} may give "${id}".`;
  const other = notBy.find((approval) => giversOf(approval).some((one) => isSamePerson(one, by)));
  return other && `"${by}" gave "${other}", so someone else must give "${id}".`;
}
