// Asks git what the task loop needs to know.

import {
  DATA_FOLDER,
  dirname,
  isWithin,
  LOCAL_FOLDER,
  SCRATCH_FOLDER,
  sharedFolder,
  WORK_FOLDER,
} from '../base/paths.ts';
import { error, warning } from '../base/report.ts';
import { orRefuse, refuse } from '../base/result.ts';
import { differences, reportsOf } from '../changes/work/source.ts';
import { treeAt } from '../changes/work/work-diff.ts';
import type { FileTree, Git } from '../ports/git.ts';
import { contributionsTo } from '../store/feature.ts';
import { repository } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import type { TaskInHand } from './rules/loop-state.ts';
import { PACKAGE_CONTEXT, packageText, shortRange } from './rules/package.ts';
import { submoduleWork } from './submodules.ts';

/** The commits, stat and diff of a range, as one text. */
export interface ReviewPackage {
  base: string;
  head: string;
  /** How many commits the range holds. */
  commits: number;
  text: string;
}

/** Whether tools write this file to keep their place. The programs and settings in `.specrail/` are work like any other. */
function isState(path: string, { changesFolder, env }: Session, otherTools: readonly string[]): boolean {
  if (dirname(path) === DATA_FOLDER) return /\.jsonl?$|\/review-[^/]*\.md$/.test(path);
  if (isWithin(changesFolder, path)) return path.includes(`/${DATA_FOLDER}/`);
  return [sharedFolder(env.dir), LOCAL_FOLDER, SCRATCH_FOLDER, WORK_FOLDER, ...otherTools].some((folder) =>
    isWithin(folder, path),
  );
}

/** What the loop needs to know from git, for the length of one call. */
export class ReviewRepository {
  private constructor(
    private readonly session: Session,
    private readonly git: Git,
    readonly head: string,
    private readonly isState: (path: string) => boolean,
    private readonly plan?: string,
  ) {}

  /** Edits to `plan` do not count as work, since ticking a box is one. */
  static async open(session: Session, plan?: string): Promise<ReviewRepository> {
    const found = orRefuse(await repository(session));
    const otherTools = await contributionsTo(session.env, 'stateFolder');
    const isReport = await reportsOf(session);
    const isNoWork = (path: string): boolean => isState(path, session, otherTools) || isReport(path);
    if (found?.head) return new ReviewRepository(session, found.git, found.head, isNoWork, plan);
    const fix = 'Run "git init" if need be, and make a first commit.';
    return refuse(error('commit-required', 'Reviews read commits, and this project has none.', { fix }));
  }

  // A step asks the same few questions many times, and on disk each starts git.
  async find(revision: string | undefined): Promise<string | null> {
    if (revision === undefined) return null;
    return revision === this.head
      ? revision
      : this.session.once(`review commit ${revision}`, () => this.git.resolve(revision));
  }

  async mergeBase(a: string, b: string): Promise<string | null> {
    return a === b ? a : this.session.once(`review merge base ${a} ${b}`, () => this.git.mergeBase(a, b));
  }

  async resolve(revision: string): Promise<string> {
    const fix = 'Give a branch, a tag or a commit id. In a shallow clone, fetch more history.';
    return (await this.find(revision)) ?? refuse(error('revision-unknown', `"${revision}" names no commit.`, { fix }));
  }

  /** Where HEAD's history meets a commit's: the commit itself, unless history has been rewritten. */
  async forkPoint(revision: string | undefined): Promise<string | null> {
    const commit = await this.find(revision);
    return commit && this.mergeBase(commit, this.head);
  }

  private tree(commit: string): Promise<FileTree> {
    return treeAt({ session: this.session, git: this.git }, commit);
  }

  isBookkeeping(path: string): boolean {
    return path === this.plan || this.isState(path);
  }

  private workBetween(a: FileTree, b: FileTree): string[] {
    return differences(a, b).filter((path) => !this.isBookkeeping(path));
  }

  /** Whether HEAD holds other work than a commit did. A commit that is gone counts as different. */
  async movedSince(commit: string | undefined): Promise<boolean> {
    if (commit === this.head) return false;
    const known = await this.find(commit);
    return !known || (await this.changedBetween(known)).length > 0;
  }

  /** The files of work in which two commits differ. */
  async changedBetween(from: string, to = this.head): Promise<string[]> {
    return this.workBetween(await this.tree(from), await this.tree(to));
  }

  /** Whether HEAD is this commit, or follows it with nothing but bookkeeping. */
  async standsAt(commit: string | undefined): Promise<boolean> {
    return commit === this.head || ((await this.forkPoint(commit)) === commit && !(await this.movedSince(commit)));
  }

  /** The files that differ from HEAD, less the documents and state of changes. A deleted one has the id ''. */
  async uncommitted(): Promise<TaskInHand['dirty']> {
    const now = await this.git.workingTree([sharedFolder(this.session.env.dir)]);
    const paths = this.workBetween(await this.tree(this.head), now);
    return paths.flatMap((path) =>
      isWithin(this.session.changesFolder, path) ? [] : { path, id: now.get(path) ?? '' },
    );
  }

  async textsAtHead(paths: readonly string[]): Promise<(string | null)[]> {
    return paths.length > 0 ? this.git.readAt(paths.map((path) => ({ commit: this.head, path }))) : [];
  }

  /** With `only`, the diff is of those files. */
  async package(from: string, to: string, only?: ReadonlySet<string>): Promise<ReviewPackage> {
    const [base, head] = [await this.resolve(from), await this.resolve(to)];
    const range = shortRange(base, head);
    const fix = 'Commit the work, and give as base the commit that was HEAD before it began.';
    if ((await this.mergeBase(base, head)) !== base) {
      refuse(error('range-reversed', `In ${range}, the base is not an ancestor of the head.`, { fix }));
    }
    const paths = differences(await this.tree(base), await this.tree(head));
    const omit = paths.filter((path) => this.isState(path) || only?.has(path) === false);
    const diff = await this.git.diff(base, head, PACKAGE_CONTEXT, omit);
    if (diff.patch === '') refuse(error('range-empty', `${range} changes nothing.`, { fix }));
    const commits = await this.git.commits(base, head, { withMessages: true });
    const submodules = await submoduleWork(this.git, diff.patch);
    for (const work of submodules) {
      if (!('unseen' in work)) continue;
      const message = `The review cannot show the work inside this submodule. ${work.unseen}`;
      const place = {
        file: work.path,
        fix: 'Check it out with its history, or have it reviewed in its own repository.',
      };
      this.session.note([warning('submodule-unseen', message, place)]);
    }
    return {
      base,
      head,
      commits: commits.length,
      text: packageText(base, head, { commits, ...diff }, paths.filter(this.isState).length, submodules),
    };
  }
}
