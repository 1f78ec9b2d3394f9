import { isWithin } from '../../base/paths.ts';
import { refuse } from '../../base/result.ts';
import { WORK_FOLDER } from '../../plan/lock.ts';
import type { FileTree, Git } from '../../ports/git.ts';
import { error } from '../../review/codes.ts';
import { PACKAGE_CONTEXT, packageText, shortRange } from '../../review/package.ts';
import type { Work } from '../../review/state.ts';
import { DATA_FOLDER, type Session } from '../session.ts';

/** The commits, stat and diff of a range, as one text. */
export interface ReviewPackage {
  base: string;
  head: string;
  /** How many commits the range holds. */
  commits: number;
  text: string;
}

const BOOKKEEPING = new Set([DATA_FOLDER, WORK_FOLDER, '.superpowers']);

/** What the loop needs to know from git, for the length of one call. */
export class Repository {
  private constructor(
    private readonly session: Session,
    private readonly git: Git,
    readonly head: string,
    private readonly plan?: string,
  ) {}

  /** Edits to `plan` do not count as work, since ticking a box is one. */
  static async open(session: Session, plan?: string): Promise<Repository> {
    const { git } = session.env;
    const head = (await git?.state())?.head;
    if (git && head) return new Repository(session, git, head, plan);
    const fix = 'Run "git init" if need be, and make a first commit.';
    return refuse(error('commit-required', 'Reviews read commits, and this project has none.', { fix }));
  }

  find(revision: string | undefined): Promise<string | null> {
    return revision === undefined ? Promise.resolve(null) : this.git.resolve(revision);
  }

  async resolve(revision: string): Promise<string> {
    const fix = 'Give a branch, a tag or a commit id. In a shallow clone, fetch more history.';
    return (await this.find(revision)) ?? refuse(error('revision-unknown', `"${revision}" names no commit.`, { fix }));
  }

  /** Where HEAD's history meets a commit's: the commit itself, unless history has been rewritten. */
  async forkPoint(revision: string | undefined): Promise<string | null> {
    const commit = await this.find(revision);
    return commit && this.git.mergeBase(commit, this.head);
  }

  private tree(commit: string): Promise<FileTree> {
    return this.session.once(`review tree ${commit}`, () => this.git.tree(commit));
  }

  isBookkeeping(path: string): boolean {
    return path === this.plan || path.split('/').some((name) => BOOKKEEPING.has(name));
  }

  private differences(a: FileTree, b: FileTree): string[] {
    return [...new Set([...a.keys(), ...b.keys()])].filter(
      (path) => a.get(path) !== b.get(path) && !this.isBookkeeping(path),
    );
  }

  /** Whether HEAD holds other work than a commit did. A commit that is gone counts as different. */
  async movedSince(commit: string | undefined): Promise<boolean> {
    if (commit === this.head) return false;
    const known = await this.find(commit);
    return !known || this.differences(await this.tree(known), await this.tree(this.head)).length > 0;
  }

  /** Whether HEAD is this commit, or follows it with nothing but bookkeeping. */
  async standsAt(commit: string | undefined): Promise<boolean> {
    return commit === this.head || ((await this.forkPoint(commit)) === commit && !(await this.movedSince(commit)));
  }

  /** The files that differ from HEAD, less the documents and state of changes. A deleted one has the id ''. */
  async uncommitted(): Promise<Work['dirty']> {
    const now = await this.git.workingTree();
    const paths = this.differences(await this.tree(this.head), now);
    return paths.flatMap((path) =>
      isWithin(this.session.changesFolder, path) ? [] : { path, id: now.get(path) ?? '' },
    );
  }

  async package(from: string, to: string): Promise<ReviewPackage> {
    const [base, head] = [await this.resolve(from), await this.resolve(to)];
    const range = shortRange(base, head);
    const fix = 'Commit the work, and give as base the commit that was HEAD before it began.';
    if ((await this.git.mergeBase(base, head)) !== base) {
      refuse(error('range-reversed', `In ${range}, the base is not an ancestor of the head.`, { fix }));
    }
    const diff = await this.git.diff(base, head, PACKAGE_CONTEXT);
    if (diff.patch === '') refuse(error('range-empty', `${range} changes nothing.`, { fix }));
    const commits = await this.git.commits(base, head);
    return { base, head, commits: commits.length, text: packageText(base, head, commits, diff) };
  }
}
