// Finds which of a change's proofs no longer hold.

import { basename, isWithin } from '../base/paths.ts';
import { attempt, refuse } from '../base/result.ts';
import { readDocument } from '../changes/guarded-files.ts';
import { type ChangeWithState, loadWithState } from '../changes/load-state.ts';
import { filesUnder } from '../changes/read-status.ts';
import { type Approval, givings, type Report, type WorkflowRecord } from '../changes/rules/record.ts';
import { fieldPaths } from '../changes/rules/state.ts';
import { recordOf } from '../changes/save-state.ts';
import type { WorkMark } from '../changes/work/own-work.ts';
import { approvalFacts } from '../proofs/approvals.ts';
import { changedSince, pathNow, readDocuments } from '../proofs/binding.ts';
import { checksToRun } from '../proofs/checks.ts';
import { readQaLog } from '../qa/read-qa.ts';
import { allLoopsOf } from '../review/loop-log.ts';
import { guardsIn } from '../store/feature.ts';
import type { Session } from '../store/session.ts';
import { factsRead } from '../workflow/rules/evaluate.ts';
import { type FactName, Unknown } from '../workflow/rules/facts.ts';
import { approvalsBehind, approvalsIn } from '../workflow/rules/gate.ts';
import { endingFrom } from '../workflow/rules/machine.ts';
import type { Comparison } from './comparison.ts';
import { type LaterWork, laterWork } from './own-work.ts';
import type { Subject } from './read-changes.ts';
import type { Apportioned } from './rules/apportion.ts';
import { type ProofName, type SourceProof, withWork } from './rules/proofs.ts';

/** How a change's proofs stand. */
export interface Proofs {
  /** Those whose documents the checkout has edited. */
  documents: (ProofName & { paths: string[] })[];
  /** Those whose source it has edited. */
  source: (ProofName & LaterWork & Apportioned & { mark: WorkMark; beside?: string[] })[];
  /** What its proofs saw of the source. */
  marks: WorkMark[];
  /** The kinds of its proofs of the source, if they all saw the work of the whole checkout. */
  whole: ProofName['kind'][];
}

export const NO_PROOFS: Proofs = { documents: [], source: [], marks: [], whole: [] };

type Recorded = ChangeWithState & { record: WorkflowRecord };

function lastingApprovals({ record, schema, state }: Recorded): [string, Approval][] {
  const asked = [...approvalsBehind(schema, state), ...approvalsIn(schema, endingFrom(schema, state).guards ?? [])];
  return Object.entries(record.approvals).filter(([id]) => asked.includes(id));
}

/** A proof that the archive does not ask for may go stale, and an honest archive can follow. */
async function isAskedFor({ env }: Session, change: Recorded, fact: FactName): Promise<boolean> {
  const builtIn = await guardsIn({ ...env, guards: {} });
  const given = { ...change, change: change.id, reworks: 0 };
  return factsRead(endingFrom(change.schema, change.state).guards ?? [], given, builtIn)?.has(fact) ?? true;
}

/** The reports that pass the work in their present form. One from before a rework is due to be written anew. */
async function passingReports(session: Session, change: Recorded): Promise<[string, Report][]> {
  const { reports = {}, staleReports } = change.record;
  const found: [string, Report][] = [];
  for (const file of (await isAskedFor(session, change, 'reports')) ? filesUnder(change, 'report-fresh') : []) {
    const document = await readDocument(session, change, file);
    const report = document && Object.hasOwn(reports, document.hash) ? reports[document.hash] : undefined;
    if (report?.source && !report.blocks && !document?.isAmong(staleReports)) found.push([file, report]);
  }
  return found;
}

async function lapsedDocuments(session: Session, change: Recorded): Promise<Proofs['documents']> {
  const withoutSource = (approval: Approval): Approval => ({
    ...approval,
    source: undefined,
    parallel: approval.parallel?.map(withoutSource),
  });
  const approvals = Object.fromEntries(lastingApprovals(change).map(([id, one]) => [id, withoutSource(one)]));
  const found: Proofs['documents'] = [];
  const facts = await approvalFacts(session, { ...change, record: { ...change.record, approvals } });
  for (const [name, fact] of Object.entries(facts))
    found.push({ kind: 'approval', name, paths: fact instanceof Unknown ? refuse(fact.why) : fact.changed });
  for (const [file, { files, units }] of await passingReports(session, change)) {
    const paths = Object.keys(files).map((path) => pathNow(session, change, path));
    const changed = await changedSince(session, change, { files, units }, await readDocuments(session, change, paths));
    found.push({ kind: 'report', name: basename(file), paths: changed });
  }
  return found.filter(({ paths }) => paths.length > 0);
}

/** Less what the base has edited, and what had lapsed there already. */
async function newlyLapsed(
  comparison: Comparison,
  { status }: Subject,
  change: Recorded,
): Promise<Proofs['documents']> {
  const { session, atFork, paths: differing } = comparison;
  const lapsed = await lapsedDocuments(session, change);
  if (lapsed.length === 0) return lapsed;
  const atBase = await attempt(async () => {
    const { record, ...old } = await loadWithState(atFork(), change.id);
    // The present proofs are asked, since one that was renewed must hold.
    return record && JSON.stringify(record.approvals) === JSON.stringify(change.record.approvals)
      ? lapsedDocuments(atFork(), { ...old, record })
      : [];
  });
  const old = status === 'active' && atBase.ok ? atBase.value : [];
  const named = fieldPaths(change.schema, change.state).map(([, path]) => path);
  // A document that several changes cover goes on after one of them is archived.
  const isOwn = (path: string): boolean =>
    isWithin(change.folder, path) || (differing.includes(path) && (status === 'active' || named.includes(path)));
  return lapsed.flatMap((proof) => {
    const known = old.find(({ kind, name }) => kind === proof.kind && name === proof.name)?.paths ?? [];
    const paths = proof.paths.filter((path) => isOwn(path) && !known.includes(path));
    return paths.length > 0 ? { ...proof, paths } : [];
  });
}

/** The names of the checks that count for a change. */
export async function checksDueFor(session: Session, { status, change }: Subject): Promise<string[]> {
  const checks =
    status !== 'active' && change?.schema.archive?.checks === false ? [] : await checksToRun(session, change);
  return checks.map(({ name }) => name);
}

async function sourceProofs(session: Session, subject: Subject, change: Recorded): Promise<SourceProof[]> {
  const proofs: SourceProof[] = [];
  for (const [name, approval] of lastingApprovals(change))
    proofs.push({ kind: 'approval', name, marks: givings(approval).flatMap(({ source }) => source ?? []) });
  for (const name of await checksDueFor(session, subject)) {
    const passes = change.record.evidence.filter((run) => run.name === name && run.exitCode === 0);
    proofs.push({ kind: 'check', name, marks: passes.map(({ source }) => source) });
  }
  for (const [file, { source }] of await passingReports(session, change))
    proofs.push({ kind: 'report', name: basename(file), marks: source ? [source] : [] });
  for (const { plan, finished } of (await isAskedFor(session, change, 'taskLoops'))
    ? await allLoopsOf(session, change.folder)
    : [])
    if (finished?.digest) {
      const { head, digest, modes, work } = finished;
      proofs.push({ kind: 'review', name: basename(plan), marks: [{ commit: head, digest, modes, work }] });
    }
  const qa = (await isAskedFor(session, change, 'lastQaRun')) && (await readQaLog(session, change.folder)).record;
  if (qa)
    proofs.push({ kind: 'qa', name: String(qa.round), marks: [{ commit: null, digest: qa.source, modes: qa.modes }] });
  return proofs.filter(({ marks }) => marks.length > 0);
}

export async function readProofs(comparison: Comparison, subject: Subject): Promise<Proofs> {
  if (!subject.change || !subject.isOurs || subject.isDropped) return NO_PROOFS;
  // A QA run or a task loop has a log of its own, and can be all that a change with no phases has.
  const record = await recordOf(comparison.asOneEdit, subject.change);
  const change = { ...subject.change, record };
  const proofs = await sourceProofs(comparison.session, subject, change);
  const source: Proofs['source'] = [];
  const all: WorkMark[] = [];
  for (const { marks: given, ...proof } of proofs) {
    const marks = given.map((mark) => withWork(mark, record));
    const edits: (LaterWork | undefined)[] = [];
    for (const mark of marks) edits.push(await laterWork(comparison, change, mark));
    if (edits.every(Boolean)) source.push({ ...proof, ...(edits[0] as LaterWork), mark: marks[0] as WorkMark });
    all.push(...marks);
  }
  const whole = source.length === 0 ? proofs.map(({ kind }) => kind) : [];
  return { documents: await newlyLapsed(comparison, subject, change), source, marks: all, whole };
}
