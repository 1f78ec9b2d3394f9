// Finds the paths of the project that an agent's path can mean. It parses nothing, so the write hook can use it.

import type { FileSystem } from '../ports/fs.ts';
import type { Write } from './rules/judge-writes.ts';
import { relativeToRoot } from './rules/path-spellings.ts';

/** The path as given and as its links resolve. One outside the project is not the policy's business. */
export async function writesTo(fs: FileSystem, given: readonly string[], role: string | undefined): Promise<Write[]> {
  const paths = new Set<string>();
  for (const path of given.filter((one) => !one.includes('\0'))) {
    // The system follows a link before it applies `..`, and an absolute path can enter the project through one.
    for (const spelling of [path, await fs.realPath(path.replaceAll('\\', '/'))]) {
      const inside = relativeToRoot(spelling, fs.root);
      if (inside !== null) paths.add(inside);
    }
  }
  const writes: Write[] = [];
  for (const path of paths)
    writes.push({ path, role, isNew: (await fs.stat(path).catch(() => null))?.kind !== 'file' });
  return writes;
}
