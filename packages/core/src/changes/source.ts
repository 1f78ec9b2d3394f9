// Reads the project's source as one change sees it, and what has changed in it.

import { isIgnored, withIgnoreFile } from '../base/ignore.ts';
import { limits, pastLimit } from '../base/limits.ts';
import { entryOf } from '../base/memo.ts';
import { DATA_FOLDER, isWithin, join, WORK_FOLDER } from '../base/paths.ts';
import { refuse } from '../base/result.ts';
import { decode } from '../base/text.ts';
import type { FileTree } from '../ports/git.ts';
import { isProse, testOfAny } from '../schema/rules/path-patterns.ts';
import { askGit, repository } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import type { ChangeWithState } from './load-state.ts';
import type { SourceMark } from './rules/record.ts';
import { sourceUnknown } from './rules/source-unknown.ts';
import { fieldPaths } from './rules/state.ts';

/** The project's source as one change sees it: all files but the process's own documents. */
export interface Source {
  digest: string;
  /** A mark to store, so that later changes can be named. */
  mark(): Promise<SourceMark>;
  /** The files that differ from a mark. Null when some do and git can no longer say which. */
  changedSince(mark: SourceMark): Promise<string[] | null>;
  /** The files that differ from a commit. */
  changedFrom(commit: string): Promise<string[] | null>;
}

function sourceTest(session: Session, { id, folder, state, schema }: ChangeWithState): (path: string) => boolean {
  const own = [session.env.dir, DATA_FOLDER, WORK_FOLDER];
  // Only prose can be exempted through a field, or naming a source file as the report would hide its edits.
  const recorded = new Set(
    fieldPaths(schema, state)
      .map(([, path]) => path)
      .filter(isProse),
  );
  const isDocument = testOfAny(schema.write?.documents, { change: id, folder, state });
  return (path) => !recorded.has(path) && !own.some((prefix) => isWithin(prefix, path)) && !isDocument(path);
}

export function differences(before: FileTree, after: FileTree): string[] {
  const changed = [...before.keys()].filter((path) => !after.has(path));
  for (const [path, id] of after) if (before.get(path) !== id) changed.push(path);
  return changed.sort();
}

/** Null when git fails, since an unknown tree must not pass for an unchanged one. */
export const readSource = (session: Session, change: ChangeWithState): Promise<Source | null> =>
  entryOf(
    session.once('sources', () => new Map<ChangeWithState, Promise<Source | null>>()),
    change,
    () => sourceOf(session, change),
  );

async function sourceOf(session: Session, change: ChangeWithState): Promise<Source | null> {
  const found = await repository(session);
  if (!found.ok) return null;
  const repo = found.value;
  const listed = await session.once('working tree', () =>
    askGit(() => (repo ? repo.git.workingTree() : treeWithoutGit(session))),
  );
  if (!listed.ok) return null;
  const tree = listed.value;
  const isSource = sourceTest(session, change);
  const paths = [...tree.keys()].filter(isSource).sort();
  const digest = session.env.sha256(paths.map((path) => `${path}\0${tree.get(path)}\n`).join(''));
  const treeAt = async (commit: string | null): Promise<FileTree | null> => {
    const outcome = await askGit(async () => (commit === null ? new Map() : ((await repo?.git.tree(commit)) ?? null)));
    return outcome.ok ? outcome.value : null;
  };
  const changedFrom = (before: FileTree | null): string[] | null =>
    before && differences(before, tree).filter(isSource);
  return {
    digest,
    async mark() {
      const committed = await treeAt(repo?.head ?? null);
      const differing = (changedFrom(committed) ?? paths).map((path) => [path, tree.get(path) ?? null]);
      return { digest, commit: committed ? (repo?.head ?? null) : null, differing: Object.fromEntries(differing) };
    },
    async changedSince(mark) {
      if (mark.digest === digest) return [];
      const committed = await treeAt(mark.commit);
      const before = committed && new Map(committed);
      for (const [path, id] of Object.entries(mark.differing))
        id === null ? before?.delete(path) : before?.set(path, id);
      return changedFrom(before);
    },
    changedFrom: async (commit) => changedFrom(await treeAt(commit)),
  };
}

/** Outside a repository, every file is hashed but those that `.gitignore` files name. */
async function treeWithoutGit(session: Session): Promise<FileTree> {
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
      else if (kind !== 'other')
        tree.set(path, sha256(kind === 'link' ? await fs.realPath(path) : ((await fs.read(path)) ?? '')));
    }
    if (tree.size > limits.folderFiles) refuse(pastLimit('folderFiles', 'The number of source files'));
  }
  return tree;
}

export const requireSource = async (session: Session, change: ChangeWithState): Promise<Source> =>
  (await readSource(session, change)) ?? refuse(sourceUnknown());
