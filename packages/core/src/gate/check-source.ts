// Reads each change's part in the edited source: what its phase bars, and what its proofs have not seen.

import { isWithin } from '../base/paths.ts';
import { error } from '../base/report.ts';
import { asWarnings, attempt, type Diagnostic, pushAll } from '../base/result.ts';
import { someOf } from '../base/text.ts';
import { defaultSchema } from '../changes/load-change.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { readPlanTasks, readTasks } from '../changes/read-status.ts';
import { agreedIn } from '../changes/rules/record.ts';
import { readBaseline, readStart } from '../changes/work/baseline.ts';
import { differences, sourceTest } from '../changes/work/source.ts';
import { treeAt } from '../changes/work/work-diff.ts';
import { isDue } from '../markdown/tasks.ts';
import { allowGlobs } from '../policy/read-policy.ts';
import { isAlwaysAllowed, isRuledOut, isSourceWrite } from '../policy/rules/phase-writes.ts';
import { strayKeyOf } from '../policy/stray-writes.ts';
import { unagreedEdits } from '../proofs/archived.ts';
import { scopeOf } from '../schema/rules/path-patterns.ts';
import type { Session } from '../store/session.ts';
import { failedChecks } from './check-archive.ts';
import { type Comparison, fromGit } from './comparison.ts';
import { laterWork } from './own-work.ts';
import type { Subject } from './read-changes.ts';
import { checksDueFor, type Proofs } from './read-proofs.ts';
import { staleProof, withArchiveWaivers } from './rules/proofs.ts';
import { type Doubt, hasReachedWork, jointWork, judgeClaims, type SourceClaim, withoutChange } from './rules/source.ts';

const editedSource = async ({ session, paths }: Comparison, change?: ChangeWithState): Promise<string[]> =>
  paths.filter(await sourceTest(session, change));

async function barredFor(comparison: Comparison, { status, events, isLogged }: Subject, change: ChangeWithState) {
  const { session, now, isForkHidden } = comparison;
  const { schema, state, record } = change;
  // Another tool may not ask for the documents that the work waits for.
  const isAhead = !hasReachedWork(schema, state, events, isLogged);
  const barred = { paths: [], phase: String(state.phase), isAhead };
  if (status !== 'active' || schema.phases.length === 0) return barred;
  const governor = { ...scopeOf(change), schema, allow: await allowGlobs(session) };
  const ruledOut = (await editedSource(comparison, change)).filter(
    (path) => isRuledOut(path, governor) || (isAhead && isSourceWrite(path, governor)),
  );
  if (ruledOut.length === 0) return barred;
  const later = record?.entered && (await laterWork(comparison, change, record.entered));
  const inPhase = later ? ruledOut.filter((path) => later.paths.length === 0 || later.paths.includes(path)) : [];
  // With no merge base, the mark can still show that the branch had no work of its own.
  const isClean = isForkHidden && record?.entered?.work?.files === 0;
  const keyOf = (paths: string[]): string =>
    strayKeyOf(
      session,
      paths.map((path) => ({ path, version: now.get(path) ?? null })),
    );
  const agreed = [inPhase, ruledOut].find((paths) => agreedIn(record).includes(keyOf(paths))) ?? [];
  const paths = barred.isAhead && !isClean ? ruledOut : inPhase;
  return { ...barred, paths: paths.filter((path) => !agreed.includes(path)) };
}

/** An archive asks for no checks where no source was touched, so source that came afterwards has had none. */
async function unchecked(comparison: Comparison, subject: Subject, change: ChangeWithState): Promise<Diagnostic[]> {
  const { session } = comparison;
  if (change.record?.evidence.length || (await checksDueFor(session, subject)).length === 0) return [];
  if ((await readStart(session, change.folder))?.checks?.length === 0) return [];
  const paths = await editedSource(comparison, change);
  const message = `"${change.id}" was archived with no run of the checks, and these were edited: ${someOf(paths)}.`;
  const fix = 'Call unarchive, run the checks, and archive it again.';
  return paths.length > 0 ? [error('evidence-missing', message, { file: paths[0], fix })] : [];
}

/** Altered checks stop only the archive. Altered gates count at once, since the gate judges by that very schema. */
async function unagreed(
  { asOneEdit }: Comparison,
  { status }: Subject,
  change: ChangeWithState,
): Promise<Diagnostic[]> {
  // A change that began before the first commit is compared with notes that only its author has.
  if (!(await readBaseline(asOneEdit, change))) return [];
  const needsChecks = status !== 'active' && change.schema.archive?.checks !== false;
  const found = (await unagreedEdits(asOneEdit, change)).filter(({ code }) => needsChecks || code !== 'check-altered');
  const fix = 'Take that back, or call unarchive and have the user agree to it.';
  return found.map((one) => {
    const own = status === 'active' ? one.fix : fix;
    // Without its plugin, a schema's copy has nothing to be compared with.
    const first =
      one.code === 'gates-altered' ? 'If the schema is from a plugin, open the project with that plugin. ' : '';
    return own ? { ...one, fix: first + own } : one;
  });
}

async function movedOnSince(comparison: Comparison, subjects: readonly Subject[], tip: string): Promise<string[]> {
  const { asOneEdit: session, git, now } = comparison;
  const paths = differences(await fromGit(() => treeAt({ session, git }, tip)), now);
  return subjects.flatMap(({ id, folder }) => (paths.some((path) => isWithin(folder, path)) ? id : []));
}

async function readClaim(
  comparison: Comparison,
  subjects: readonly Subject[],
  subject: Subject,
  proofs: Proofs,
  found: Diagnostic[],
): Promise<SourceClaim | undefined> {
  const { session } = comparison;
  const { id, status, change, isOurs, isLogged } = subject;
  const isArchived = status !== 'active';
  if (!change) return undefined;
  const tasks = [...(await readTasks(session, change)).tasks, ...(await readPlanTasks(session, change))];
  const doubts: Doubt[] = [];
  const report = (diagnostic: Diagnostic, more?: Omit<Doubt, 'diagnostic'>): void => {
    const [judged = diagnostic] = withArchiveWaivers(subject, [diagnostic]);
    // Only a change whose work is over can be followed by another's.
    if (judged.severity === 'error' && (isArchived || !isLogged)) doubts.push({ diagnostic, ...more });
    else found.push(judged);
  };
  // While tasks are open, the work is expected to move on from its last proof.
  const isUnderWay = !isArchived && tasks.some(isDue);
  for (const { paths, tip, isReworked, isJoint, beside, ...proof } of proofs.source) {
    const stale = staleProof(proof, subject, paths);
    if (isJoint) found.push(jointWork(stale));
    else if (isUnderWay && proof.kind !== 'approval') pushAll(found, asWarnings([stale]));
    else {
      const movedOn = tip ? await movedOnSince(comparison, subjects, tip) : undefined;
      report(stale, { movedOn, beside, renewedBy: isReworked ? proof.kind : undefined });
    }
  }
  // A failure is the last word on the work, however old. Under way, it can be the red run of a test that came first.
  const failed = isArchived || !isLogged ? [] : await failedChecks(comparison, subject, change);
  pushAll(found, isUnderWay ? asWarnings(failed) : failed);
  for (const one of isOurs && subject.isArchivedByLibrary ? await unchecked(comparison, subject, change) : [])
    report(one);
  for (const one of isOurs && (isArchived || isLogged) ? await unagreed(comparison, subject, change) : []) report(one);
  const barred = await barredFor(comparison, subject, change);
  const hasBegun = change.schema.phases.length > 0 ? !barred.isAhead : tasks.some(({ done }) => done);
  const { whole: proved, marks } = proofs;
  // An archived change with proofs has done no work that they did not see.
  const isAtWork = proved.length > 0 || (isArchived ? marks.length === 0 : hasBegun);
  return { id, barred, doubts, proved, isAtWork };
}

/** Less the files that may be written at any time. A faulty config names none. */
async function needingChange(session: Session, paths: readonly string[]): Promise<readonly string[]> {
  const governor = await attempt(async () => ({
    ...{ change: '', folder: session.changesFolder, state: {} },
    schema: (await defaultSchema(session)).schema,
    allow: await allowGlobs(session),
  }));
  return governor.ok ? paths.filter((path) => !isAlwaysAllowed(path, governor.value)) : paths;
}

export async function checkSource(
  comparison: Comparison,
  proofs: ReadonlyMap<Subject, Proofs>,
  { requireChange, isRevert }: { requireChange?: boolean; isRevert: boolean },
): Promise<{ paths: string[]; diagnostics: Diagnostic[] }> {
  const subjects = [...proofs.keys()];
  const live = subjects.filter(({ isDropped }) => !isDropped);
  const found: Diagnostic[] = [];
  const claims: SourceClaim[] = [];
  for (const subject of live) {
    const claim = await attempt(() => readClaim(comparison, live, subject, proofs.get(subject) as Proofs, found));
    if (claim.ok && claim.value) claims.push(claim.value);
    pushAll(found, claim.diagnostics);
  }
  let paths = await editedSource(comparison);
  for (const { change } of subjects) paths = await editedSource({ ...comparison, paths }, change);
  const unowned =
    live.length === 0 && !isRevert ? withoutChange(await needingChange(comparison.session, paths), requireChange) : [];
  return { paths, diagnostics: [...judgeClaims(claims), ...found, ...unowned] };
}
