// Finds files below a folder by their kind or by a glob.

import { isGlob, matchesGlob } from '../base/glob.ts';
import type { Session } from './session.ts';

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

/** The files of a folder that a path or glob names, from the project root. Wildcards skip dot files. */
export async function filesMatching(session: Session, folder: string, pattern: string): Promise<string[]> {
  if (!isGlob(pattern))
    return (await session.files.kind(`${folder}/${pattern}`)) === 'file' ? [`${folder}/${pattern}`] : [];
  const fixed = /^(?:[^*?[{(/]+\/)*/.exec(pattern)?.[0] ?? '';
  const start = `${folder}/${fixed}`.slice(0, -1);
  const found: string[] = [];
  for (const path of await session.files.files(start)) {
    if (matchesGlob(pattern, fixed + path) && (await session.files.kind(`${start}/${path}`)) === 'file')
      found.push(`${start}/${path}`);
  }
  return found;
}

export const SPEC_FILE = '/spec.md';

/** The capabilities under a `specs` folder, of the project or of a change. */
export async function capabilitiesIn(session: Session, folder: string): Promise<string[]> {
  const specs = (await session.files.files(folder)).filter((path) => path.endsWith(SPEC_FILE));
  return specs.map((path) => path.slice(0, -SPEC_FILE.length)).sort();
}
