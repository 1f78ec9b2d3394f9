// Git's object ids, file modes and path quoting, and the errors that the back ends share.

import { sha1 } from '@noble/hashes/legacy.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { type FileTree, SpecrailError } from '@specrail/core';
import { encode, withMode } from '@specrail/core/internal';

export interface Commit {
  parents: string[];
  /** When it was committed, in seconds since 1970. */
  time: number;
  message: string;
}

export interface TreeEntry {
  id: string;
  /** Six octal digits. */
  mode: string;
}

export type Entries = ReadonlyMap<string, TreeEntry>;

export const treeId = ({ id, mode }: TreeEntry): string => withMode(id, mode === MODE.executable);

export function idsOf(entries: Entries): FileTree {
  const ids: FileTree = new Map();
  for (const [path, entry] of entries) ids.set(path, treeId(entry));
  return ids;
}

export const MODE = { file: '100644', executable: '100755', link: '120000', submodule: '160000' } as const;

export const isRegular = ({ mode }: TreeEntry): boolean => mode.startsWith('100');

export const blobId = (bytes: Uint8Array): string =>
  bytesToHex(
    sha1
      .create()
      .update(encode(`blob ${bytes.length}\0`))
      .update(bytes)
      .digest(),
  );

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** Lenient, since an old version in a legacy encoding is no reason to refuse today's file. */
export const textOf = (bytes: Uint8Array): string => decoder.decode(bytes);

/** Git's own test: a zero byte near the start. */
export const isBinary = (bytes: Uint8Array): boolean => bytes.subarray(0, 8000).includes(0);

export const gitError = (message: string): SpecrailError => new SpecrailError('io', message);

export const noRepository = (): SpecrailError => gitError('The project is not in a git repository.');

export const noCommit = (revision: string): SpecrailError => gitError(`The repository has no commit "${revision}".`);

/** Git lists nothing in such a folder, and an empty list would pass for "no file has changed". */
export const projectIgnored = (): SpecrailError =>
  gitError('The repository around the project ignores it. Run "git init" in the project, or stop ignoring it.');

const ESCAPES: Record<number, string> = {
  7: 'a',
  8: 'b',
  9: 't',
  10: 'n',
  11: 'v',
  12: 'f',
  13: 'r',
  34: '"',
  92: '\\',
};

/** A path in git's C-style quotes. */
export function quoteBytes(path: Uint8Array): string {
  const spell = (byte: number): string =>
    byte in ESCAPES
      ? `\\${ESCAPES[byte]}`
      : byte < 32 || byte > 126
        ? `\\${byte.toString(8).padStart(3, '0')}`
        : String.fromCharCode(byte);
  return `"${Array.from(path, spell).join('')}"`;
}

/** A path as git prints it: in quotes only when it needs them. */
export const quotePath = (path: string): string => (/[^ -~]|["\\]/.test(path) ? quoteBytes(encode(path)) : path);
