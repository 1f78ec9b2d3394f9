// Lists all that is below a folder, hidden entries too.

import { join } from '../base/paths.ts';
import type { FileSystem } from '../ports/fs.ts';

/** All below a folder, relative to it. `folders` starts with the folder itself, and has parents first. */
export async function contentsOf(fs: FileSystem, folder: string): Promise<{ files: string[]; folders: string[] }> {
  const files: string[] = [];
  const folders = [''];
  for (const inner of folders)
    for (const { name, kind } of (await fs.list(join(folder, inner))) ?? [])
      (kind === 'directory' ? folders : files).push(join(inner, name));
  return { files, folders };
}

/** Whether a folder holds nothing but folders, as one does that a program held on to while its files were moved. */
export const isHollow = async (fs: FileSystem, path: string): Promise<boolean> =>
  (await fs.stat(path))?.kind === 'directory' && (await contentsOf(fs, path)).files.length === 0;
