// Finds the folder of conventions, and reads the files in it that say something.

import { basename } from '../base/paths.ts';
import type { PackSource } from '../context/rules/pack-files.ts';
import { withoutComments } from '../markdown/prose.ts';
import { contributionsTo } from '../store/feature.ts';
import { markdownIn } from '../store/file-search.ts';
import { leniently, type Session } from '../store/session.ts';
import { isSkeleton } from './rules/entries.ts';

/** A project that already keeps conventions for another tool goes on using that folder. */
export async function conventionsFolder(session: Session): Promise<string> {
  const own = `${session.env.dir}/conventions`;
  if (await session.files.kind(own)) return own;
  for (const other of await contributionsTo(session.env, 'conventionsFolder'))
    if (await session.files.kind(other)) return other;
  return own;
}

/** The files that say something, without their comments, index files first. */
export async function conventionSources(session: Session): Promise<PackSource[]> {
  const folder = await conventionsFolder(session);
  const sources: PackSource[] = [];
  for (const name of await markdownIn(session, folder)) {
    const path = `${folder}/${name}`;
    const text = await leniently(session, () => session.files.text(path));
    if (text && !isSkeleton(text)) sources.push({ path, text: withoutComments(text) });
  }
  const rank = ({ path }: PackSource): number => (basename(path).toLowerCase() === 'index.md' ? 0 : 1);
  return sources.sort((a, b) => rank(a) - rank(b));
}
