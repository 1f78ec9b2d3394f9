// Answers the git port's questions about a real folder.

import fs from 'node:fs';
import path from 'node:path';
import type { FileSystem, Git, GitState } from '@specrail/core';
import { join, rethrow } from '@specrail/core/internal';
import { checkoutFiles } from '../git/checkout-files.ts';
import { noCommit, noRepository } from '../git/objects.ts';
import {
  findRepository,
  isFullId,
  nestedId,
  type Repository,
  readShallow,
  readState,
  readSurroundings,
  submoduleFolder,
} from '../git/repository.ts';
import { STAT_WIDTH } from '../git/stat.ts';
import { nodeFileSystem } from './fs.ts';
import { readHistory } from './git-history.ts';
import { LOG, readFiles, readMergeBase, readTree, resolveCommit, type WorkingRoot } from './git-objects.ts';
import { GitMissing, gitAnswer, runGit, zeroFields } from './git-program.ts';
import { readWorkingTree } from './git-working-tree.ts';
import { sha256 } from './hash.ts';
import { absoluteOn, withOtherVolumes } from './volumes.ts';

/** It asks the `git` program, or isomorphic-git where there is none. */
export function gitOnDisk(absolute: string): Required<Git> {
  const program = programGit(absolute);
  let fallback: Git | undefined;
  async function call<T>(ask: (git: Git) => Promise<T>): Promise<T> {
    try {
      return await ask(fallback ?? program);
    } catch (thrown) {
      if (!(thrown instanceof GitMissing)) rethrow(thrown);
      const { isomorphicGit } = await import('../git/isomorphic.ts');
      const { disk, inside } = onWholeDisk(absolute);
      const readLink = async (link: string): Promise<string> => fs.readlinkSync(path.join(disk.root as string, link));
      // In the hook, the library program stands in for that module, and gives a promise.
      fallback = await isomorphicGit(disk, { folder: inside, readLink });
      return call(ask);
    }
  }
  return {
    state: () => call((git) => git.state()),
    resolve: (revision) => call((git) => git.resolve(revision)),
    mergeBase: (a, b) => call((git) => git.mergeBase(a, b)),
    history: (...args) => call((git) => git.history(...args)),
    readAt: (files) => call((git) => git.readAt(files)),
    tree: (commit) => call((git) => git.tree(commit)),
    workingTree: (unneeded) => call((git) => git.workingTree(unneeded)),
    commits: (...args) => call((git) => git.commits(...args)),
    diff: (...args) => call((git) => git.diff(...args)),
    ...checkoutFiles(async () => (await locate(onWholeDisk(absolute))) ?? Promise.reject(noRepository())),
    async submodule(name) {
      const { disk, inside } = onWholeDisk(absolute);
      const inner = await submoduleFolder(disk, inside, name);
      return inner === null ? null : gitOnDisk(path.resolve(disk.root + inner));
    },
  };
}

interface OnDisk {
  disk: FileSystem;
  inside: string;
}

/** A repository can start above the project, and a linked worktree's can be anywhere. */
function onWholeDisk(folder: string): OnDisk {
  const real = fs.realpathSync.native(folder);
  const { root } = path.parse(real);
  const home = nodeFileSystem(root);
  const open = (other: string): FileSystem | null => (fs.existsSync(other) ? nodeFileSystem(other) : null);
  return {
    disk: root === '/' ? home : withOtherVolumes(home, open),
    inside: real.slice(root.length).replaceAll(path.sep, '/'),
  };
}

interface Place extends WorkingRoot {
  disk: FileSystem;
  repository: Repository;
}

async function locate({ disk, inside }: OnDisk): Promise<Place | null> {
  const repository = await findRepository(disk, inside);
  return repository && { disk, repository, top: disk.root + repository.top, prefix: repository.prefix };
}

async function stateOf({ disk, repository, top }: Place): Promise<GitState> {
  return (
    (await readState(disk, repository)) ?? {
      head: await gitAnswer(top, ['rev-parse', '--quiet', '--verify', 'HEAD']),
      branch: (await gitAnswer(top, ['symbolic-ref', '--quiet', 'HEAD']))?.replace(/^refs\/heads\//, '') ?? null,
      ...(await readSurroundings(disk, repository)),
    }
  );
}

/** The port's `state` with no fallback, for a program that must stay small. */
export async function gitState(folder: string): Promise<GitState | null> {
  const place = await locate(onWholeDisk(folder));
  return place && stateOf(place);
}

async function resolve(place: Place, revision: string): Promise<string | null> {
  if (revision === 'HEAD') return (await stateOf(place)).head;
  // A colon would start a path or a search of messages.
  return /^$|[\s:\0]/.test(revision) ? null : resolveCommit(place.top, revision);
}

/** Only full ids go on a command line, so a revision can never act as an option. */
async function idOf(place: Place, revision: string): Promise<string> {
  const id = isFullId(revision) ? revision : await resolve(place, revision);
  if (!id) throw noCommit(revision);
  return id;
}

/** Stands for the edge of a shallow clone, which moves when more is fetched. */
const boundaryOf = async ({ disk, repository }: Place): Promise<string> => sha256(await readShallow(disk, repository));

/** Git's defaults for the few settings that reach `git diff-tree`. */
const DIFF_DEFAULTS = [
  'core.quotePath=true',
  'core.abbrev=7',
  'core.attributesFile=',
  'core.bigFileThreshold=512m',
  'diff.indentHeuristic=true',
  'diff.renameLimit=1000',
  'diff.suppressBlankEmpty=false',
];

function programGit(folder: string): Git {
  let known: OnDisk | undefined;
  let lastFound: Place | null = null;
  function onDisk(): OnDisk {
    known ??= onWholeDisk(folder);
    return known;
  }
  async function open(): Promise<Place> {
    const place = await locate(onDisk());
    if (!place) throw noRepository();
    return place;
  }
  return {
    async state() {
      lastFound = await locate(onDisk());
      return lastFound && stateOf(lastFound);
    },
    resolve: async (revision) => resolve(await open(), revision),
    async mergeBase(a, b) {
      const place = await open();
      return readMergeBase(place.top, [await idOf(place, a), await idOf(place, b)], await boundaryOf(place));
    },
    async history(paths, limit, options) {
      const place = (options?.at && lastFound) || (await open());
      const { head, shallow } = options?.at ?? (await stateOf(place));
      if (!head) return new Map(paths.map((file) => [file, []]));
      const boundary = shallow ? await boundaryOf(place) : '';
      const packFolder = absoluteOn(place.disk, `${place.repository.commonDir}/objects/pack`);
      return readHistory({ packFolder, ...place }, { head, boundary }, paths, limit, options);
    },
    async readAt(files) {
      const place = await open();
      const ids = new Map<string, string>();
      for (const { commit } of files) if (!ids.has(commit)) ids.set(commit, await idOf(place, commit));
      return readFiles(
        place,
        files.map((file) => ({ ...file, commit: ids.get(file.commit) as string })),
      );
    },
    async tree(commit) {
      const place = await open();
      return readTree(place, await idOf(place, commit));
    },
    workingTree: async (unneeded) => readWorkingTree(await open(), (nested) => nestedId(programGit(nested)), unneeded),
    async commits(base, head, { withMessages } = {}) {
      const place = await open();
      const range = `${await idOf(place, base)}..${await idOf(place, head)}`;
      const format = `--format=%H %s%n${withMessages ? '%B' : ''}`;
      return zeroFields(await runGit(place.top, [...LOG, format, range, '--'])).map((entry) => {
        const [space, end] = [entry.indexOf(' '), entry.indexOf('\n')];
        const summary = { id: entry.slice(0, space), subject: entry.slice(space + 1, end) };
        return withMessages ? { ...summary, message: entry.slice(end).trim() } : summary;
      });
    },
    async diff(base, head, context, omit = []) {
      const place = await open();
      const flags = ['-r', '-M', `--stat=${STAT_WIDTH}`, `-U${context}`, '--ignore-submodules=none'];
      if (place.prefix) flags.push(`--relative=${place.prefix}/`);
      const range = [await idOf(place, base), await idOf(place, head)];
      const excluded = omit.map((file) => `:(exclude,literal)${join(place.prefix, file)}`);
      const args = ['--no-replace-objects', 'diff-tree', ...flags, ...range, '--', ...excluded];
      const output = (await runGit(place.top, args, { config: DIFF_DEFAULTS })).toString();
      const gap = output.indexOf('\n\n');
      return { stat: output.slice(0, gap + 1), patch: output.slice(gap + 2) };
    },
  };
}
