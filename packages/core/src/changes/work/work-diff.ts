// Reads a diff of the source in a form that a clean merge or rebase leaves alone.

import { entryOf } from '../../base/memo.ts';
import { attempt } from '../../base/result.ts';
import { decode } from '../../base/text.ts';
import type { FileTree, Git } from '../../ports/git.ts';
import { repositoryWithHead } from '../../store/repository.ts';
import type { Session } from '../../store/session.ts';
import { editOf, modeIn } from '../rules/git/edit-marks.ts';
import { differences, type Source } from './source.ts';

export interface Checkout {
  session: Session;
  source: Source;
  git: Git;
  head: string;
  branch: string | null;
}

export async function checkoutOf(session: Session, source: Source): Promise<Checkout | null> {
  const repo = await repositoryWithHead(session);
  return repo && { session, source, git: repo.git, head: repo.head, branch: repo.branch };
}

export const treeAt = ({ session, git }: Pick<Checkout, 'session' | 'git'>, commit: string): Promise<FileTree> =>
  entryOf(
    session.once('trees', () => new Map<string, Promise<FileTree>>()),
    commit,
    () => git.tree(commit),
  );

/** The source paths in which a commit, or else the working tree, differs from `base`. */
export const pathsFrom = async (checkout: Checkout, base: string, tip?: string): Promise<string[]> =>
  differences(await treeAt(checkout, base), tip ? await treeAt(checkout, tip) : checkout.source.tree).filter(
    checkout.source.isSource,
  );

const LONGEST_COMPARED = 1024 * 1024;

/** The diff from `base`, as one line for each file. */
export async function diffOf(checkout: Checkout, base: string, tip?: string): Promise<Map<string, string>> {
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

export const digestOf = ({ session }: Checkout, diff: ReadonlyMap<string, string>): string =>
  session.env.sha256([...diff.values()].sort().join(''));

export const partOf = ({ session }: Checkout, line: string): string => session.env.sha256(line).slice(0, 8);
