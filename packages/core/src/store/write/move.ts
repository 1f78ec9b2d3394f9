// Moves a folder: in one step, or file by file where the system will not rename it.

import { isInGitFolder, join, normalizePath } from '../../base/paths.ts';
import { error } from '../../base/report.ts';
import { refuse } from '../../base/result.ts';
import { type FileSystem, isPinned } from '../../ports/fs.ts';
import { contentsOf, isHollow } from '../folder-contents.ts';
import { type Journal, type Move, rewriteJournal } from './journal.ts';

/** Makes one of the journal's moves. Where it goes file by file, `journal` is altered to say so. */
export async function moveFolder(fs: FileSystem, journal: Journal, move: Move): Promise<void> {
  const { path, to } = move;
  let failure: unknown;
  if (!(await isHollow(fs, to))) {
    try {
      return await fs.rename(path, to);
    } catch (thrown) {
      if (!isPinned(thrown) || (await fs.stat(to))) throw thrown;
      failure = thrown;
    }
  }
  const { files, folders } = await contentsOf(fs, path);
  // Recovery would not trust a journal with such a name in it.
  if (files.length === 0 || [...files, ...folders].some((name) => normalizePath(name) !== name || isInGitFolder(name)))
    throw failure ?? refuse(error('path-taken', 'This is in the way of a write.', { file: to, fix: 'Remove it.' }));

  const parts = files.map((file) => ({ path: join(path, file), to: join(to, file) }));
  const made = folders.map((folder) => join(to, folder));
  journal.moves = journal.moves.flatMap((one) => (one === move ? parts : one));
  journal.folders = [...journal.folders, ...made];
  journal.emptied = [...(journal.emptied ?? []), ...folders.map((folder) => join(path, folder))];
  await rewriteJournal(fs, journal);
  for (const folder of made) await fs.makeFolder(folder);
  for (const part of parts) await fs.rename(part.path, part.to);
  if (!(await isHollow(fs, path))) {
    const place = { file: path, fix: 'Try again.' };
    refuse(error('plan-stale', 'A file was written in this folder while it was being moved.', place));
  }
}
