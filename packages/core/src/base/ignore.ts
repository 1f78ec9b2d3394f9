// Applies a stack of ignore files as git does, with the `ignore` package.

import ignore from 'ignore';
import { entryOf } from './memo.ts';
import { withFolders } from './paths.ts';
import { encode, stripBom } from './text.ts';

interface IgnoreFile {
  folder: string;
  /** Takes a path from that folder, which ends in a slash if it names a folder. */
  test(path: string): { ignored: boolean; unignored: boolean };
}

/** The rules in force in a folder, the innermost ignore file first. */
export type IgnoreFiles = readonly IgnoreFile[];

const noRules = () => ignore({ ignoreCase: false, allowRelativePaths: true });

/** Git matches bytes, so `?` does not stand for `é`. */
const asBytes = (text: string): string =>
  text.replace(/\P{ASCII}/gu, (character) => String.fromCharCode(...encode(character)));

const MOST_LINE_BYTES = 2000;

/** A huge line overflows the engine's regular expressions. It is read so that more files count, never fewer. */
const withoutHugeLines = (text: string): string =>
  text.replace(/[^\n]+/g, (line) => (line.length <= MOST_LINE_BYTES ? line : line[0] === '!' ? '!*' : ''));

export function withIgnoreFile(outer: IgnoreFiles, folder: string, text: string | null | undefined): IgnoreFiles {
  if (!text) return outer;
  return [{ folder, test: lastNameTest(withoutHugeLines(asBytes(stripBom(text)))) }, ...outer];
}

/** Judges the last name of the path only. What lies in an ignored folder is for the caller to leave out. */
export function isIgnored(files: IgnoreFiles, path: string, isFolder: boolean): boolean {
  for (const file of files) {
    const inner = asBytes(file.folder ? path.slice(file.folder.length + 1) : path);
    const { ignored, unignored } = file.test(isFolder ? `${inner}/` : inner);
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** Whether a path is ignored itself, or lies in an ignored folder. */
export const isLeftOut = (files: IgnoreFiles, path: string, isFolder: boolean): boolean =>
  withFolders(path).some((one) => isIgnored(files, one, isFolder || one !== path));

/** The package ignores all that is in a folder which this file names, but an inner file may have let that folder back in. */
function lastNameTest(text: string): IgnoreFile['test'] {
  const rules = noRules().add(text);
  const byDepth = new Map<number, typeof rules>();
  return (path) => {
    const parent = path.slice(0, path.lastIndexOf('/', path.length - 2) + 1);
    if (!parent || !rules.test(parent).ignored) return rules.test(path);
    const depth = parent.split('/').length - 1;
    const foldersAbove = (): string[] => Array.from({ length: depth }, (_, i) => `!/${'*/'.repeat(i + 1)}`);
    return entryOf(byDepth, depth, () => noRules().add(rules).add(foldersAbove())).test(path);
  };
}
