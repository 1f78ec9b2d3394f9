// Binds a report to the work that it speaks of. It is written with no call, so that is found out when it is first seen.

import { dirname } from '../base/paths.ts';
import { attempt } from '../base/result.ts';
import { type Document, readDocument } from '../changes/guarded-files.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { filesUnder, readStatus, readTasks } from '../changes/read-status.ts';
import { faultsFound, isBlocking } from '../changes/rules/content-checks.ts';
import { marksIn, type Report } from '../changes/rules/record.ts';
import { fieldPaths } from '../changes/rules/state.ts';
import { isUnderWay, recordOf, saveState } from '../changes/save-state.ts';
import { ownPaths } from '../changes/work/own-work.ts';
import { requireSource } from '../changes/work/source.ts';
import { isDue } from '../markdown/tasks.ts';
import { isProse } from '../schema/rules/path-patterns.ts';
import { headCommit } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import { orUnknown, type Unknown } from '../workflow/rules/facts.ts';
import { allowsSource } from '../workflow/rules/machine.ts';
import { bind, changedSince, type Documents, pathNow, readDocuments, taskLists } from './binding.ts';
import { reportOrder } from './report-order.ts';
import { checksOn, type ReportFact } from './rules/report-guard.ts';

const GUARD = 'report-fresh';

/** The plan that a report judged: the artifacts that come before the work, and the documents that fields name. */
async function planOf(session: Session, change: ChangeWithState): Promise<Documents> {
  const { artifacts } = await readStatus(session, change);
  const handoff = change.schema.handoff?.pathField;
  const named = fieldPaths(change.schema, change.state).flatMap(([field, path]) =>
    field !== handoff && isProse(path) ? path : [],
  );
  const reports = filesUnder(change, GUARD);
  const paths = [...artifacts.flatMap(({ after, files }) => (after ? [] : files)), ...named];
  return readDocuments(
    session,
    change,
    paths.filter((path) => !reports.includes(path)),
  );
}

/** When a file was written. For one that is gone, when its folder last lost or gained a file. */
async function timeOf(session: Session, path: string): Promise<number> {
  const info = await session.env.fs.stat(path);
  return info?.modified ?? (path === '' ? Number.POSITIVE_INFINITY : timeOf(session, dirname(path)));
}

/** Whether tasks are open, or the change has not yet come to a phase that may write source. */
async function isBeforeWork(session: Session, change: ChangeWithState): Promise<boolean> {
  const { phases } = change.schema;
  const reached = phases.slice(0, phases.findIndex(({ id }) => id === change.state.phase) + 1);
  if (phases.some(allowsSource) && !reached.some(allowsSource) && !isUnderWay(change)) return true;
  return (await readTasks(session, change)).tasks.some(isDue);
}

/** The documents of the plan whose time can speak against a report: not those that get ticks, or are as they were bound. */
async function unboundPlan(session: Session, change: ChangeWithState): Promise<string[]> {
  const { approvals = {}, reports = {} } = change.record ?? {};
  const bound = [...Object.values(approvals), ...Object.values(reports)].flatMap(({ files }) => Object.values(files));
  const lists = await taskLists(session, change);
  const plan = [...(await planOf(session, change))];
  return plan.flatMap(([path, document]) => (lists.has(path) || document.isAmong(bound) ? [] : path));
}

/** The files of the work and of its plan that were, or may have been, written after a report that nothing has seen yet. */
async function writtenAfter(session: Session, change: ChangeWithState, file: string, document: Document) {
  const source = await requireSource(session, change);
  const { record } = change;
  const order = await reportOrder(session, change, file, document);
  // Nothing orders the files of one commit. Only a change that never met the library could not have had its report seen.
  if (order && !order.hasTimes) return [...new Set([...order.later, ...(record ? order.beside : [])])];
  const own = await ownPaths(session, change);
  const all = (): string[] => [...source.tree.keys()].filter(source.isSource);
  const edited = new Set(own ?? (record?.base ? await source.changedFrom(record.base) : null) ?? all());
  // An edit that was undone since is no part of the diff, and still came after the report.
  for (const mark of !own && record ? marksIn(record) : [])
    for (const path of (await source.changedSince(mark)) ?? []) edited.add(path);
  for (const path of await unboundPlan(session, change)) edited.add(path);
  const head = await headCommit(session);
  for (const path of order?.beside ?? ((head && (await source.changedFrom(head))) || [])) edited.add(path);
  const written = await timeOf(session, file);
  const later = new Set<string>();
  for (const path of edited) if ((await timeOf(session, path)) > written) later.add(path);
  // Only its time can show that a file was already so when the report was committed without it.
  for (const path of order?.later ?? [])
    if ((await timeOf(session, path)) >= Math.min(written, order?.time ?? 0)) later.add(path);
  return [...later];
}

async function reportFact(session: Session, change: ChangeWithState, file: string, document: Document) {
  const seen = change.record?.reports ?? {};
  const changedFrom = async (report: Report): Promise<string[]> =>
    changedSince(session, change, report, await planOf(session, change));
  const noted = Object.hasOwn(seen, document.hash) ? seen[document.hash] : undefined;
  if (noted ? !noted.source : await isBeforeWork(session, change)) return { changed: [], isEarly: true };
  const fact: ReportFact = {
    changed: noted ? await changedFrom(noted) : await writtenAfter(session, change, file, document),
  };
  if (isBlocking(document.text ?? '', checksOn(change, file)))
    return { ...fact, findings: faultsFound(document.text ?? '', checksOn(change, file), file) };
  const others = filesUnder(change, GUARD).filter((other) => other !== file);
  for (const report of Object.values(seen).filter(({ blocks, source }) => blocks && source))
    if (!others.includes(pathNow(session, change, report.file)) && (await changedFrom(report)).length === 0)
      fact.overturns = document.hash.slice(0, 16);
  return fact;
}

export async function reportFacts(
  session: Session,
  change: ChangeWithState,
): Promise<Record<string, ReportFact | Unknown>> {
  const facts: Record<string, ReportFact | Unknown> = {};
  for (const file of filesUnder(change, GUARD)) {
    const fact = orUnknown(
      await attempt(async () => {
        const document = await readDocument(session, change, file);
        return document && reportFact(session, change, file, document);
      }),
    );
    if (fact) facts[file] = fact;
  }
  return facts;
}

/** From here on, neither a touch of the file nor a formatter makes a report look newer than it is. */
export async function noteReports(session: Session, change: ChangeWithState): Promise<ChangeWithState> {
  const found: Record<string, Report> = {};
  for (const [file, document] of await readDocuments(session, change, filesUnder(change, GUARD))) {
    if (Object.hasOwn(change.record?.reports ?? {}, document.hash)) continue;
    const isCurrent =
      !(await isBeforeWork(session, change)) && (await writtenAfter(session, change, file, document)).length === 0;
    const binding = isCurrent ? await bind(session, change, await planOf(session, change), true) : { files: {} };
    found[document.hash] = {
      file,
      blocks: isBlocking(document.text ?? '', checksOn(change, file)) || undefined,
      ...binding,
    };
  }
  if (Object.keys(found).length === 0 || change.isForeign) return change;
  const { reports } = await recordOf(session, change);
  return saveState(session, change, change.state, { reports: { ...reports, ...found } });
}
