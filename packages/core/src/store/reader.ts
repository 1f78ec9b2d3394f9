// Reads files for the length of one call.

import { limits, pastLimit } from '../base/limits.ts';
import { entryOf, LastByPath } from '../base/memo.ts';
import { basename, byCodeUnit, dirname, join } from '../base/paths.ts';
import { error } from '../base/report.ts';
import { refuse } from '../base/result.ts';
import { decode } from '../base/text.ts';
import type { EntryKind, FileSystem, FolderEntry } from '../ports/fs.ts';

type Kind = 'file' | 'directory' | null;

const stamped = new WeakMap<FileSystem, LastByPath<{ text: string; stamp: string }>>();

/**
 * Reads for the length of one call: each file and folder once, within the limits, and never through a
 * link that leaves the project. Paths must be normalised; see `projectPath`.
 */
export class Reader {
  protected readonly texts = new Map<string, string | null>();
  protected readonly searches = new Map<string, string[]>();
  private readonly kinds = new Map<string, Kind>([['', 'directory']]);
  private readonly listings = new Map<string, FolderEntry[]>();
  private readonly links = new Map<string, string>();

  constructor(protected readonly fs: FileSystem) {}

  /** What is at a path, after following links. */
  async kind(path: string): Promise<Kind> {
    const known = this.kinds.get(path);
    if (known !== undefined) return known;
    const parent = dirname(path);
    let found: EntryKind | undefined;
    if ((this.kinds.get(parent) ?? (await this.kind(parent))) === 'directory') {
      const listing = this.listings.get(parent);
      // Listing a folder records its files and folders, so a name that is still unknown is a link or absent.
      if (!listing || this.links.has(path)) found = (await this.fs.stat(path))?.kind;
    }
    if (found === 'link') found = (await this.fs.stat(await this.follow(path)))?.kind;
    const kind = found === 'file' || found === 'directory' ? found : null;
    this.kinds.set(path, kind);
    return kind;
  }

  /** Refuses a folder where a file belongs, and the reverse, which would otherwise read as absent. */
  async expect(wanted: NonNullable<Kind>, path: string): Promise<void> {
    if (((await this.kind(path)) ?? wanted) === wanted) return;
    const message = wanted === 'file' ? 'This is a folder, not a file.' : 'This is a file, not a folder.';
    refuse(error('path-taken', message, { file: path, fix: 'Move it, or remove it.' }));
  }

  private async follow(link: string): Promise<string> {
    const target = await this.fs.realPath(link);
    if (target === '..' || target.startsWith('../')) {
      const place = { file: link, fix: 'Replace the link with a copy of what it points to.' };
      refuse(error('path-outside', 'This link leads outside the project.', place));
    }
    this.links.set(link, target);
    return target;
  }

  /** Known only for an entry of a folder that has been listed. */
  isLink(path: string): boolean {
    return this.links.has(path);
  }

  /** The path with every link in it resolved. */
  async realPath(path: string): Promise<string> {
    if (path === '') return path;
    await this.kind(path);
    // That has met every link on the way, and most projects have none.
    if (this.links.size === 0) return path;
    return this.links.get(path) ?? join(await this.realPath(dirname(path)), basename(path));
  }

  /** Null when there is no such file. With `most`, only the file's start is read. */
  async bytes(path: string, most = limits.fileBytes + 1): Promise<Uint8Array | null> {
    if ((this.kinds.get(path) ?? (await this.kind(path))) !== 'file') return null;
    const bytes = await this.fs.read(path, most);
    if (bytes && bytes.length > limits.fileBytes) refuse(pastLimit('fileBytes', 'The size of this file', path));
    return bytes;
  }

  /** Null when there is no such file. A byte-order mark and line ends are kept as they are. */
  text(path: string): Promise<string | null> {
    const known = this.texts.get(path);
    return known === undefined ? this.load(path) : Promise.resolve(known);
  }

  /** Reads files that seldom change ahead of `text`. One that has the stamp that an earlier call saw is not opened. */
  async recall(paths: readonly string[]): Promise<void> {
    const known = entryOf(stamped, this.fs, () => new LastByPath());
    for (const path of paths) {
      if (this.texts.has(path) || (this.kinds.get(path) ?? (await this.kind(path))) !== 'file') continue;
      // Asked before the read, so that a write in between leaves a stamp that never comes again.
      const stamp = (await this.fs.stat(path))?.stamp;
      const last = known.get(path);
      if (last && last.stamp === stamp) this.texts.set(path, last.text);
      else if (stamp !== undefined) {
        const text = await this.load(path);
        if (text !== null) known.set(path, { text, stamp });
      }
    }
  }

  private async load(path: string): Promise<string | null> {
    const bytes = await this.bytes(path);
    const text = bytes && (decode(bytes) ?? refuseEncoding(path, bytes));
    // UTF-16 with no byte-order mark can pass as UTF-8, with a zero beside each letter.
    if (bytes && (bytes[0] === 0 || bytes[1] === 0)) refuseEncoding(path, bytes);
    this.texts.set(path, text);
    return text;
  }

  /** Drops a file's text, which a plan would then not list among its inputs. */
  forget(path: string): void {
    this.texts.delete(path);
  }

  /** A folder's entries, sorted by name. Empty when there is no such folder. */
  async list(folder: string): Promise<FolderEntry[]> {
    const known = this.listings.get(folder);
    if (known) return known;
    const isFolder = (this.kinds.get(folder) ?? (await this.kind(folder))) === 'directory';
    const entries = ((isFolder && (await this.fs.list(folder))) || []).sort((a, b) => byCodeUnit(a.name, b.name));
    for (const { name, kind } of entries) {
      const path = join(folder, name);
      if (kind === 'file' || kind === 'directory') this.kinds.set(path, kind);
      else if (kind === 'link' && !this.links.has(path)) this.links.set(path, path);
    }
    this.listings.set(folder, entries);
    return entries;
  }

  /** The names of a folder's sub-folders, less dot folders and links. */
  async folders(folder: string): Promise<string[]> {
    const entries = await this.list(folder);
    return entries.filter(({ name, kind }) => kind === 'directory' && name[0] !== '.').map(({ name }) => name);
  }

  /** Every file and link below a folder, relative to it and sorted. Dot entries and linked folders are not entered. */
  async files(folder: string): Promise<string[]> {
    const known = this.searches.get(folder);
    if (known) return known;
    const found: string[] = [];
    const pending = [''];
    for (const inner of pending) {
      for (const { name, kind } of await this.list(join(folder, inner))) {
        if (name[0] === '.' || kind === 'other') continue;
        (kind === 'directory' ? pending : found).push(join(inner, name));
      }
      if (found.length + pending.length > limits.folderFiles)
        refuse(pastLimit('folderFiles', 'The number of files', folder));
    }
    this.searches.set(folder, found.sort());
    return found;
  }

  /** The sub-folders of `folder` that hold the path `tail`. A plan does not record the answer, so ask under the lock. */
  async foldersWith(folder: string, tail: string): Promise<string[]> {
    const names = await this.folders(folder);
    const found: string[] = [];
    for (const name of names) if (await this.fs.stat(`${folder}/${name}/${tail}`)) found.push(name);
    return found;
  }
}

function refuseEncoding(file: string, bytes: Uint8Array): never {
  const lenient = new TextDecoder().decode(bytes);
  const line = lenient.slice(0, lenient.search(/[\0\ufffd]/)).split('\n').length;
  const fix = 'Save the file as UTF-8. It may be in UTF-16 or a legacy encoding such as Latin-1 or GBK.';
  return refuse(error('not-utf8', 'This file is not valid UTF-8.', { file, line, fix }));
}
