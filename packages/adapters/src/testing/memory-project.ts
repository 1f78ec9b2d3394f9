// A project in memory, with a fake for every port.

import {
  type FileContents,
  type MemoryFileSystem,
  memoryFileSystem,
  type ProjectOptions,
  SpecrailError,
} from '@specrail/core';
import {
  environmentOf,
  expectOptions,
  memoByText,
  PROJECT_OPTIONS,
  read,
  reportingChecks,
  sha256,
} from '@specrail/core/internal';
import { withBuiltIns } from '../built-ins.ts';
import { createProject } from '../create-project.ts';
import type { Project } from '../project.ts';
import type { AnySchema } from '../typed-schemas.ts';
import { type FakeClock, fakeClock } from './fake-clock.ts';
import { type FakeGit, fakeGit } from './fake-git.ts';
import { type FakeRunner, reportingRunner } from './fake-runner.ts';

/** A project in memory, with its fakes at hand. A port that the options replace is not the one here. */
export interface MemoryProject<S extends AnySchema = AnySchema> extends Project<S> {
  fs: MemoryFileSystem;
  /** A repository on `main` with no commits yet. */
  git: FakeGit;
  /** Every command succeeds until `run.outcomes` says otherwise. */
  run: FakeRunner;
  clock: FakeClock;
}

/** Options of `memoryProject`. */
export interface MemoryOptions extends Partial<ProjectOptions> {
  /** Shares another project's files, as a second process would. */
  fs?: MemoryFileSystem;
}

// The portable hash is slow, and a write hashes each text three times: as new, as read, and as replaced.
const hashText = memoByText(sha256);
const hash = (content: string | Uint8Array): string =>
  typeof content === 'string' ? hashText(content) : sha256(content);

/** Makes a project with no disk, git or shell behind it. `files` maps paths such as `openspec/config.yaml` to text. */
export function memoryProject<S extends AnySchema = AnySchema>(
  files: FileContents = {},
  options: MemoryOptions = {},
): MemoryProject<S> {
  expectOptions(options, PROJECT_OPTIONS);
  const fs = options.fs ?? memoryFileSystem();
  fs.put(files);
  const run = reportingRunner({}, async (command, report) => {
    const path = await reportPath(project, command);
    if (!path) throw new SpecrailError('misuse', `"${command}" has "tests", and config.yaml names no report for it.`);
    fs.put({ [path]: report });
  });
  const fakes = { fs, git: fakeGit(fs), run, clock: fakeClock() };
  const project = { ...createProject<S>(withBuiltIns({ sha256: hash, ...fakes, ...options })), ...fakes };
  return project;
}

/** A path that fits the first glob of a command's reports. */
export async function reportPath(project: object, command: string): Promise<string | undefined> {
  const checks = await read(environmentOf(project), (session) => reportingChecks(session));
  const [glob] = (checks.ok && checks.value.find((check) => check.command === command)?.globs) || [];
  return glob
    ?.replaceAll('**/', '')
    .replace(/\*+/g, 'report')
    .replace(/(?<!\.xml)$/i, glob.endsWith('*') ? '.xml' : '');
}
