// Commits with a fixed author and time, so that a history made twice has the same ids.

import { execFileSync } from 'node:child_process';

const DATE = '2026-01-15T12:00:00Z';
const env = {
  GIT_CONFIG_GLOBAL: '',
  GIT_CONFIG_NOSYSTEM: '1',
  ...Object.fromEntries(
    ['AUTHOR', 'COMMITTER'].flatMap((who) => [
      [`GIT_${who}_NAME`, 'Test'],
      [`GIT_${who}_EMAIL`, 'test@example.com'],
      [`GIT_${who}_DATE`, DATE],
    ]),
  ),
};

export const git = (cwd, ...args) =>
  execFileSync('git', args, { cwd, env: { ...process.env, ...env }, encoding: 'utf8', stdio: 'pipe' }).trimEnd();

export function commit(cwd) {
  git(cwd, 'add', '--all');
  git(cwd, 'commit', '--quiet', '--allow-empty', '--message', 'Work');
}
