import { join } from 'node:path';
import { openProject } from 'specrail/node';
import { fakeClock } from 'specrail/testing';
import { scratchAt } from '../../packages/adapters/src/git/scratch-repository.ts';

export const SECRET = 'made-up-password';

/** A checkout with its project. Checks pass, the QA service `api` reports `issues`, and `e2e` prints a secret and fails. */
export async function member(repo) {
  const self = { ...repo, issues: [], exitCode: 0 };
  const run = async (command) => {
    if (command === 'api')
      repo.put({ '.specrail/work/.gitignore': '*\n', '.specrail/work/api.json': JSON.stringify(self.issues) });
    const exitCode = command === 'e2e' ? 1 : command === 'api' ? 0 : self.exitCode;
    return { exitCode, output: `Logging in with ${SECRET}`, timedOut: false };
  };
  self.project = await openProject(repo.folder, { run, clock: fakeClock(), durable: false });
  return self;
}

export function cloneOf(repo, name = 'clone') {
  const folder = join(repo.folder, '..', name);
  repo.git('clone', '--quiet', '.', folder);
  return member(scratchAt(folder));
}

/** Brings another checkout's commits in, commits any conflict with its markers, and gives the files that had one. */
export function bringIn(repo, other, how = 'merge') {
  const conflicts = [];
  repo.git('fetch', '--quiet', other.folder, 'main');
  let args = { merge: ['merge', '--no-edit'], rebase: ['rebase'], squash: ['merge', '--squash'] }[how].concat(
    'FETCH_HEAD',
  );
  while (args) {
    try {
      repo.git('-c', 'core.editor=true', ...args);
      args = null;
    } catch (failure) {
      const unmerged = repo.git('diff', '--name-only', '--diff-filter=U');
      if (!unmerged) throw failure;
      conflicts.push(...unmerged.split('\n'));
      // A state file that one side edited and the other archived goes with the archive.
      for (const line of repo.git('status', '--short').split('\n'))
        if (/^(?:UD|DU) /.test(line)) repo.git('rm', '--quiet', line.slice(3));
      repo.git('add', '--all');
      args = how === 'rebase' ? ['rebase', '--continue'] : null;
    }
  }
  repo.commit('Join');
  return conflicts;
}

/** The lines of the last commit that hold a text. */
export function committed(repo, text) {
  try {
    return repo.git('grep', '--fixed-strings', text, 'HEAD').split('\n');
  } catch {
    return [];
  }
}
