// Names this process and tells whether another still runs, so that a dead one's lock can be cleared.

import fs from 'node:fs';
import type { Processes } from '@specrail/core';
import { sha256 } from './hash.ts';
import { codeOf } from './holds.ts';

function readProc(read: () => string): string {
  try {
    return read();
  } catch {
    return '';
  }
}

/** When a process started, which tells it from a later one with the same id. Empty where there is no `/proc`. */
function startOf(pid: number): string {
  const stat = readProc(() => fs.readFileSync(`/proc/${pid}/stat`, 'latin1'));
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields[0] === 'Z' ? 'exited' : (fields[19] ?? '');
}

function isRunning(pid: number, start = ''): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (codeOf(error) !== 'EPERM') return false;
  }
  const now = startOf(pid);
  return now !== 'exited' && (start === '' || now === '' || now === start);
}

let identity: string | undefined;

/** A process is named `<machine>-<pid>-<start>-<thread>`. Process ids only mean something on one machine and in one container. */
export const nodeProcesses: Processes = {
  pid: process.pid,
  get self() {
    if (identity === undefined) {
      const namespace = readProc(() => fs.readlinkSync('/proc/self/ns/pid'));
      const machine = sha256(process.getBuiltinModule('node:os').hostname() + namespace).slice(0, 12);
      identity = [
        machine,
        process.pid,
        startOf(process.pid),
        process.getBuiltinModule('node:worker_threads').threadId,
      ].join('-');
    }
    return identity;
  },
  isAlive(other) {
    if (typeof other === 'number') return other > 0 && isRunning(other);
    const [machine, pid, start] = other.split('-');
    if (!this.self.startsWith(`${machine}-`)) return undefined;
    // Another thread of this process cannot be asked.
    return Number(pid) === process.pid && start === startOf(process.pid) ? undefined : isRunning(Number(pid), start);
  },
};
