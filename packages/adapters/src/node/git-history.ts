// Reads the versions of files through the `git` program, with a fixed number of calls however many there are.

import fs from 'node:fs';
import type { FileVersion, HistoryOptions } from '@specrail/core';
import { dirname, entryOf, isWithin, join } from '@specrail/core/internal';
import { MODE } from '../git/objects.ts';
import { cached, ENTRY_COST, LOG, readBlobs, type WorkingRoot } from './git-objects.ts';
import { PLAINLY, runGit, tryGit, zeroFields } from './git-program.ts';

/** `boundary` stands for the edge of a shallow clone, which moves when more is fetched. */
interface Tip {
  head: string;
  boundary: string;
}

export async function readHistory(
  checkout: WorkingRoot & { packFolder: string },
  tip: Tip,
  paths: readonly string[],
  limit: number,
  { movedWithin, withTimes, withRewritten }: HistoryOptions = {},
): Promise<Map<string, FileVersion[]>> {
  const { top, prefix, packFolder } = checkout;
  const folder = movedWithin === undefined ? undefined : join(prefix, movedWithin);
  const logs = await cached(
    paths.map((path) => join(prefix, path)),
    (path) => `log\0${top}\0${tip.head}\0${tip.boundary}\0${path}\0${folder}`,
    (missing) =>
      folder === undefined ? logVersions(top, [tip.head], missing) : logAcrossMoves(top, tip.head, missing, folder),
    (versions) => versions.length * 2 * ENTRY_COST,
  );
  const rewritten = withRewritten ? await logRewritten(checkout, tip.head, paths) : [];
  const newest = logs.map((versions, i) => [...versions.slice(0, limit), ...(rewritten[i] ?? []).slice(0, limit)]);
  const ids = newest.flatMap((versions) => versions.map(({ blob }) => blob));
  const texts = await readBlobs(top, ids, (missing) => fetchTogether(top, packFolder, missing));
  let next = 0;
  return new Map(
    newest.map((versions, i) => [
      paths[i] as string,
      versions.map(({ commit, time, isRewritten }) => ({
        commit,
        text: texts[next++] as string,
        ...(withTimes && { time }),
        ...(isRewritten && { isRewritten }),
      })),
    ]),
  );
}

/** The reflog changes while HEAD stays, so this is not cached. It is only extra evidence, so a damaged one gives none. */
async function logRewritten(
  { top, prefix }: WorkingRoot,
  head: string,
  paths: readonly string[],
): Promise<Version[][]> {
  const inRepository = paths.map((path) => join(prefix, path));
  const logs = await logVersions(top, ['--reflog', `^${head}`], inRepository).catch(() => []);
  return logs.map((versions) => versions.map((version) => ({ ...version, isRewritten: true })));
}

/** In a partial clone, `cat-file` goes to the remote for each object that it lacks. `pack-objects` asks for all at once. */
async function fetchTogether(top: string, packFolder: string, ids: string[]): Promise<void> {
  const isPartial =
    ids.length > 1 &&
    fs.existsSync(packFolder) &&
    fs.readdirSync(packFolder).some((name) => name.endsWith('.promisor'));
  if (isPartial)
    await runGit(top, ['pack-objects', '--stdout', '--quiet', '--window=0'], { input: `${ids.join('\n')}\n` });
}

const MOST_MOVES = 8;

async function logAcrossMoves(top: string, head: string, paths: string[], folder: string): Promise<Version[][]> {
  const logs = await logVersions(top, [head], paths);
  let ends = logs.map((versions, i) => ({ versions, path: paths[i] as string }));
  for (let hop = 0; hop < MOST_MOVES; hop++) {
    const births = ends.flatMap((end) =>
      end.versions.at(-1)?.isAdded && isWithin(folder, end.path) ? { ...end, ...(end.versions.at(-1) as Version) } : [],
    );
    const moves = await movesIn(top, [...new Set(births.map(({ commit }) => commit))], folder);
    ends = [];
    for (const { versions, path, commit } of births) {
      const from = moves.get(`${commit} ${path}`);
      if (from === undefined) continue;
      const [older = []] = await logVersions(top, [`${commit}^`], [from]);
      for (const version of older) versions.push(version);
      ends.push({ versions, path: from });
    }
  }
  return logs;
}

/** By commit and new path, the old path of each file that git takes to have been moved inside a folder. */
async function movesIn(top: string, commits: string[], folder: string): Promise<Map<string, string>> {
  const moves = new Map<string, string>();
  if (commits.length === 0) return moves;
  const flags = ['--stdin', '-r', '-z', '-M', '--diff-filter=R', '--name-status'];
  // Offline, a partial clone cannot compare the texts, and the history then ends at the move.
  const { stdout } = await tryGit(top, [...PLAINLY, 'diff-tree', ...flags, '--', folder || '.'], {
    input: `${commits.join('\n')}\n`,
  });
  const fields = zeroFields(stdout);
  for (let i = 0, commit = ''; i < fields.length; i++) {
    if (!/^R\d+$/.test(fields[i] as string)) commit = fields[i] as string;
    else {
      moves.set(`${commit} ${fields[i + 2]}`, fields[i + 1] as string);
      i += 2;
    }
  }
  return moves;
}

/** Git tests every entry against every pathspec, so past this many it is faster to log the folder that holds them. */
const MOST_PATHSPECS = 16;

/** `isAdded` marks a commit with one parent, which lacks the file. */
type Version = { commit: string; blob: string; time: number; isAdded: boolean; isRewritten?: boolean };

async function logVersions(top: string, revisions: string[], paths: string[]): Promise<Version[][]> {
  let folder = dirname(paths[0] as string);
  for (const path of paths) while (!isWithin(folder, path)) folder = dirname(folder);
  const pathspecs = paths.length > MOST_PATHSPECS ? [folder || '.'] : paths;
  // With -c, a merge lists only the files that differ from every parent.
  const flags = [
    '--format=%H %ct %P',
    '--full-history',
    '-c',
    '--root',
    '--raw',
    '--no-abbrev',
    '--no-renames',
    '--no-follow',
  ];
  const fields = zeroFields(await runGit(top, [...LOG, ...flags, ...revisions, '--', ...pathspecs]));
  const versions = new Map<string, Version[]>();
  let [commit, time, ...parents] = ['', ''] as [string, string, ...string[]];
  for (let i = 0; i < fields.length; i++) {
    const field = (fields[i] as string).trim();
    if (field[0] !== ':') {
      if (field) [commit = '', time = '', ...parents] = field.split(' ');
      continue;
    }
    // The modes, then the ids, each of the parents and then of this commit, and last the status.
    const words = field.replace(/^:+/, '').split(' ');
    const ids = words.slice((words.length - 1) / 2, -1);
    const [mode, blob] = [words[ids.length - 1], ids.pop() as string];
    const path = fields[++i] as string;
    if (mode !== '000000' && mode !== MODE.submodule && !ids.includes(blob))
      entryOf(versions, path, () => []).push({
        commit,
        time: Number(time),
        blob,
        isAdded: parents.length === 1 && words.at(-1) === 'A',
      });
  }
  return paths.map((path) => versions.get(path) ?? []);
}
