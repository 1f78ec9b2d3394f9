// The filesystem port, in memory.

import { SpecrailError } from '../base/error.ts';
import { basename, byCodeUnit, dirname, join, normalizePath } from '../base/paths.ts';
import { encode } from '../base/text.ts';
import type { FileSystem, FolderEntry } from './fs.ts';

/** Paths mapped to contents. */
export type FileContents = Record<string, string | Uint8Array>;

/** A file or folder in memory. A file's `bytes` are the same array until it is written, and must not be edited. */
export type MemoryEntry =
  | { readonly kind: 'file'; readonly bytes: Uint8Array; readonly mode?: number }
  | { readonly kind: 'directory'; readonly entries: ReadonlyMap<string, MemoryEntry> };

/** A filesystem with no disk behind it, and synchronous calls for tests. It has no links. */
export interface MemoryFileSystem extends FileSystem {
  /** Writes files, making their folders. Null removes a file or a whole folder. */
  put(files: Record<string, string | Uint8Array | null>): void;
  /** Every file as text, sorted by path. */
  snapshot(): Record<string, string>;
  /** What is at a path, live and not copied. */
  peek(path: string): MemoryEntry | undefined;
}

type File = { kind: 'file'; bytes: Uint8Array; mode: number; modified: number };
type Folder = { kind: 'directory'; entries: Map<string, File | Folder>; mode: number; modified: number };

/** Makes a filesystem in memory that starts with the given files. */
export function memoryFileSystem(files: FileContents = {}): MemoryFileSystem {
  let tick = 0;
  const newFolder = (): Folder => ({ kind: 'directory', entries: new Map(), mode: 0o755, modified: ++tick });
  const newFile = (bytes: Uint8Array, mode = 0o644): File => ({ kind: 'file', bytes, mode, modified: ++tick });
  const root = newFolder();

  // Walking from the root on every call was the largest cost of a workflow in memory.
  const byPath = new Map<string, File | Folder>([['', root]]);
  const find = (path: string): File | Folder | undefined => byPath.get(path);

  function index(path: string, node: File | Folder | undefined, isPresent: boolean): void {
    if (node && isPresent) byPath.set(path, node);
    else byPath.delete(path);
    if (node?.kind === 'directory')
      for (const [name, child] of node.entries) index(`${path}/${name}`, child, isPresent);
  }

  function place(path: string, node: File | Folder | null): void {
    const parent = find(dirname(path));
    if (parent?.kind !== 'directory') throw new SpecrailError('io', `There is no folder to hold "${path}".`);
    index(path, find(path), false);
    if (node) index(path, node, true);
    if (node) parent.entries.set(basename(path), node);
    else parent.entries.delete(basename(path));
    parent.modified = ++tick;
  }

  function makeFolders(path: string): void {
    if (find(path)) return;
    makeFolders(dirname(path));
    place(path, newFolder());
  }

  function* walk(folder: Folder, prefix: string): Generator<[string, File]> {
    for (const [name, node] of folder.entries) {
      if (node.kind === 'file') yield [join(prefix, name), node];
      else yield* walk(node, join(prefix, name));
    }
  }

  const fs: MemoryFileSystem = {
    async read(path, maxBytes) {
      const node = find(path);
      return node?.kind === 'file' ? node.bytes.slice(0, maxBytes) : null;
    },
    async list(path) {
      const node = find(path);
      if (node?.kind !== 'directory') return null;
      const entries: FolderEntry[] = [];
      for (const [name, { kind }] of node.entries) entries.push({ name, kind });
      return entries;
    },
    async stat(path) {
      const node = find(path);
      return node ? { kind: node.kind, mode: node.mode, modified: node.modified } : null;
    },
    realPath: async (path) => path,
    async create(path, bytes, mode) {
      if (find(path) || find(dirname(path))?.kind !== 'directory') return false;
      place(path, newFile(new Uint8Array(bytes), mode));
      return true;
    },
    async makeFolder(path) {
      if (!find(path)) place(path, newFolder());
    },
    async remove(path) {
      const node = find(path);
      if (node && (node.kind === 'file' || node.entries.size === 0)) place(path, null);
    },
    async rename(from, to) {
      const node = find(from);
      if (!node || find(to)?.kind === 'directory') throw new SpecrailError('io', `Cannot move "${from}" to "${to}".`);
      place(to, node);
      place(from, null);
    },
    async flush() {},
    peek: find,
    put(contents) {
      for (const [given, content] of Object.entries(contents)) {
        const path = normalizePath(given);
        if (!path) throw new SpecrailError('misuse', `"${given}" is not a path inside the project.`);
        if (content !== null) {
          makeFolders(dirname(path));
          place(
            path,
            newFile(typeof content === 'string' ? encode(content) : new Uint8Array(content), find(path)?.mode),
          );
        } else if (find(path)) place(path, null);
      }
    },
    snapshot() {
      const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
      const sorted = [...walk(root, '')].sort(([a], [b]) => byCodeUnit(a, b));
      return Object.fromEntries(sorted.map(([path, file]) => [path, decoder.decode(file.bytes)]));
    },
  };
  fs.put(files);
  return fs;
}
