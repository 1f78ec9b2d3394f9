import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';
import { writeProject } from '../bench/make-project.mjs';
import { scratchFolder } from '../packages/adapters/src/git/scratch-repository.ts';

export const CASES = fileURLToPath(new URL('cases', import.meta.url));

/** A folder that lasts for one test, holding the given files or a copy of another folder. */
export function scratch(source = {}) {
  const folder = scratchFolder();
  if (typeof source === 'string') cpSync(source, folder, { recursive: true });
  else writeProject(folder, source);
  return folder;
}

/** A folder for what the tests of one file share. Call it at the file's top level. */
export function lastingFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'file-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  return folder;
}

export const git = (cwd, ...args) => execFileSync('git', args, { cwd, encoding: 'utf8', stdio: 'pipe' });

export const gitIn = (cwd) => git.bind(null, cwd);

/** Every file below a folder. Latin-1 keeps each byte apart. */
export function treeOf(folder, encoding = 'latin1') {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(
    paths.sort().map((path) => [relative(folder, path).replaceAll(sep, '/'), readFileSync(path, encoding)]),
  );
}

export const allCodesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);

export const codesOf = (outcome, severity = 'error') =>
  outcome.diagnostics.filter((found) => found.severity === severity).map((found) => found.code);

/** The files of a log in a snapshot, oldest first. `log` is a pattern for its folder below `openspec/.specrail/`. */
export const logFilesIn = (fs, log) =>
  Object.keys(fs.snapshot())
    .filter((path) => new RegExp(`^openspec/\\.specrail/${log}/[^/]+$`).test(path))
    .sort();

export const logLinesIn = (fs, log) =>
  logFilesIn(fs, log).flatMap((path) =>
    fs
      .snapshot()
      [path].trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  );
