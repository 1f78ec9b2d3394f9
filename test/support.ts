import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { matchers } from 'specrail/testing';
import { expect, onTestFinished } from 'vitest';
import { writeProject } from '../bench/make-project.mjs';

expect.extend(matchers);

export const CASES = fileURLToPath(new URL('cases', import.meta.url));

/** A folder that lasts for one test, holding the given files or a copy of another folder. */
export function scratch(source = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'specrail-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  if (typeof source === 'string') cpSync(source, folder, { recursive: true });
  else writeProject(folder, source);
  return folder;
}

/** Every file below a folder. Latin-1 keeps each byte apart. */
export function treeOf(folder, encoding = 'latin1') {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.sort().map((path) => [relative(folder, path), readFileSync(path, encoding)]));
}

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
