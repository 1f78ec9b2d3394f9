// Reads the project's source as one change sees it, and what has changed in it.

import { isIgnored, withIgnoreFile } from '../../base/ignore.ts';
import { limits, pastLimit } from '../../base/limits.ts';
import { entryOf } from '../../base/memo.ts';
import { DATA_FOLDER, isWithin, join, WORK_FOLDER } from '../../base/paths.ts';
import { attempt, fail, orRefuse, type Result, refuse, result } from '../../base/result.ts';
import { decode } from '../../base/text.ts';
import { configOf } from '../../config/read-config.ts';
import { reportTest } from '../../config/rules/reports.ts';
import { contentId, type FileTree, type Git, isExecutable, withMode } from '../../ports/git.ts';
import { isProse } from '../../schema/rules/path-patterns.ts';
import { testOfAny } from '../../schema/rules/path-tests.ts';
import { askGit, repository } from '../../store/repository.ts';
import type { Session } from '../../store/session.ts';
import type { ChangeWithState } from '../load-state.ts';
import type { SourceMark } from '../rules/record.ts';
import { sourceUnknown } from '../rules/source-unknown.ts';
import { fieldPaths } from '../rules/state.ts';
import { readList } from '../stored/source-lists.ts';

/** The project's source as one change sees it: all files but the process's own documents. */
export interface Source {
  digest: string;
  /** All files as they are now, source or not. */
  tree: FileTree;
  isSource(path: string): boolean;
  /** A mark to store, so that later changes can be named. */
  mark(): Promise<SourceMark>;
  isAsMarked(mark: Pick<SourceMark, 'digest' | 'modes'>): boolean;
  /** The files that differ from a mark. Null when some do and this checkout cannot say which. */
  changedSince(mark: SourceMark): Promise<string[] | null>;
  /** The files that differ from a commit. */
  changedFrom(commit: string): Promise<string[] | null>;
  /** The files as they were at a mark. Null when this checkout cannot say. */
  treeOf(mark: SourceMark): Promise<FileTree | null>;
}

const MOST_COMMITS_TRIED = 3;

/** With no change, only the library's own folders and the test reports are left out. */
export async function sourceTest(session: Session, change?: ChangeWithState): Promise<(path: string) => boolean> {
  const own = [session.env.dir, DATA_FOLDER, WORK_FOLDER];
  const [isReport, isDocument] = [await reportsOf(session), change && documentTest(change)];
  return (path) => !own.some((prefix) => isWithin(prefix, path)) && !isDocument?.(path) && !isReport(path);
}

/** Tests whether a path is a test report. A faulty config names none, and is reported where it is used. */
export async function reportsOf(session: Session): Promise<(path: string) => boolean> {
  const found = await attempt(async () => reportTest(await configOf(session)));
  return found.ok ? found.value : () => false;
}

function documentTest({ id, folder, state, schema }: ChangeWithState): (path: string) => boolean {
  // Only prose can be exempted through a field, or naming a source file as the report would hide its edits.
  const recorded = new Set(
    fieldPaths(schema, state)
      .map(([, path]) => path)
      .filter(isProse),
  );
  const isListed = testOfAny(schema.write?.documents, { change: id, folder, state });
  return (path) => recorded.has(path) || isListed(path);
}

export function differences(before: FileTree, after: FileTree): string[] {
  const changed = [...before.keys()].filter((path) => !after.has(path));
  for (const [path, id] of after) if (before.get(path) !== id) changed.push(path);
  return changed.sort();
}

/** The ids in the form that a mark was made of. */
export const idsAsIn = ({ modes }: Pick<SourceMark, 'modes'>, files: FileTree): FileTree =>
  modes ? files : new Map(Array.from(files, ([path, id]) => [path, contentId(id)]));

/** Fails when git does, since an unknown tree must not pass for an unchanged one. */
export const trySource = (session: Session, change: ChangeWithState): Promise<Result<Source>> =>
  entryOf(
    session.once('sources', () => new Map<ChangeWithState, Promise<Result<Source>>>()),
    change,
    () => sourceOf(session, change),
  );

/** Null when git fails. */
export async function readSource(session: Session, change: ChangeWithState): Promise<Source | null> {
  const source = await trySource(session, change);
  return source.ok ? source.value : null;
}

/** All files as they are now, but for the folder of specs and changes. */
export function workingTree(session: Session): Promise<Result<FileTree>> {
  return session.once('working tree', async () => {
    const repo = await repository(session);
    const list = (git?: Git) => git?.workingTree([session.env.dir, WORK_FOLDER]) ?? treeWithoutGit(session);
    const listed = repo.ok ? await askGit(() => list(repo.value?.git)) : repo;
    return listed.ok ? listed : fail(listed.diagnostics.map(sourceUnknown));
  });
}

async function sourceOf(session: Session, change: ChangeWithState): Promise<Result<Source>> {
  const listed = await workingTree(session);
  if (!listed.ok) return listed;
  const [repo, tree] = [orRefuse(await repository(session)), listed.value];
  const isSource = await sourceTest(session, change);
  const pathsIn = (files: FileTree): string[] => [...files.keys()].filter(isSource).sort();
  const digestOf = (files: FileTree): string =>
    session.env.sha256(
      pathsIn(files)
        .map((path) => `${path}\0${files.get(path)}\n`)
        .join(''),
    );
  const digest = digestOf(tree);
  const treeAt = async (commit: string | null): Promise<FileTree | null> => {
    const outcome = await askGit(async () => (commit === null ? new Map() : ((await repo?.git.tree(commit)) ?? null)));
    return outcome.ok ? outcome.value : null;
  };
  const changedFrom = (before: FileTree | null): string[] | null =>
    before && differences(before, tree).filter(isSource);
  // What was marked was most likely committed already, or next. The digest tells for certain.
  const committedAs = async (mark: SourceMark): Promise<FileTree | null> => {
    const { commit } = mark;
    const head = repo?.head ?? null;
    const since = await askGit(async () => (repo && head && commit ? repo.git.commits(commit, head) : []));
    const next = since.ok ? since.value.slice(-MOST_COMMITS_TRIED).map(({ id }) => id) : [];
    for (const candidate of new Set([commit, ...next.reverse(), head])) {
      const files = await treeAt(candidate);
      if (files && digestOf(idsAsIn(mark, files)) === mark.digest) return files;
    }
    return null;
  };
  const rebuild = async (mark: SourceMark): Promise<FileTree | null> => {
    const differing = await readList(session, change.folder, mark);
    const committed = differing && (await treeAt(mark.commit));
    if (!committed) return committedAs(mark);
    const files = new Map(committed);
    for (const [path, id] of Object.entries(differing)) id === null ? files.delete(path) : files.set(path, id);
    return files;
  };
  const trees = new Map<string, Promise<FileTree | null>>();
  const treeOf = (mark: SourceMark): Promise<FileTree | null> =>
    entryOf(trees, `${mark.digest} ${mark.commit} ${mark.modes}`, async () => {
      const files = await rebuild(mark);
      return files && idsAsIn(mark, files);
    });
  const isAsMarked: Source['isAsMarked'] = (mark) =>
    mark.digest === digest || (!mark.modes && digestOf(idsAsIn(mark, tree)) === mark.digest);
  return result<Source>({
    isAsMarked,
    treeOf,
    digest,
    tree,
    isSource,
    async mark() {
      const committed = await treeAt(repo?.head ?? null);
      const differing = (changedFrom(committed) ?? pathsIn(tree)).map((path) => [path, tree.get(path) ?? null]);
      return {
        digest,
        commit: committed ? (repo?.head ?? null) : null,
        modes: true,
        differing: Object.fromEntries(differing),
      };
    },
    async changedSince(mark) {
      if (isAsMarked(mark)) return [];
      const before = await treeOf(mark);
      return before && differences(before, idsAsIn(mark, tree)).filter(isSource);
    },
    changedFrom: async (commit) => changedFrom(await treeAt(commit)),
  });
}

/** Outside a repository, every file is hashed but those that `.gitignore` files name. */
export async function treeWithoutGit(session: Session): Promise<FileTree> {
  const { fs, sha256, dir } = session.env;
  const tree: FileTree = new Map();
  const pending = [{ folder: '', outer: withIgnoreFile([], '', '.git\nnode_modules') }];
  for (const { folder, outer } of pending) {
    const own = await session.files.bytes(join(folder, '.gitignore'));
    const rules = withIgnoreFile(outer, folder, own && decode(own));
    for (const { name, kind } of (await fs.list(folder)) ?? []) {
      const path = join(folder, name);
      if ([dir, DATA_FOLDER, WORK_FOLDER].includes(path) || isIgnored(rules, path, kind === 'directory')) continue;
      if (kind === 'directory') pending.push({ folder: path, outer: rules });
      else if (kind === 'link') tree.set(path, sha256(await fs.realPath(path)));
      else if (kind === 'file')
        tree.set(path, withMode(sha256((await fs.read(path)) ?? ''), isExecutable((await fs.stat(path))?.mode ?? 0)));
    }
    if (tree.size > limits.folderFiles) refuse(pastLimit('folderFiles', 'The number of source files'));
  }
  return tree;
}

export const requireSource = async (session: Session, change: ChangeWithState): Promise<Source> =>
  orRefuse(await trySource(session, change));
