// Finds files below a folder by their kind or by a glob.

import { isGlob, plainGlobTest } from '../base/glob-forms.ts';
import { onDemand } from '../base/memo.ts';
import { isWithin, join } from '../base/paths.ts';
import { attempt } from '../base/result.ts';
import type { Session } from './session.ts';

const globs = onDemand(() => import('../base/glob.ts'));

/** The Markdown files below a folder, relative to it. */
export const markdownIn = async (session: Session, folder: string): Promise<string[]> =>
  (await session.files.files(folder)).filter((file) => /\.md$/i.test(file));

/** Their texts, by those paths. */
export async function documentsIn(session: Session, folder: string): Promise<Record<string, string>> {
  const documents: Record<string, string> = {};
  for (const name of await markdownIn(session, folder))
    documents[name] = (await session.files.text(`${folder}/${name}`)) ?? '';
  return documents;
}

/**
 * The files of a folder that a path or glob names, from the project root. Wildcards skip dot files, and
 * pass through a linked folder that stays inside `folder`.
 */
export async function filesMatching(session: Session, folder: string, pattern: string): Promise<string[]> {
  if (!isGlob(pattern))
    return (await session.files.kind(`${folder}/${pattern}`)) === 'file' ? [`${folder}/${pattern}`] : [];
  const fixed = /^(?:[^*?[{(/]+\/)*/.exec(pattern)?.[0] ?? '';
  const start = `${folder}/${fixed}`.slice(0, -1);
  const { files } = session;
  const found: string[] = [];
  const linked: string[] = [];
  const search = async (inner: string, matches: string[]): Promise<void> => {
    for (const name of await files.files(join(start, inner))) {
      const path = join(inner, name);
      const isMatch = plainGlobTest(pattern)(fixed + path) ?? (await globs()).matchesGlob(pattern, fixed + path);
      if (isMatch && (await files.kind(`${start}/${path}`)) === 'file') matches.push(`${start}/${path}`);
      else if (files.isLink(`${start}/${path}`)) linked.push(path);
    }
  };
  await search('', found);
  if (linked.length === 0) return found;

  // Links can form a cycle, or give one file two names, so each folder and file counts once.
  const seen = new Set<string>();
  const isNew = async (path: string): Promise<boolean> => seen.size < seen.add(await files.realPath(path)).size;
  for (const path of [start, ...found]) await isNew(path);
  const behindLinks: string[] = [];
  const home = await files.realPath(folder);
  for (const link of linked) {
    const real = await attempt(() => files.realPath(`${start}/${link}`));
    if (real.ok && isWithin(home, real.value) && (await isNew(real.value))) await search(link, behindLinks);
  }
  for (const path of behindLinks) if (await isNew(path)) found.push(path);
  return found.sort();
}

export const SPEC_FILE = '/spec.md';

/** The capabilities under a `specs` folder, of the project or of a change. */
export async function capabilitiesIn(session: Session, folder: string): Promise<string[]> {
  const specs = (await session.files.files(folder)).filter((path) => path.endsWith(SPEC_FILE));
  return specs.map((path) => path.slice(0, -SPEC_FILE.length)).sort();
}
