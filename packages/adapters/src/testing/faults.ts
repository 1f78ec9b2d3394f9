// A filesystem that fails at a chosen call.

import type { FileSystem } from '@specrail/core';
import { expectOptions, SpecrailError } from '@specrail/core/internal';

const CALLS = ['read', 'list', 'stat', 'realPath', 'create', 'makeFolder', 'remove', 'rename', 'flush'] as const;

/** One call of the filesystem port. */
export interface FileSystemCall {
  name: (typeof CALLS)[number];
  path: string;
  /** Counted from 1. */
  index: number;
}

/** When and how a filesystem fails. */
export interface Fault {
  /** The number of the call that fails, counted from 1, or a test that picks it. */
  at: number | ((call: FileSystemCall) => boolean);
  /** With `kill`, every later call fails too, as if the process had died. Default `error`: only that call fails. */
  kind?: 'error' | 'kill';
}

/** Wraps a filesystem so that one call fails. A `create` that fails leaves half of its bytes, as a full disk does. */
export function withFault<T extends FileSystem>(
  fs: T,
  fault: Fault,
): T & { calls: FileSystemCall[]; hasFailed(): boolean } {
  expectOptions(fault, { at: 'any', kind: ['error', 'kill'] });
  const { at, kind = 'error' } = fault;
  if (typeof at === 'number' && at < 1) throw new SpecrailError('misuse', 'Calls are counted from 1.');
  const calls: FileSystemCall[] = [];
  let hasFailed = false;
  const wrap =
    (name: FileSystemCall['name']) =>
    async (...args: unknown[]): Promise<unknown> => {
      const call = { name, path: String(args[0]), index: calls.length + 1 };
      calls.push(call);
      const failsNow = !hasFailed && (typeof at === 'number' ? call.index === at : at(call));
      if (failsNow && name === 'create')
        await fs.create(call.path, (args[1] as Uint8Array).slice(0, (args[1] as Uint8Array).length >> 1));
      hasFailed ||= failsNow;
      if (failsNow || (hasFailed && kind === 'kill'))
        throw new Error(`Injected fault at call ${call.index}: ${name} ${call.path}`);
      return Reflect.apply(fs[name], fs, args);
    };
  return { ...fs, ...Object.fromEntries(CALLS.map((name) => [name, wrap(name)])), calls, hasFailed: () => hasFailed };
}
