// Asks git, and turns its failures into results.

import { messageOf } from '../base/error.ts';
import { error } from '../base/report.ts';
import { fail, type Result, result } from '../base/result.ts';
import type { Git, GitState, HeadMove } from '../ports/git.ts';
import type { Session } from './session.ts';

/** Turns a failure of git into a result, so that each caller can fall on its strict side. */
export async function askGit<T>(question: () => Promise<T>): Promise<Result<T>> {
  try {
    return result(await question());
  } catch (thrown) {
    return fail([
      error('git-failed', `Git could not answer: ${messageOf(thrown)}`, {
        fix: 'Mend what "git status" reports, then try again.',
      }),
    ]);
  }
}

export type Repository = GitState & { git: Git };

/** The repository, or null where there is none. */
export function repository(session: Session): Promise<Result<Repository | null>> {
  const { git } = session.env;
  return session.once('repository', () =>
    askGit(async () => {
      const state = await git?.state();
      return git && state ? { git, ...state } : null;
    }),
  );
}

/** The same, but null also where there is no commit, or git cannot say. */
export async function repositoryWithHead(session: Session): Promise<(Repository & { head: string }) | null> {
  const found = await repository(session);
  const repo = found.ok ? found.value : null;
  return repo?.head ? { ...repo, head: repo.head } : null;
}

export const headCommit = async (session: Session): Promise<string | null> =>
  (await repositoryWithHead(session))?.head ?? null;

/** Empty where the git port has none. */
export const reflogOf = (session: Session, git: Git): Promise<HeadMove[]> =>
  session.once('reflog', async () => (await git.reflog?.()) ?? []);
