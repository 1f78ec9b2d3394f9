// The lock that lets one process write at a time.

import type { Sha256 } from '../base/hash.ts';
import { WORK_FOLDER } from '../base/paths.ts';
import { error } from '../base/report.ts';
import { refuse } from '../base/result.ts';
import type { Clock } from '../ports/clock.ts';
import type { FileSystem } from '../ports/fs.ts';

/** What reading and writing under the lock need. */
export interface Store {
  fs: FileSystem;
  clock: Clock;
  sha256: Sha256;
  lockTimeoutMs: number;
}

/** A holder that cannot be asked, such as one on another machine, counts as dead after this long. */
export const ABANDONED_AFTER_MS = 10 * 60_000;

const TICKET = /^ticket_(\d+)_([a-z0-9]+)_(.+)$/;

/** The tickets that calls in this thread hold, shared by every copy of the library in it. */
const HELD = Symbol.for('specrail.tickets');
const shared = globalThis as { [HELD]?: Set<string> };

export const isTicket = (name: string): boolean => TICKET.test(name);

export const newNonce = (): string => Math.random().toString(36).slice(2).padEnd(10, '0');

/**
 * Runs `work` alone. Each contender puts down an empty file named after itself, and holds the lock once
 * it sees no other. Names are never reused, so clearing a dead contender's file cannot hit a live one's.
 */
export async function withLock<T>(store: Store, work: () => Promise<T>): Promise<T> {
  const { fs, clock } = store;
  const found = await fs.stat(WORK_FOLDER);
  if (found && found.kind !== 'directory') {
    refuse(
      error('path-taken', "The lock folder's name is taken by a file or link.", {
        file: WORK_FOLDER,
        fix: 'Remove it.',
      }),
    );
  }
  const issued = String(clock.now().getTime()).padStart(15, '0');
  const ticket = `ticket_${issued}_${newNonce()}_${fs.processes?.self ?? 'local'}`;
  shared[HELD] ??= new Set();
  const held = shared[HELD].add(ticket);
  try {
    await acquire(store, ticket);
    return await work();
  } finally {
    held.delete(ticket);
    // Other processes wait for as long as the ticket stays, so one failure gets a second try. The outcome stands anyway.
    await release(fs, ticket)
      .catch(() => release(fs, ticket))
      .catch(() => undefined);
  }
}

async function release(fs: FileSystem, ticket: string): Promise<void> {
  await fs.remove(`${WORK_FOLDER}/${ticket}`);
  await fs.remove(WORK_FOLDER);
}

async function acquire(store: Store, ticket: string): Promise<void> {
  const { fs, clock } = store;
  const path = `${WORK_FOLDER}/${ticket}`;
  let isDown = false;
  let rivals: string[] = [];
  for (let waited = 0, pause = 1; ; waited += pause, pause = Math.min(pause + 1, 10)) {
    // The older ticket stays down and the younger steps back, so nobody starves.
    const yields = rivals.some((rival) => rival < ticket);
    if (yields && isDown) {
      await fs.remove(path);
      isDown = false;
    } else if (!yields && !isDown) {
      await fs.makeFolder(WORK_FOLDER);
      isDown = await fs.create(path, new Uint8Array());
    }
    if (waited > 0 && rivals.length > 0) await clock.sleep(pause);
    rivals = await liveRivals(store, ticket);
    if (isDown && rivals.length === 0) return;
    if (waited > store.lockTimeoutMs) {
      refuse(
        error('locked', 'Another process is writing to this project.', {
          file: WORK_FOLDER,
          fix: 'Try again when it has finished.',
        }),
      );
    }
  }
}

async function liveRivals({ fs, clock }: Store, ticket: string): Promise<string[]> {
  const rivals: string[] = [];
  for (const { name } of (await fs.list(WORK_FOLDER)) ?? []) {
    const [, issued, , owner] = TICKET.exec(name) ?? [];
    if (owner === undefined || name === ticket) continue;
    const isOurs = owner === (fs.processes?.self ?? 'local');
    const isAlive = isOurs ? shared[HELD]?.has(name) : fs.processes?.isAlive(owner);
    if (isAlive ?? Math.abs(clock.now().getTime() - Number(issued)) < ABANDONED_AFTER_MS) rivals.push(name);
    else await fs.remove(`${WORK_FOLDER}/${name}`);
  }
  return rivals;
}
