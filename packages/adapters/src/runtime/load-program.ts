// Loads one installed program from another, with the bytecode that V8 made for it on an earlier run.
// Compiling is most of a fresh process's time, and Node 20 keeps no bytecode by itself.

import fs from 'node:fs';
import { CACHE_PREFIX } from '../hooks/installed.ts';
import { importModule } from '../node/import-module.ts';
import { beside, readPrivate, writePrivate } from './private-file.ts';

/** A server may be killed before it exits, so it also saves as it runs. */
const SAVE_EVERY_MS = 10_000;

/** V8 compiles a function when it is first called, so each kind of job has bytecode of its own. */
let job = '';
export function nameJob(name: string): void {
  job = name;
}

const checksum = (bytes: Buffer): number => process.getBuiltinModule('node:zlib').crc32(bytes);

const loaded = new Map<string, unknown>();

/** The exports of a program in `.specrail/bin`. */
export function loadProgram(name: string): unknown {
  if (!loaded.has(name)) loaded.set(name, run(name));
  return loaded.get(name);
}

function run(name: string): unknown {
  const filename = beside(name);
  const cacheFile = `${CACHE_PREFIX}${name}.${job}`;
  const source = fs.readFileSync(filename);
  // V8 checks only the source's length, its own version and its flags. The change time ties the bytecode to this
  // checkout, so that none can come with a commit.
  const key = [process.version, process.arch, fs.statSync(filename).ctimeMs, checksum(source)].join(' ');
  const kept = keptIn(readPrivate(cacheFile), key);
  // Only the licences in its comments are not ASCII, and this is the quickest way to a string.
  const text = source.toString('latin1');
  const script = new (process.getBuiltinModule('node:vm').Script)(text, { filename, cachedData: kept?.bytecode });
  const parts = new Set(script.cachedDataRejected ? [] : kept?.parts);
  let savedParts = parts.size;
  const save = (): void => {
    if (parts.size > savedParts)
      writePrivate(cacheFile, () => textOf({ bytecode: script.createCachedData(), parts: [...parts] }, key));
    savedParts = parts.size;
  };
  process.once('exit', save);
  setInterval(save, SAVE_EVERY_MS).unref();
  return linked(script.runInThisContext(), parts)('.');
}

type Require = (id: string) => unknown;
type Part = (exports: object, require: Require, module: { exports: object }, folder: string) => void;

/** A program is a record of CommonJS modules, of which "." is the first. Any other id is Node's or a program's. */
function linked(parts: Record<string, Part>, used: Set<string>): Require {
  const modules = new Map<string, { exports: object }>([['host', { exports: { importModule } }]]);
  return function load(id) {
    const part = parts[id];
    if (part && !modules.has(id)) {
      const module = { exports: {} };
      modules.set(id, module);
      used.add(id);
      part(module.exports, load, module, import.meta.dirname);
    }
    return modules.get(id)?.exports ?? process.getBuiltinModule(id) ?? loadProgram(id);
  };
}

interface Kept {
  bytecode: Buffer;
  /** The parts that had run. A run that needs another one saves again. */
  parts: string[];
}

/** V8 trusts its bytecode, and damage would crash it. */
const headOf = (bytecode: Buffer, key: string): string => `${key} ${checksum(bytecode)}`;

/** As text, since `uninstall` removes only text. */
const textOf = ({ bytecode, parts }: Kept, key: string): string =>
  `${headOf(bytecode, key)}\t${parts.join('\t')}\n${bytecode.toString('base64')}`;

function keptIn(file: Buffer, key: string): Kept | undefined {
  const end = file.indexOf('\n');
  const [head, ...parts] = file.toString('latin1', 0, end).split('\t');
  const bytecode = Buffer.from(file.toString('latin1', end + 1), 'base64');
  return head === headOf(bytecode, key) ? { bytecode, parts } : undefined;
}
