// Records approvals, and finds what has changed since each.

import { error } from '../base/report.ts';
import { attempt, refuse } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { quoteAll } from '../base/text.ts';
import { logEvent } from '../changes/change-log.ts';
import { fileHash } from '../changes/guarded-files.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { readStatus } from '../changes/read-status.ts';
import { isSettled } from '../changes/rules/artifact-status.ts';
import { type Approval, givings } from '../changes/rules/record.ts';
import { fieldsOf } from '../changes/rules/state.ts';
import { recordOf } from '../changes/save-state.ts';
import { requireSource } from '../changes/source.ts';
import { expandPath, matchesAny, scopeOf } from '../schema/rules/path-patterns.ts';
import { filesMatching } from '../store/file-search.ts';
import type { Session } from '../store/session.ts';
import { orUnknown, type Unknown } from '../workflow/rules/facts.ts';
import type { ApprovalFact } from './rules/guards.ts';

/** The files that an approval covers, each with its hash. */
async function coveredFiles(
  session: Session,
  change: ChangeWithState,
  approval: string,
): Promise<Record<string, string>> {
  const hashes: Record<string, string> = {};
  for (const pattern of change.schema.approvals?.[approval]?.covers ?? []) {
    const expanded = expandPath(pattern, scopeOf(change)) ?? '';
    const folder = pattern.startsWith('$change/')
      ? change.folder
      : expanded.slice(0, Math.max(0, expanded.indexOf('/')));
    const isField = /^\$\w+$/.test(pattern);
    for (const path of isField || !folder
      ? [expanded]
      : await filesMatching(session, folder, expanded.slice(folder.length + 1))) {
      const hash = await fileHash(session, path);
      if (hash) hashes[path] = hash;
    }
  }
  return hashes;
}

/** What a yes would be bound to. A yes to files that are not there would be a yes to nothing, unless the change can do without them. */
export async function filesToApprove(
  session: Session,
  change: ChangeWithState,
  id: string,
): Promise<Record<string, string>> {
  const files = await coveredFiles(session, change, id);
  const { covers = [], source } = change.schema.approvals?.[id] ?? {};
  if (source || Object.keys(files).length > 0) return files;
  const unneeded = (await readStatus(session, change)).artifacts.filter(isSettled);
  const mayBeAbsent = (pattern: string): boolean =>
    fieldsOf(change.schema)[pattern.slice(1)]?.optional === true ||
    unneeded.some(({ generates, files }) => files.length === 0 && matchesAny([pattern], generates, scopeOf(change)));
  if (covers.every(mayBeAbsent)) return files;
  const fix = 'Write them first. In the schema, a path starts at the project root, or with "$change/".';
  return refuse(error('approval-empty', `"${id}" covers ${quoteAll(covers)}, and no such file exists.`, { fix }));
}

/** An approval whose content cannot be read is unknown, and leaves the others known. */
export async function approvalFacts(
  session: Session,
  change: ChangeWithState,
): Promise<Record<string, ApprovalFact | Unknown>> {
  const facts: Record<string, ApprovalFact | Unknown> = {};
  for (const [id, approval] of Object.entries(change.record?.approvals ?? {}))
    facts[id] = orUnknown(await attempt(() => bestFact(session, change, id, approval)));
  return facts;
}

/** Of the approvals that merged branches gave, one that still holds. */
async function bestFact(session: Session, change: ChangeWithState, id: string, given: Approval): Promise<ApprovalFact> {
  const facts: ApprovalFact[] = [];
  for (const approval of givings(given)) facts.push(await approvalFact(session, change, id, approval));
  return facts.find(({ changed }) => changed.length === 0) ?? (facts[0] as ApprovalFact);
}

async function approvalFact(
  session: Session,
  change: ChangeWithState,
  id: string,
  approval: Approval,
): Promise<ApprovalFact> {
  const { files, source: mark, by, via, at } = approval;
  const now = await coveredFiles(session, change, id);
  const documents = Object.keys({ ...files, ...now }).filter((path) => files[path] !== now[path]);
  const source = mark ? await (await requireSource(session, change)).changedSince(mark) : [];
  // The digests differ, so it is known that something has changed.
  return { by, via, at, changed: [...documents, ...(source ?? ['(this checkout lacks the files to compare with)'])] };
}

/** Who gives an approval. */
export interface Approver {
  /** A name for the record. */
  by: string;
  /** `user` is a person's own answer, and `agent` an agent's report of one. Default `host`, unless `by` is `agent`. */
  via?: Approval['via'];
}

/** The change with one more approval in its record, not yet saved. */
export async function withApproval(
  session: Session,
  change: ChangeWithState,
  id: string,
  { by, via = by === 'agent' ? 'agent' : 'host' }: Approver,
): Promise<ChangeWithState> {
  const known = change.schema.approvals ?? {};
  const wanted = Object.hasOwn(known, id) ? known[id] : undefined;
  if (!wanted)
    refuse(error('approval-unknown', `There is no approval "${id}".`, { fix: suggest(id, Object.keys(known)) }));
  if (via === 'agent' && wanted.agentReport === false) {
    refuse(
      error('approval-missing', `"${id}" needs the user's own answer, not an agent's report of it.`, {
        fix: 'Ask the user to approve it through the host.',
      }),
    );
  }
  const record = await recordOf(session, change);
  const files = await filesToApprove(session, change, id);
  const source = wanted.source ? await (await requireSource(session, change)).mark() : undefined;
  const approval: Approval = { by, via, at: session.env.clock.now().toISOString(), files, source };
  await logEvent(session, change, {
    event: 'approval',
    detail: `${id} approved by ${by}`,
    data: { approval: id, by, via },
  });
  return { ...change, record: { ...record, approvals: { ...record.approvals, [id]: approval } } };
}
