// Tells a change's own edits of the source from what the trunk has brought to it.

import { entryOf } from '../base/memo.ts';
import { attempt } from '../base/result.ts';
import { decode } from '../base/text.ts';
import { configOf } from '../config/read-config.ts';
import type { FileTree, Git } from '../ports/git.ts';
import { askGit, repository } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import { logFiles } from '../store/shared-log.ts';
import type { ChangeWithState } from './load-state.ts';
import { followTrail, movesSince, versionsIn } from './origins.ts';
import type { SourceMark } from './rules/record.ts';
import { editOf, MOST_PARTS, modeIn, type Work } from './rules/work-mark.ts';
import { differences, requireSource, type Source } from './source.ts';
import { logToRead } from './stored/logs.ts';

/** Where there is no trunk to compare with, it has no `work`, and any edit of the source outdates it. */
export interface WorkMark extends SourceMark {
  work?: Work;
}

interface Checkout {
  session: Session;
  source: Source;
  git: Git;
  head: string;
  branch: string | null;
}

async function checkoutOf(session: Session, source: Source): Promise<Checkout | null> {
  const repo = await repository(session);
  const { git, head, branch = null } = (repo.ok && repo.value) || {};
  return git && head ? { session, source, git, head, branch } : null;
}

/** The names that the trunk may go by. */
export async function trunkNames(session: Session): Promise<string[]> {
  const { trunk } = await configOf(session);
  return trunk ? [`origin/${trunk}`, trunk] : ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master'];
}

/** The newest commit that HEAD shares with the trunk. The branch that holds the work is no trunk, whatever its name. */
export function trunkBase(
  { session, git, head }: Pick<Checkout, 'session' | 'git' | 'head'>,
  own: string | null,
): Promise<string | null> {
  return session.once(`trunk base beside ${own}`, async () => {
    const names = (await trunkNames(session)).filter((name) => name !== own);
    let newest: string | null = null;
    for (const tip of new Set(await Promise.all(names.map((name) => git.resolve(name))))) {
      const base: string | null = tip === head ? head : tip && (await git.mergeBase(head, tip));
      if (base && base !== newest && (!newest || (await git.mergeBase(newest, base)) === newest)) newest = base;
    }
    return newest;
  });
}

export const treeAt = ({ session, git }: Pick<Checkout, 'session' | 'git'>, commit: string): Promise<FileTree> =>
  entryOf(
    session.once('trees', () => new Map<string, Promise<FileTree>>()),
    commit,
    () => git.tree(commit),
  );

/** The source paths in which a commit, or else the working tree, differs from `base`. */
const pathsFrom = async (checkout: Checkout, base: string, tip?: string): Promise<string[]> =>
  differences(await treeAt(checkout, base), tip ? await treeAt(checkout, tip) : checkout.source.tree).filter(
    checkout.source.isSource,
  );

const LONGEST_COMPARED = 1024 * 1024;

/** The diff from `base`, as one line for each file. */
async function diffOf(checkout: Checkout, base: string, tip?: string): Promise<Map<string, string>> {
  const { session, source, git } = checkout;
  const [before, after] = [await treeAt(checkout, base), tip ? await treeAt(checkout, tip) : source.tree];
  const paths = await pathsFrom(checkout, base, tip);
  const edited = paths.filter((path) => before.has(path) && after.has(path));
  const textsAt = (commit: string) => git.readAt(edited.map((path) => ({ commit, path })));
  const [olds, news] = edited.length > 0 ? [await textsAt(base), tip ? await textsAt(tip) : undefined] : [];
  const edits = new Map<string, string>();
  for (const [i, path] of edited.entries()) {
    const read = news ? undefined : await attempt(() => session.files.bytes(path, LONGEST_COMPARED + 1));
    const bytes = read?.ok && read.value && read.value.length <= LONGEST_COMPARED ? read.value : null;
    const [old, text] = [olds?.[i], news ? news[i] : bytes && decode(bytes)];
    if (typeof old === 'string' && typeof text === 'string' && !/[\0\ufffd]/.test(old + text))
      edits.set(path, session.env.sha256(editOf(old, text) + modeIn(after.get(path) ?? '')));
  }
  return new Map(paths.map((path) => [path, `${path}\0${edits.get(path) ?? after.get(path) ?? ''}\n`]));
}

const digestOf = ({ session }: Checkout, diff: ReadonlyMap<string, string>): string =>
  session.env.sha256([...diff.values()].join(''));

const partOf = ({ session }: Checkout, line: string): string => session.env.sha256(line).slice(0, 8);

/** The source as it is, for a proof that speaks of the change's own work. */
export async function markWork(session: Session, change: ChangeWithState): Promise<WorkMark> {
  const source = await requireSource(session, change);
  const checkout = await checkoutOf(session, source);
  const work = await askGit(async (): Promise<Work | undefined> => {
    const base = checkout && (await trunkBase(checkout, checkout.branch));
    if (!base) return undefined;
    const diff = await diffOf(checkout, base);
    const work = { digest: digestOf(checkout, diff), base, files: diff.size, branch: checkout.branch };
    const parts = diff.size <= MOST_PARTS && Array.from(diff.values(), (line) => partOf(checkout, line)).join(' ');
    return parts ? { ...work, parts } : work;
  });
  return { ...(await source.mark()), ...(work.ok && work.value && { work: work.value }) };
}

/** The source files that are the change's own now. Undefined where there is no trunk to compare with. */
export async function ownPaths(session: Session, change: ChangeWithState): Promise<string[] | undefined> {
  const checkout = await checkoutOf(session, await requireSource(session, change));
  const paths = await askGit(async () => {
    const base = checkout && (await trunkBase(checkout, checkout.branch));
    return base ? pathsFrom(checkout, base) : undefined;
  });
  return paths.ok ? paths.value : undefined;
}

const [MOST_TIPS, MOST_BASES] = [3, 20];

/** Whether the trunk has gained this very diff, by a merge, a rebase or a squash. */
async function hasLanded(checkout: Checkout, { folder }: ChangeWithState, work: Work): Promise<boolean> {
  const { session, git, head } = checkout;
  const since = (await git.commits(work.base, head)).map(({ id }) => id);
  const log = await logToRead(session, folder, 'state');
  const logged = log ? await git.history((await logFiles(session, log)).slice(-MOST_TIPS), 1) : new Map();
  // The work was most likely committed with its record, or first.
  const tips = [...[...logged.values()].flat().map(({ commit }) => commit), ...since.slice(-MOST_TIPS)];
  for (const tip of new Set(tips.filter((commit) => since.includes(commit)))) {
    const older = (await git.commits(work.base, tip)).slice(1, MOST_BASES).map(({ id }) => id);
    for (const base of [work.base, ...older]) {
      const fits = (await pathsFrom(checkout, base, tip)).length === work.files;
      if (fits && digestOf(checkout, await diffOf(checkout, base, tip)) === work.digest) return true;
    }
  }
  return false;
}

/** Work that is done on the trunk's own branch leaves the diff when it is pushed. The reflog still tells it from a pull. */
async function pushedSince(checkout: Checkout, mark: WorkMark, changed: readonly string[], own: readonly string[]) {
  const { session, source, branch } = checkout;
  const shared = changed.filter((path) => !own.includes(path));
  const first = shared.length > 0 && branch === mark.work?.branch ? await source.treeOf(mark) : null;
  if (!first) return [];
  const moves = await movesSince(session, checkout, mark.commit);
  const at = async (commit: string) => versionsIn(await treeAt(checkout, commit));
  const originOf = await followTrail({ start: mark.commit, first: versionsIn(first), moves, at });
  return shared.filter((path) => originOf(path, versionsIn(source.tree)(path)) === 'here');
}

/** The files in which the change's own work differs from a mark. Null when some do and this checkout cannot say which. */
export async function workChangedSince(
  session: Session,
  change: ChangeWithState,
  mark: WorkMark,
): Promise<string[] | null> {
  const source = await requireSource(session, change);
  const changed = await source.changedSince(mark);
  const { work } = mark;
  const checkout = work && changed?.length !== 0 ? await checkoutOf(session, source) : null;
  if (!work || !checkout) return changed;
  const own = await askGit(async () => {
    const base = await trunkBase(checkout, work.branch);
    if (!base || base === work.base) return changed;
    const diff = await diffOf(checkout, base);
    const paths = [...diff.keys()];
    const pushed = await pushedSince(checkout, mark, changed ?? [], paths);
    if (pushed.length > 0) return pushed;
    if (digestOf(checkout, diff) === work.digest) return [];
    if (paths.length === 0 && (await hasLanded(checkout, change, work))) return [];
    const brought = new Set(differences(await treeAt(checkout, work.base), await treeAt(checkout, base)));
    const parts = new Set(work.parts?.split(' '));
    const edited = new Set(paths.filter((path) => !parts.has(partOf(checkout, diff.get(path) as string))));
    const named = changed?.filter((path) => (diff.has(path) ? edited.has(path) : !brought.has(path))) ?? [...edited];
    // A merge can drop one of the change's edits, and that file then looks like the trunk's.
    const mayHaveLost = paths.length > 0 && paths.length + named.filter((path) => !diff.has(path)).length < work.files;
    return named.length > 0 && !mayHaveLost ? named : changed;
  });
  return own.ok ? own.value : changed;
}

/** Whether the checkout has left the change's branch for the trunk, and that has the change's record. */
export async function isOnTrunk(session: Session, { folder }: ChangeWithState, own: string): Promise<boolean> {
  const repo = await repository(session);
  const { git, head, branch = null } = (repo.ok && repo.value) || {};
  if (!git || !head || branch === own) return false;
  const log = await logToRead(session, folder, 'state');
  const files = log ? await logFiles(session, log) : [];
  const answer = await askGit(async () => {
    if ((await trunkBase({ session, git, head }, own)) !== head && !(await trunkNames(session)).includes(branch ?? ''))
      return false;
    // A run of the checks here has begun a newer file.
    const texts = await git.readAt(files.map((path) => ({ commit: head, path })));
    return texts.length > 0 && texts.slice(0, Math.max(1, texts.length - 1)).every((text) => text !== null);
  });
  return answer.ok && answer.value;
}
