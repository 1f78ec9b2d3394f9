import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** Does `work` in a new git repository whose first commit holds `files`, and then removes it. */
export async function inScratchRepository(files, work) {
  const folder = mkdtempSync(join(tmpdir(), 'specrail-example-'));
  const git = (...args) => execFileSync('git', args, { cwd: folder, encoding: 'utf8', stdio: 'pipe' });
  const read = (path) => readFileSync(join(folder, path), 'utf8');
  const write = (path, text) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  const commit = (message) => {
    git('add', '--all');
    git('commit', '--message', message);
  };
  try {
    git('init', '--initial-branch=main');
    git('config', 'user.name', 'Example');
    git('config', 'user.email', 'example@example.invalid');
    git('config', 'commit.gpgsign', 'false');
    for (const [path, text] of Object.entries(files)) write(path, text);
    commit('Start');
    await work({ folder, git, read, write, commit });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
