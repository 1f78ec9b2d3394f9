// Judges the proofs of a change that is in the archive.

import { isWithin } from '../base/paths.ts';
import { attempt, type Diagnostic } from '../base/result.ts';
import { readDocument } from '../changes/guarded-files.ts';
import { type ChangeWithState, loadWithState } from '../changes/load-state.ts';
import { filesUnder, readStatus } from '../changes/read-status.ts';
import { METADATA_FILE } from '../changes/rules/change-files.ts';
import { isBlocking } from '../changes/rules/content-checks.ts';
import { agreedIn, givings } from '../changes/rules/record.ts';
import { archivesOf, isAbandoned } from '../changes/stored/archives.ts';
import { changeEvents } from '../changes/stored/logs.ts';
import { workChangedSince } from '../changes/work/own-work.ts';
import { suspectSpecs } from '../policy/stray-writes.ts';
import { askGit, repositoryWithHead } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import { skippedGates } from '../workflow/rules/skipped-gates.ts';
import { alteredChecks } from './altered-checks.ts';
import { schemaEdit } from './altered-gates.ts';
import { changedSince, pathNow, readDocuments } from './binding.ts';
import { checkAltered, gatesAltered } from './rules/approval-guards.ts';
import { EXCEPTIONS, ruleOf } from './rules/people.ts';
import { checksOn } from './rules/report-guard.ts';

/** Why its proofs did not hold as it was moved. Only its own folder can show that, since other files have moved on. */
async function brokenProof(session: Session, change: ChangeWithState): Promise<string | undefined> {
  const isOwn = (path: string): boolean => isWithin(change.folder, pathNow(session, change, path));
  for (const file of filesUnder(change, 'report-fresh').filter(isOwn)) {
    const report = await readDocument(session, change, pathNow(session, change, file));
    if (report?.text && isBlocking(report.text, checksOn(change, file))) return 'its report does not pass';
  }
  for (const [id, approval] of Object.entries(change.record?.approvals ?? {})) {
    const edits: string[][] = [];
    for (const { files, units } of ruleOf(change.schema, id)?.once ? [] : givings(approval)) {
      const own = Object.entries(files).filter(([path]) => isOwn(path));
      const documents = await readDocuments(
        session,
        change,
        own.map(([path]) => pathNow(session, change, path)),
      );
      edits.push(await changedSince(session, change, { files: Object.fromEntries(own), units }, documents));
    }
    if (edits.length > 0 && edits.every((paths) => paths.length > 0))
      return `${edits[0]?.[0]} changed after "${id}" was approved`;
  }
  return undefined;
}

/** The source files that have changed since it was approved or reviewed. Undefined where no proof spoke of the source. */
export async function unprovedSource(session: Session, change: ChangeWithState): Promise<string[] | undefined> {
  const { approvals = {}, reports = {} } = change.record ?? {};
  const approved = Object.values(approvals).flatMap(({ source }) => source ?? []);
  const reviewed = Object.values(reports).flatMap(({ source, blocks }) => (source && !blocks ? source : []));
  let fewest: string[] | undefined;
  for (const mark of approved.length > 0 ? approved : reviewed) {
    const edited = (await workChangedSince(session, change, mark)) ?? ['(the source)'];
    if (!fewest || edited.length < fewest.length) fewest = edited;
  }
  return fewest;
}

/** Whether the user agreed to exceptions, and the file is still as the archive's commit has it. */
async function wasAgreed(session: Session, { folder, record }: ChangeWithState, path: string): Promise<boolean> {
  const { git, head } = (await repositoryWithHead(session)) ?? {};
  if (!git || !head || !record?.approvals[EXCEPTIONS]) return false;
  const marker = `${folder}/${METADATA_FILE}`;
  const isSame = await askGit(async () => {
    const commit = (await git.history([marker], 1)).get(marker)?.[0]?.commit;
    const texts =
      commit &&
      (await git.readAt([
        { commit, path },
        { commit: head, path },
      ]));
    return Boolean(texts && texts[0] === texts[1]);
  });
  return isSame.ok && isSame.value;
}

/** The main specs that were edited by hand in this checkout, and not before a merge that took them in. */
export async function unprovedSpecs(session: Session, change: ChangeWithState): Promise<string[]> {
  const paths: string[] = [];
  for (const { path, version, origin, merged = [] } of await suspectSpecs(session, change)) {
    if (origin !== 'here' || merged.includes(version)) continue;
    if (merged.length > 0 || !(await wasAgreed(session, change, path))) paths.push(path);
  }
  return paths;
}

const ENDINGS = ['archive', 'abandon', 'unarchive'];

/** Whether the library moved it, and so asked its guards. An archive that was taken back does not vouch for a later one. */
export async function isArchivedByLibrary(session: Session, { folder }: ChangeWithState): Promise<boolean> {
  const last = (await changeEvents(session, folder)).findLast(({ event }) => ENDINGS.includes(event))?.event;
  if (last === 'abandon') return isAbandoned(session, folder);
  return last ? last === 'archive' : (await archivesOf(session, folder)).length > 0;
}

/** For a folder that was moved by hand or by another tool. Only what its own files and logs show counts against it. */
export async function checkMovedGates(session: Session, id: string): Promise<Diagnostic[]> {
  const loaded = await attempt(() => loadWithState(session, id, { orArchived: true }));
  if (!loaded.ok) return [];
  const change = loaded.value;
  const { record, stateFile, metadata } = change;
  const hasState = record !== null || (stateFile !== undefined && (await session.files.has(stateFile)));
  if (!hasState && metadata.schema === undefined) return [];
  if (await isArchivedByLibrary(session, change)) return [];
  const { artifacts } = await readStatus(session, change);
  const broken = hasState ? await brokenProof(session, change) : undefined;
  return skippedGates({ ...change, hasState, artifacts, brokenProof: broken });
}

/** What has been done to its checks or its schema that the user has not agreed to, before or after the archive. */
export async function unagreedEdits(session: Session, change: ChangeWithState): Promise<Diagnostic[]> {
  const agreed = agreedIn(change.record);
  const checks = (await alteredChecks(session, change)).filter(({ key }) => !agreed.includes(key));
  const { altered } = (await schemaEdit(session, change)) ?? {};
  return [...checks.map(checkAltered), ...(altered && !agreed.includes(altered.key) ? [gatesAltered(altered)] : [])];
}
