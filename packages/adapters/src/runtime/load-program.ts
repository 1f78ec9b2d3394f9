// Loads one installed program from another, with the bytecode that V8 made for it on an earlier run.
// Compiling is most of a fresh process's time, and Node 20 keeps no bytecode by itself.

import fs from 'node:fs';
import { CACHE_PREFIX } from '../hooks/installed.ts';
import { importModule } from '../node/import-module.ts';
import { beside, readPrivate, writePrivate } from './private-file.ts';

/** A server may be killed before it exits, so what it has compiled by then is kept. */
const SETTLED_MS = 10_000;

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
  const cachedData = bytecodeIn(readPrivate(cacheFile), key);
  // Only the licences in its comments are not ASCII, and this is the quickest way to a string.
  const text = source.toString('latin1');
  const script = new (process.getBuiltinModule('node:vm').Script)(text, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    const save = (): void => writePrivate(cacheFile, () => textOf(script.createCachedData(), key));
    process.once('exit', save);
    setTimeout(save, SETTLED_MS).unref();
  }
  return linked(script.runInThisContext())('.');
}

type Require = (id: string) => unknown;
type Part = (exports: object, require: Require, module: { exports: object }, folder: string) => void;

/** A program is a record of CommonJS modules, of which "." is the first. Any other id is Node's or a program's. */
function linked(parts: Record<string, Part>): Require {
  const modules = new Map<string, { exports: object }>([['host', { exports: { importModule } }]]);
  return function load(id) {
    const part = parts[id];
    if (part && !modules.has(id)) {
      const module = { exports: {} };
      modules.set(id, module);
      part(module.exports, load, module, import.meta.dirname);
    }
    return modules.get(id)?.exports ?? process.getBuiltinModule(id) ?? loadProgram(id);
  };
}

/** V8 trusts its bytecode, and damage would crash it. */
const headOf = (bytecode: Buffer, key: string): string => `${key} ${checksum(bytecode)}`;

/** As text, since `uninstall` removes only text. */
const textOf = (bytecode: Buffer, key: string): string => `${headOf(bytecode, key)}\n${bytecode.toString('base64')}`;

function bytecodeIn(file: Buffer, key: string): Buffer | undefined {
  const end = file.indexOf('\n');
  const bytecode = Buffer.from(file.toString('latin1', end + 1), 'base64');
  return file.toString('latin1', 0, end) === headOf(bytecode, key) ? bytecode : undefined;
}
