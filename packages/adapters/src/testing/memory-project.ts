// A project in memory, with a fake for every port.

import { type FileContents, type MemoryFileSystem, memoryFileSystem, type ProjectOptions } from '@specrail/core';
import { expectOptions, memoByText, PROJECT_OPTIONS, sha256 } from '@specrail/core/internal';
import { withBuiltIns } from '../built-ins.ts';
import { createProject, type Project } from '../project.ts';
import type { AnySchema } from '../typed-schemas.ts';
import { type FakeClock, fakeClock } from './fake-clock.ts';
import { type FakeGit, fakeGit } from './fake-git.ts';
import { type FakeRunner, fakeRunner } from './fake-runner.ts';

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
  const fakes = { fs, git: fakeGit(fs), run: fakeRunner(), clock: fakeClock() };
  return { ...createProject<S>(withBuiltIns({ sha256: hash, ...fakes, ...options })), ...fakes };
}
