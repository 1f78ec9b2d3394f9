// Records approvals, and finds what has changed since each.

import { isGlob } from '../base/glob-forms.ts';
import { error } from '../base/report.ts';
import { asWarnings, attempt, pushAll, refuse } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { quoteAll } from '../base/text.ts';
import { logEvent } from '../changes/change-log.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { readStatus } from '../changes/read-status.ts';
import { isSettled } from '../changes/rules/artifact-status.ts';
import { type Approval, givings } from '../changes/rules/record.ts';
import { fieldsOf } from '../changes/rules/state.ts';
import { recordOf } from '../changes/save-state.ts';
import { expandPath, IN_CHANGE, namesField, scopeOf } from '../schema/rules/path-patterns.ts';
import { forbids, tidyGlob } from '../schema/rules/path-tests.ts';
import { filesMatching } from '../store/file-search.ts';
import type { Session } from '../store/session.ts';
import { orUnknown, type Unknown } from '../workflow/rules/facts.ts';
import { approvalsBehind } from '../workflow/rules/gate.ts';
import { schemaEdit } from './altered-gates.ts';
import { diffSince, draftApprovedTexts } from './approved-texts.ts';
import { addedToLists, bind, changedSince, type Documents, readDocuments } from './binding.ts';
import { exceptionsIn } from './exceptions.ts';
import type { ApprovalFact } from './rules/approval-guards.ts';
import { EXCEPTIONS, isSamePerson, needsName, objectionTo, ruleOf } from './rules/people.ts';

/** A pattern that names a folder covers all that is in it. */
async function pathsUnder(session: Session, change: ChangeWithState, pattern: string): Promise<string[]> {
  const expanded = expandPath(tidyGlob(pattern), scopeOf(change)) ?? '';
  if (namesField(pattern)) return [expanded];
  if (expanded && !isGlob(pattern) && (await session.files.kind(expanded)) === 'directory')
    return filesMatching(session, expanded, '**');
  const folder = pattern.startsWith(IN_CHANGE) ? change.folder : expanded.slice(0, Math.max(0, expanded.indexOf('/')));
  return folder ? filesMatching(session, folder, expanded.slice(folder.length + 1)) : [expanded];
}

async function coveredBy(session: Session, change: ChangeWithState, approval: string): Promise<Documents> {
  const paths: string[] = [];
  for (const pattern of ruleOf(change.schema, approval)?.covers ?? [])
    pushAll(paths, await pathsUnder(session, change, pattern));
  return readDocuments(session, change, paths);
}

const givenAs = ({ record }: ChangeWithState, id: string): Approval[] =>
  record && Object.hasOwn(record.approvals, id) ? givings(record.approvals[id] as Approval) : [];

/**
 * What a yes would be bound to. A first yes to files that are not there would be a yes to nothing, unless the change
 * can do without them. A later one agrees to their deletion.
 */
export async function documentsToApprove(session: Session, change: ChangeWithState, id: string): Promise<Documents> {
  const documents = await coveredBy(session, change, id);
  const { covers = [], source } = ruleOf(change.schema, id) ?? {};
  if (givenAs(change, id).length > 0) return documents;
  const empty: string[] = [];
  for (const pattern of covers)
    if (!(await pathsUnder(session, change, pattern)).some((path) => documents.has(path))) empty.push(pattern);
  const unneeded = empty.length > 0 ? (await readStatus(session, change)).artifacts.filter(isSettled) : [];
  const mayBeAbsent = (pattern: string): boolean =>
    fieldsOf(change.schema)[pattern.slice(1)]?.optional === true ||
    unneeded.some(({ generates, files }) => files.length === 0 && forbids([pattern], generates, scopeOf(change)));
  const lacking = empty.filter((pattern) => !mayBeAbsent(pattern));
  if (lacking.length === 0) return documents;
  const fix = 'Write them first. In the schema, a path starts at the project root, or with "$change/".';
  const first = lacking[0] as string;
  const file = (!isGlob(first) && expandPath(tidyGlob(first), scopeOf(change))) || change.folder;
  const found = error('approval-empty', `"${id}" covers ${quoteAll(lacking)}, and no such file exists.`, { file, fix });
  // Beside other files, it may be a slip in the schema that leaves a document unbound.
  session.note(source || documents.size > 0 ? asWarnings([found]) : [found]);
  return documents;
}

/** An approval whose content cannot be read is unknown, and leaves the others known. */
export async function approvalFacts(
  session: Session,
  change: ChangeWithState,
): Promise<Record<string, ApprovalFact | Unknown>> {
  const facts: Record<string, ApprovalFact | Unknown> = {};
  for (const id of Object.keys(change.record?.approvals ?? {}))
    facts[id] = orUnknown(await attempt(() => approvalFact(session, change, id)));
  return facts;
}

/** It speaks of a giving that still holds, if there is one. */
async function approvalFact(session: Session, change: ChangeWithState, id: string): Promise<ApprovalFact> {
  const documents = await coveredBy(session, change, id);
  const judged = [];
  for (const binding of givenAs(change, id))
    judged.push({ approval: id, binding, changed: await changedSince(session, change, binding, documents) });
  const holding = judged.filter(({ changed }) => changed.length === 0);
  const shown = holding[0] ?? (judged[0] as (typeof judged)[number]);
  const { by, via, at } = shown.binding;
  const fact: ApprovalFact = { by, via, at, changed: shown.changed };
  if (needsName(change.schema, id)) fact.holders = holding.map(({ binding }) => ({ by: binding.by, via: binding.via }));
  if (holding.length === 0) fact.diff = await diffSince(session, change, shown, documents);
  const added = addedToLists(session, change, shown.binding, documents);
  return added.length > 0 ? { ...fact, addedTasks: added } : fact;
}

/** Who gives an approval. */
export interface Approver {
  /** A name for the record. */
  by: string;
  /** `user` is a person's own answer, and `agent` an agent's report of one. Default `host`, unless `by` is `agent`. */
  via?: Approval['via'];
  /**
   * The other approvals that the same yes gives, as a step of `next` lists them. By default, an approval that has
   * lapsed is renewed together with all others that have.
   */
  also?: readonly string[];
}

/** The approvals that one yes gives. */
export async function approvalsInOne(session: Session, change: ChangeWithState, id: string, also?: readonly string[]) {
  if (also) return [...new Set([id, ...also])];
  const { schema, state } = change;
  const behind = approvalsBehind(schema, state).filter((one) => givenAs(change, one).length > 0);
  const lapsed: string[] = [];
  for (const one of behind.length > 1 && behind.includes(id) ? behind : []) {
    const isPlain = !needsName(schema, one) && ruleOf(schema, one)?.agentReport !== false;
    if (isPlain && (await approvalFact(session, change, one)).changed.length > 0) lapsed.push(one);
  }
  return lapsed.includes(id) ? [...new Set([id, ...lapsed])] : [id];
}

/** The change with one more approval in its record, not yet saved. */
export async function withApproval(
  session: Session,
  change: ChangeWithState,
  id: string,
  { by, via = by === 'agent' ? 'agent' : 'host' }: Approver,
): Promise<ChangeWithState> {
  const { schema } = change;
  const rule = ruleOf(schema, id);
  if (!rule) {
    const fix = suggest(id, [...Object.keys(schema.approvals ?? {}), EXCEPTIONS]);
    refuse(error('approval-unknown', `There is no approval "${id}".`, { fix }));
  }
  // An edit of the schema must not decide who may agree to that edit.
  const before = via === 'agent' && id === EXCEPTIONS ? (await schemaEdit(session, change))?.before : undefined;
  if (via === 'agent' && [rule, before && ruleOf(before, id)].some((one) => one?.agentReport === false)) {
    refuse(
      error('approval-missing', `"${id}" needs the user's own answer, not an agent's report of it.`, {
        fix: 'Ask the user to approve it through the host.',
      }),
    );
  }
  const objection = objectionTo(by, schema, id, (other) => givenAs(change, other).map((one) => one.by));
  if (objection) {
    const fix = 'Ask someone who may give it to approve it through the host, which records their name.';
    refuse(error('approver-not-allowed', objection, { fix }));
  }
  const record = await recordOf(session, change);
  const documents = await documentsToApprove(session, change, id);
  const earlier = givenAs(change, id);
  const keys = (await exceptionsIn(session, change, id)).flatMap((one) => one.keys);
  const agreed = [...new Set([...earlier.flatMap((one) => one.agreed ?? []), ...keys])];
  const others = (rule.count ?? 1) > 1 ? earlier.filter((one) => !isSamePerson(one.by, by)) : [];
  const approval: Approval = {
    ...{ by, via, at: session.env.clock.now().toISOString() },
    ...(await bind(session, change, documents, rule.source)),
    ...(rule.fixedTasks && { units: undefined }),
    ...(agreed.length > 0 && { agreed }),
    ...(others.length > 0 && { parallel: others }),
  };
  await draftApprovedTexts(session, change, id, documents);
  await logEvent(session, change, {
    event: 'approval',
    detail: `${id} approved by ${by}`,
    data: { approval: id, by, via },
  });
  return { ...change, record: { ...record, approvals: { ...record.approvals, [id]: approval } } };
}
