// Asks git, and turns its failures into results.

import { messageOf } from '../base/error.ts';
import { error } from '../base/report.ts';
import { fail, type Result, result } from '../base/result.ts';
import type { Git, GitState } from '../ports/git.ts';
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

/** The repository, or null where there is none. */
export function repository(session: Session): Promise<Result<(GitState & { git: Git }) | null>> {
  const { git } = session.env;
  return session.once('repository', () =>
    askGit(async () => {
      const state = await git?.state();
      return git && state ? { git, ...state } : null;
    }),
  );
}

/** Null where there is no commit, or git cannot say. */
export async function headCommit(session: Session): Promise<string | null> {
  const repo = await repository(session);
  return (repo.ok && repo.value?.head) || null;
}
