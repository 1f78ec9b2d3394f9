// Orders what a gate lacks, and joins what one step can settle.

import { defined } from '../../base/result.ts';
import { quoteAll } from '../../base/text.ts';
import { needsName, ruleOf } from '../../proofs/rules/people.ts';
import type { Schema } from '../../schema/rules/definition.ts';
import type { FieldToSet, Need, Unmet } from './guard.ts';

/** The guards' own order stands, but for steps that would be done in vain before a later one. */
export function inWorkingOrder(schema: Schema, all: readonly Unmet[]): Unmet[] {
  // What an outdated report holds against the work may have been mended, and a current one is worded for the mender.
  const settled = new Set(
    all.flatMap(({ code, file = [] }) => (['report-outdated', 'findings-open'].includes(code) ? file : [])),
  );
  const unmet = all.filter(({ code, file = '' }) => code !== 'artifact-blocks' || !settled.has(file));
  const [plan] = unmet.flatMap(({ need }) => (need?.kind === 'review' && need.stage === 'tasks' ? need.plan : []));
  const ofKind = (kind: Need['kind']): Unmet[] => unmet.filter(({ need }) => need?.kind === kind);
  const ordered = unmet.flatMap((one): Unmet[] => {
    const { need } = one;
    if (need?.kind === 'task') return [plan === undefined ? one : { ...one, need: { ...need, plan } }];
    if (need?.kind === 'check' || need?.kind === 'qa') return [...ofKind('mend'), one];
    const isJudging =
      (need?.kind === 'review' && need.stage !== 'tasks') ||
      (need?.kind === 'artifact' && schema.artifacts.some(({ id, after }) => after && id === need.artifact));
    // Any mending spoils a review that came before it, and the checks may show what has to be mended.
    if (isJudging) return [...ofKind('mend'), ...ofKind('check'), ...ofKind('test'), one];
    // So does a new test, and it would lapse an approval of the source too.
    const isLastWord = need?.kind === 'approval' && ruleOf(schema, need.approval)?.source;
    return isLastWord ? [...unmet.filter(({ mayAddSource }) => mayAddSource), one] : [one];
  });
  return [...new Set(ordered)];
}

/** The first of them, with all that is settled along with it. `elsewhere` is what the other ways lack. */
export const firstNeed = (schema: Schema, unmet: readonly Unmet[], elsewhere: readonly Unmet[]): Unmet =>
  withOtherFields(schema, withEveryChoice(asOneQuestion(schema, unmet), elsewhere), unmet);

/** A person answers all that a gate has for them at once, unless it matters who answers what. What has lapsed leads. */
function asOneQuestion(schema: Schema, unmet: readonly Unmet[]): Unmet {
  const first = unmet[0] as Unmet;
  const kindOf = ({ need }: Unmet): string | undefined =>
    need?.kind === 'approval' && !needsName(schema, need.approval)
      ? String(ruleOf(schema, need.approval)?.agentReport !== false)
      : undefined;
  const asked = unmet.filter((one) => kindOf(one) !== undefined && kindOf(one) === kindOf(first));
  if (asked.length < 2) return first;
  const ordered = asked.toSorted((a, b) => Number(b.code === 'approval-stale') - Number(a.code === 'approval-stale'));
  const needs = ordered.flatMap(({ need }) => (need?.kind === 'approval' ? need : []));
  const [approval = '', ...also] = new Set(needs.map((need) => need.approval));
  const question = needs.map((need) => need.question.trim()).join('\n\n');
  const fix = `Put the question to the user. Then record the approval "${approval}".`;
  const message = ordered.map((one) => one.message).join(' ');
  return {
    ...first,
    message,
    fix,
    need: defined<Need>({ kind: 'approval', approval, question, also: also.length > 0 ? also : undefined }),
  };
}

/** Asking only for the value that the first event wants would make that choice for the agent. */
function withEveryChoice(first: Unmet, all: readonly Unmet[]): Unmet {
  const { need } = first;
  if (need?.kind !== 'set' || !need.values) return first;
  const offered = all.flatMap((other) =>
    other.need?.kind === 'set' && other.need.field === need.field ? (other.need.values ?? []) : [],
  );
  const values = [...new Set([...need.values, ...offered])];
  if (values.length === need.values.length) return first;
  const message = `"${need.field}" decides the way on.`;
  return { ...first, need: { ...need, values }, message, fix: `It must be one of ${quoteAll(values.map(String))}.` };
}

function withOtherFields({ state }: Schema, first: Unmet, unmet: readonly Unmet[]): Unmet {
  if (first.need?.kind !== 'set') return first;
  const fields = new Map<string, FieldToSet>();
  for (const { need } of [first, ...unmet.slice(1)]) {
    if (need?.kind !== 'set') break;
    const { field, values } = need;
    if (!fields.has(field))
      fields.set(field, defined({ field, values, description: state?.fields?.[field]?.description }));
  }
  const [own, ...also] = fields.values();
  return { ...first, need: { kind: 'set', ...(own as FieldToSet), ...(also.length > 0 && { also }) } };
}
