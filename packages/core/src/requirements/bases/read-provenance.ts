// Gathers the records and the git history that the bases of any number of deltas need, and no more.

import { limits } from '../../base/limits.ts';
import { sharedFolder } from '../../base/paths.ts';
import { attempt, type Diagnostic, pushAll, type Result, refuse, result } from '../../base/result.ts';
import { toLf } from '../../base/text.ts';
import { identityOf } from '../../changes/identity.ts';
import type { Change } from '../../changes/load-change.ts';
import { firstIdOf, idInUid } from '../../changes/rules/uid.ts';
import type { FileVersion, Git, GitState } from '../../ports/git.ts';
import { askGit, reflogOf, repository } from '../../store/repository.ts';
import type { Session } from '../../store/session.ts';
import type { Target } from '../read-deltas.ts';
import { loadSpec, specPath } from '../read-specs.ts';
import type { DeltaVersion, Provenance } from '../rules/bases/inquiry.ts';
import { NO_PAST, seenUpTo } from '../rules/bases/lineage.ts';
import { operationKey, startOf, syncedIn } from '../rules/bases/notes.ts';
import { lastEditsIn, repeats } from '../rules/bases/restored.ts';
import { entryHash, type Moment, specHash, UNREADABLE_SPEC } from '../rules/bases/stored.ts';
import { readDelta } from '../rules/grammar/delta.ts';
import { keyOf } from '../rules/grammar/document.ts';
import { readBorrowing } from './borrowed.ts';
import { movedFrom } from './moved-capability.ts';
import type { NotedChange } from './notes.ts';
import { archiveRecord, listRecords, listRecordsAcross, newestOf, readRecords, readRecordsOf } from './records.ts';
import { readReverted } from './reverted.ts';

export interface Findings {
  /** Undefined where the only possible base is the current text. It refuses where a record is damaged. */
  of(target: Target): Provenance | undefined;
  /** Why git could not answer. */
  failures: Diagnostic[];
}

/** One delta while its provenance is gathered. */
interface Case {
  change: Change;
  target: Target;
  former?: string;
  path: string;
  provenance: Provenance;
  /** For each entry that git may know more about: when it was last noted. */
  open: (Moment | undefined)[];
  /** The spec may have had other texts since the change began, and git has none of them. */
  isUntracked?: boolean;
}

export async function readProvenance(
  session: Session,
  changes: readonly NotedChange[],
  writes?: boolean,
): Promise<Findings> {
  const cases = new Map<Target, Result<Case>>();
  const hasRecords = await session.files.kind(sharedFolder(session.env.dir));
  for (const noted of changes)
    for (const target of [...noted.targets, ...noted.withdrawn]) {
      const one = caseOf(session, noted, target);
      const isBare = !hasRecords && !one.provenance.entries;
      cases.set(target, isBare ? result(one) : await attempt(() => withStoredData(session, noted, one, writes)));
    }
  const open = [...cases.values()].flatMap((one) => (one.ok && one.value.open.length > 0 ? one.value : []));
  const failures = open.length > 0 ? await addHistory(session, open) : [];
  for (const one of cases.values()) if (one.ok && mayHaveUnrecorded(one.value)) await addUnrecorded(session, one.value);
  return {
    failures,
    of(target) {
      const found = cases.get(target) as Result<Case>;
      const { provenance } = found.ok ? found.value : refuse(found.diagnostics);
      const { entries, past, rewritten, hidden, unrecorded, earlier, elsewhere } = provenance;
      const hasPast =
        past.versions.length + past.records.length + (rewritten?.length ?? 0) > 0 || provenance.startText !== undefined;
      return entries || hidden || unrecorded || earlier || elsewhere || hasPast ? provenance : undefined;
    },
  };
}

function caseOf(session: Session, { change, notes }: NotedChange, target: Target): Case {
  const { capability, delta } = target;
  const [start, entries] = [startOf(notes, capability), notes.entries.get(capability)];
  const provenance = { created: change.metadata.created, start, entries, past: NO_PAST, sha256: session.env.sha256 };
  return {
    change,
    target,
    former: target.former,
    path: specPath(session, capability),
    open: delta.operations.map(() => start),
    provenance,
  };
}

/** What came before the change was created, where a block may still hold it. */
async function addEarlier(
  session: Session,
  { change }: NotedChange,
  { target, former, provenance }: Case,
  writes?: boolean,
) {
  const files = await listRecords(session, former ?? target.capability);
  const older = files.filter(({ number }) => number <= (provenance.start?.records ?? 0));
  const modified = target.delta.operations.flatMap(({ from, block }) => (from !== null && block ? from : []));
  const last = await readRecords(session, newestOf(session, older, modified));
  // An entry that only repeated the spec is recorded too, and the last edit lies behind it.
  const isRepeated = modified.some((name) => last.some((record) => repeats(record, name)));
  const all = isRepeated ? await readRecordsOf(session, older, modified) : last;
  if (all.length > 0) provenance.earlier = lastEditsIn(all);
  const { isBorrowed, elsewhere } = await readBorrowing(session, change, target, { ...provenance, writes });
  provenance.elsewhere = elsewhere;
  // Such a delta is as one with no notes.
  if (isBorrowed) provenance.start = provenance.earlier = undefined;
}

async function withStoredData(session: Session, noted: NotedChange, one: Case, writes?: boolean): Promise<Case> {
  const { capability, delta } = one.target;
  const { provenance } = one;
  // A sync's note counts the records of the folder that it was made in.
  if (
    provenance.start?.spec === null &&
    delta.operations.some(({ from }) => from) &&
    !syncedIn(provenance.entries).length
  ) {
    const former = await movedFrom(session, capability, delta.dialect);
    const start = former ? startOf(noted.notes, former) : undefined;
    if (start?.spec) [one.former, provenance.start] = [former, start];
  }
  if (provenance.start) await addEarlier(session, noted, one, writes);
  const { start, entries, sha256 } = provenance;
  const names = entries && (await loadSpec(session, capability, delta.dialect))?.byKey;
  one.open = delta.operations.flatMap((operation) => {
    const forms = entries?.get(operationKey(operation))?.forms;
    const isPlaced = operation.from === null || operation.to === null || names?.has(keyOf(operation.from));
    if (isPlaced && forms?.has(entryHash(operation, sha256))) return [];
    const last = [...(forms?.values() ?? [])].at(-1)?.moment;
    // A form from before a choice of base may have come back, and can be as old as the change.
    return last && start ? [last, start] : [last ?? start];
  });
  await addRecords(session, noted, one);
  return one;
}

async function addRecords(
  session: Session,
  { change }: NotedChange,
  { target, former, provenance }: Case,
): Promise<void> {
  const { capability, delta } = target;
  const { start, entries } = provenance;
  const files = await listRecordsAcross(session, capability, former);
  if (files.length === 0) return;
  const numbers = files.map(({ number }) => number);
  // What came before the change was created cannot be its base. What came since places its start among the versions.
  const seen = start && seenUpTo(numbers, start);
  const named = [
    ...delta.operations,
    ...Array.from(entries?.values() ?? [], ({ name, now }) => ({ from: name, to: now })),
  ];
  const newer = files.filter(({ number }) => seen !== undefined && number > seen);
  const records = await readRecords(session, newer.slice(0, limits.historyVersions));
  // Who else holds an edit that this change found made can be older than the change, and so can a sync that was given up.
  const isShared = records.some(({ uid, dropped, requirements }) =>
    uid === change.metadata.uid ? requirements.some(({ asked }) => asked) : dropped && syncedIn(entries).length > 0,
  );
  if (seen === undefined || isShared) {
    const names = named.flatMap(({ from, to }) => [from ?? [], to ?? []].flat());
    pushAll(records, await readRecordsOf(session, files.slice(newer.length), names));
  }
  if (records.length === 0) return;
  provenance.past = { ...NO_PAST, numbers, records };
  // Finding the uid of another tool's change lists the archive.
  const mentions = ({ uid }: { uid: string }): boolean => firstIdOf(uid) === idInUid(change.id);
  const isMentioned = records.some(
    (record) => mentions(record) || record.requirements.some(({ waiting }) => waiting?.some(mentions)),
  );
  if (change.metadata.uid === undefined && !isMentioned) return;
  provenance.uid = await session.once(
    `uid ${change.folder}`,
    async () => (await identityOf(session, change.folder)).uid,
  );
}

/**
 * Asks git about all the specs at once, and about the deltas of those that have had another text. A record shows that
 * beforehand, so one walk through the history then serves both.
 */
async function addHistory(session: Session, all: Case[]): Promise<Diagnostic[]> {
  const found = await repository(session);
  const repo = found.ok ? found.value : null;
  const texts = new Map<Case, string>();
  for (const one of repo?.head ? all : all.filter(({ provenance }) => provenance.start)) {
    const text = (await session.files.textAsIs(one.path).catch(() => null)) ?? '';
    const hasText = (then?: Moment): boolean => !!then && then.spec === specHash(text || null, session.env.sha256);
    if (!one.open.every((then) => then?.head === (repo?.head ?? undefined) && hasText(then))) texts.set(one, text);
    one.isUntracked = text !== '' && !one.open.every(hasText);
  }
  const cases = [...texts.keys()];
  const asked = await askGit(async () => {
    if (!repo?.head || cases.length === 0) return;
    const { git } = repo;
    const recorded = cases.filter((one) => !isOurs(one) && one.provenance.past.records.length > 0);
    const paths = [...new Set(cases.map(({ path }) => path)), ...recorded.map(deltaOf)];
    const specs = await git.history(paths, limits.historyVersions, {
      at: repo,
      movedWithin: session.specsFolder,
      withTimes: true,
    });
    for (const one of cases) one.isUntracked &&= !specs.get(one.path)?.length;
    const altered = [...texts].flatMap(([one, text]) =>
      specs.get(one.path)?.some((version) => version.text !== text && toLf(version.text) !== toLf(text)) ? one : [],
    );
    for (const { provenance, path } of altered)
      provenance.past = { ...provenance.past, versions: specs.get(path) ?? [] };
    // A rebase or a cherry-pick can have taken away the only other text that the spec had.
    const drafted = new Set(altered);
    for (const one of cases) {
      const { provenance } = one;
      const began = provenance.start?.head;
      // Its notes may have stayed on the branch that its folder was copied from.
      if (!provenance.start && isOurs(one)) drafted.add(one);
      if (!began || began === repo.head) continue;
      if (repo.shallow)
        provenance.isStartHidden = !(await git.resolve(began)) || (await git.mergeBase(began, repo.head)) === null;
      if (!drafted.has(one) && (await wasRewritten(session, git, began))) drafted.add(one);
    }
    if (drafted.size > 0) await addDrafts(repo, [...drafted], specs);
    for (const one of altered) {
      await addPins(git, repo.head, one);
      one.provenance.reverted = await readReverted(session, git, one.change, one.target, one.provenance);
    }
    for (const [one, text] of texts) await addStartText(session, repo, one, text, specs.get(one.path) ?? []);
  });
  const hidden = !found.ok || !asked.ok ? 'failed' : repo?.shallow ? 'shallow' : undefined;
  for (const { provenance } of hidden ? (found.ok ? cases : all) : []) provenance.hidden = hidden;
  return [...found.diagnostics, ...asked.diagnostics];
}

/** Where the change began on a spec that this branch never had, as before a cherry-pick. */
async function addStartText(
  session: Session,
  { git, head, shallow }: GitState & { git: Git },
  { provenance, open, path, target, former }: Case,
  present: string,
  versions: readonly FileVersion[],
): Promise<void> {
  const { start, past, sha256 } = provenance;
  if (!start?.spec || !start.head || !head || shallow || !open.includes(start)) return;
  if (versions.length === 0 || versions.length >= limits.historyVersions || start.spec === UNREADABLE_SPEC) return;
  const isStart = (text?: string | null): boolean => specHash(text || null, sha256) === start.spec;
  if (isStart(present) || past.records.some(({ spec }) => spec.before === start.spec)) return;
  if (versions.some(({ text }) => isStart(text))) return;
  const began = await git.resolve(start.head);
  const [text] = began ? await git.readAt([{ commit: began, path }]) : [];
  const hasRecords = (await listRecords(session, former ?? target.capability)).length >= (start.records ?? 0);
  if (isStart(text)) provenance.startText = text;
  // Otherwise it began on an edit by hand that was not yet committed.
  else if (!began || !hasRecords || (await git.mergeBase(began, head)) !== began) provenance.startText = null;
}

/** Whether this clone has done more than commit since it stood at a commit, as it must to rebase or to cherry-pick. */
async function wasRewritten(session: Session, git: Git, since: string): Promise<boolean> {
  const moves = await reflogOf(session, git);
  const at = moves.findIndex(({ commit }) => commit === since);
  return moves.slice(at + 1).some(({ kind }) => kind !== 'commit');
}

const mayHaveUnrecorded = ({ provenance, isUntracked }: Case): boolean =>
  provenance.hidden === 'shallow' ||
  Boolean(isUntracked) ||
  (!!provenance.entries && syncedIn(provenance.entries).length > 0);

/** Another tool's archive shows which requirements it edited. That matters where git hides the past, and after a sync. */
async function addUnrecorded(session: Session, { target, provenance }: Case): Promise<void> {
  const { files, archiveFolder } = session;
  const isShallow = provenance.hidden === 'shallow';
  // A branch can be begun on a stale checkout, but files that git ignores have no branches.
  const since = isShallow
    ? ''
    : (provenance.created ?? provenance.past.records.findLast(({ uid }) => uid === provenance.uid)?.day ?? '');
  for (const name of (await files.folders(archiveFolder)).filter((one) => one >= since))
    await attempt(async () => {
      const text = await files.textAsIs(`${archiveFolder}/${name}/specs/${target.capability}/spec.md`);
      if (text === null || (await archiveRecord(session, name, target.capability))) return;
      for (const { from, to, block = null } of readDelta(text, target.delta.dialect).operations) {
        if (to !== null && !block) continue;
        provenance.unrecorded ??= new Map();
        provenance.unrecorded.set(keyOf(to ?? from ?? ''), { archive: name, block, isAddition: from === null });
      }
    });
}

const isOurs = ({ change, provenance }: Case): boolean => Boolean(provenance.start ?? change.metadata.uid);

const deltaOf = ({ target }: Case): string => target.delta.file as string;

async function addDrafts(repo: GitState & { git: Git }, cases: Case[], known: Map<string, FileVersion[]>) {
  const { git } = repo;
  const options = { at: repo, withRewritten: cases.some(isOurs), withTimes: true };
  const unknown = cases.map(deltaOf).filter((file) => !known.has(file));
  const history = unknown.length > 0 ? await git.history(unknown, limits.historyVersions, options) : known;
  const wanted = cases.flatMap((one) => {
    const versions = history.get(deltaOf(one)) ?? known.get(deltaOf(one)) ?? [];
    const draftOf = ({ commit, text, time }: FileVersion): DeltaVersion => ({ commit, delta: text, spec: null, time });
    const drafts = versions.filter(({ isRewritten }) => !isRewritten).map(draftOf);
    const rewritten = versions.filter(({ isRewritten }) => isRewritten && isOurs(one)).map(draftOf);
    Object.assign(one.provenance, { drafts, rewritten });
    return [...drafts, ...rewritten].map((draft) => ({ draft, commit: draft.commit, path: one.path }));
  });
  if (wanted.length === 0) return;
  const specs = await git.readAt(wanted.map(({ commit, path }) => ({ commit, path })));
  for (const [i, { draft }] of wanted.entries()) draft.spec = specs[i] ?? null;
}

/** After a revert, a spec's hash fits two times. Only ancestry says which of them a commit had. */
async function addPins(git: Git, head: string, { provenance, open }: Case): Promise<void> {
  const { past, drafts = [], rewritten = [], sha256 } = provenance;
  if (new Set(past.versions.map(({ text }) => text)).size === past.versions.length) return;
  const hashes = past.versions.map(({ text }) => specHash(text, sha256));
  const moments = [
    ...open,
    ...[...drafts, ...rewritten].map(({ commit, spec }) => ({ head: commit, spec: specHash(spec, sha256) })),
  ];
  const pins = new Map<string, string>();
  for (const { head: commit, spec } of moments.filter((moment) => moment !== undefined)) {
    const fitting = past.versions.filter((_, i) => hashes[i] === spec);
    if (!commit || fitting.length < 2 || pins.has(commit)) continue;
    // A rebase may have done away with the commit.
    const later = await askGit(() => git.commits(commit, head));
    const had = later.ok && fitting.find((version) => !later.value.some(({ id }) => id === version.commit));
    if (had) pins.set(commit, had.commit);
  }
  provenance.past = { ...past, pins };
}
