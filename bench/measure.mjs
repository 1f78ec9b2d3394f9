import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeProject } from './make-project.mjs';

export const scratchRoot = mkdtempSync(join(tmpdir(), 'specrail-bench-'));
process.on('exit', () => rmSync(scratchRoot, { recursive: true, force: true }));

/** Writes a project into a new folder. */
export function onDisk(files) {
  const folder = mkdtempSync(join(scratchRoot, 'project-'));
  writeProject(folder, files);
  return folder;
}

const git = (cwd, command) => execFileSync('git', command.split(' '), { cwd });

export function commit(root, path) {
  git(root, `add ${path}`);
  git(root, '-c user.name=bench -c user.email=bench@example.com commit -qm edit');
}

/** Commits a folder's files to a new repository. */
export function inRepository(root) {
  git(root, 'init -q -b main');
  commit(root, '.');
  return root;
}

export const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

/**
 * Times several contenders in turns, so that a busy moment hits them alike, and gives each one's median in
 * milliseconds. The first third of the rounds only warms up. What `before` returns is passed in, untimed.
 */
export async function race(contenders, { before, seconds = 2, fewest = 9, most = 600 } = {}) {
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  const deadline = performance.now() + seconds * 1000;
  for (let round = 0; round < most && (round < fewest || performance.now() < deadline); round++) {
    for (const [name, run] of Object.entries(contenders)) {
      const input = await before?.(name);
      const start = performance.now();
      await run(input);
      times[name].push(performance.now() - start);
    }
  }
  return Object.fromEntries(
    Object.entries(times).map(([name, all]) => [name, median(all.slice(Math.floor(all.length / 3)))]),
  );
}

export const ms = (time) => (time === undefined ? '' : time < 10 ? time.toFixed(2) : time.toFixed(0));

export const verdict = (isMet) => (isMet ? 'met' : '**missed**');

/** Prints a Markdown table, a row at a time as the rows arrive. */
export async function table(title, header, rows) {
  const line = (cells) => `| ${cells.join(' | ')} |`;
  let isOpen = false;
  for await (const row of rows) {
    if (!isOpen) console.log(`\n## ${title}\n\n${line(header)}\n${line(header.map(() => '---'))}`);
    isOpen = true;
    console.log(line(row));
  }
}

/** Git trusts its index only for files that are older than it, as in a checkout that has been in use. */
export async function settled(root) {
  await new Promise((resolve) => setTimeout(resolve, 1100));
  git(root, 'status --porcelain');
  return root;
}
