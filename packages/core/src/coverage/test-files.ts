// Finds the files that tests are written in, and whether a change has edited them.

import { attempt, orRefuse } from '../base/result.ts';
import { decode } from '../base/text.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { METADATA_FILE } from '../changes/rules/change-files.ts';
import { changedPaths, readBaseline } from '../changes/work/baseline.ts';
import { requireSource, sourceTest, workingTree } from '../changes/work/source.ts';
import { treeAt } from '../changes/work/work-diff.ts';
import { askGit, headCommit } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import type { Pair } from './rules/bind.ts';
import { dependsOnFile, isReworded, type TestFile, type TestFiles } from './rules/judge.ts';
import { holdersOf, mayHoldTests } from './rules/test-names.ts';

/** A longer file is data. */
const MOST_BYTES = 1024 * 1024;

/** They are read past the session, since no plan depends on them. */
export async function readTexts({ env }: Session, paths: Iterable<string>): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const path of paths) {
    const bytes = (await env.fs.stat(path))?.kind === 'file' && (await env.fs.read(path, MOST_BYTES));
    const text = bytes && bytes.length < MOST_BYTES && decode(bytes);
    if (text) texts.set(path, text);
  }
  return texts;
}

/** Of some source files, those that the change has edited. With no commit to compare with, the files' times tell. */
export async function editedAmong(session: Session, change: ChangeWithState, paths: string[]): Promise<string[]> {
  const changed = await session.once(`changed by ${change.folder}`, () => attempt(() => changedPaths(session, change)));
  const known = changed.ok ? new Set(changed.value) : undefined;
  if (known) return paths.filter((path) => known.has(path));
  const timeOf = async (path: string): Promise<number> => (await session.env.fs.stat(path))?.modified ?? Number.NaN;
  // A checkout gives its files new times.
  const began = (await headCommit(session)) ? Number.NaN : await timeOf(`${change.folder}/${METADATA_FILE}`);
  const edited: string[] = [];
  for (const path of paths) if ((await timeOf(path)) > began) edited.push(path);
  return edited;
}

/** A formatter, other line ends and a blank line leave it alone. */
const idOf = ({ env }: Session, text: string): string => env.sha256(text.replace(/\s+/g, '')).slice(0, 12);

/** The ids that some files had when the change began, and those of the test files that have gone since, as by a move. */
async function formerIds(session: Session, change: ChangeWithState, paths: readonly string[]): Promise<Set<string>> {
  const baseline = await attempt(() => readBaseline(session, change));
  if (!baseline.ok || !baseline.value) return new Set();
  const { git, commit } = baseline.value;
  const { tree } = await requireSource(session, change);
  const read = async (): Promise<Set<string>> => {
    const gone = [...(await treeAt({ session, git }, commit)).keys()].filter((path) => !tree.has(path));
    const texts = await git.readAt([...paths, ...gone.filter(mayHoldTests)].map((path) => ({ commit, path })));
    return new Set(texts.flatMap((text) => (text === null ? [] : idOf(session, text))));
  };
  return orRefuse(await askGit(read));
}

/** A report that names no file leaves the source to be searched for the test's name. */
export async function findTestFiles(
  session: Session,
  pairs: readonly Pair[],
  change?: ChangeWithState,
): Promise<TestFiles> {
  const files = new Map<Pair, TestFile>();
  if (pairs.length === 0) return files;
  const tree = orRefuse(await workingTree(session));
  const known = ({ result, own, landed }: Pair): string | undefined =>
    [result?.file, own?.file?.[0], landed?.file?.[0]].find((path) => path !== undefined && tree.has(path));
  const paths = new Map(pairs.map((pair) => [pair, known(pair)]));
  const sought = pairs
    .filter((pair) => pair.result && !paths.get(pair))
    .map((pair) => ({ ...pair, pair, title: pair.isNamed && pair.scenario.scenario }));
  if (sought.length > 0) {
    const candidates = [...tree.keys()].filter(mayHoldTests).filter(await sourceTest(session, change));
    for (const [{ pair }, holders] of holdersOf(sought, await readTexts(session, candidates)))
      if (holders.length === 1) paths.set(pair, holders[0]);
  }
  const texts = await readTexts(session, new Set([...paths.values()].filter((path) => path !== undefined)));
  const ids = new Map(Array.from(texts, ([path, text]) => [path, idOf(session, text)]));
  for (const [pair, path = ''] of paths) if (ids.has(path)) files.set(pair, { path, id: ids.get(path) as string });
  const asked = [...files].flatMap(([pair, file]) => (isReworded(pair.scenario) && dependsOnFile(pair) ? file : []));
  if (!change || asked.length === 0) return files;
  const distinct = [...new Set(asked.map(({ path }) => path))];
  const [edited, former] = [
    new Set(await editedAmong(session, change, distinct)),
    await formerIds(session, change, distinct),
  ];
  for (const file of asked) {
    file.isOriginal = former.has(file.id);
    file.isEdited = edited.has(file.path) && !file.isOriginal;
  }
  return files;
}
