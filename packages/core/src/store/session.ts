// Runs one call: its reads, its diagnostics, and the write that it drafts.

import type * as z from 'zod/mini';
import { messageOf, rethrow } from '../base/error.ts';
import { entryOf } from '../base/memo.ts';
import { warning } from '../base/report.ts';
import {
  asWarnings,
  attempt,
  catchRefusal,
  type Diagnostic,
  fail,
  isError,
  orRefuse,
  pushAll,
  type Result,
  refuse,
  result,
} from '../base/result.ts';
import { parseStored, storedText } from '../base/shape.ts';
import type { ProjectEvent } from '../trace/rules/events.ts';
import { Draft } from './draft.ts';
import type { Environment } from './environment.ts';
import type { Plan } from './plan.ts';
import { consistently, exclusively, writing } from './transaction.ts';

/** One call's view of the project. Nothing in it outlives the call, so nothing in it can go stale. */
export class Session {
  /** A refusal for each file that `readStored` found to be a newer release's. */
  private readonly newer: Diagnostic[] = [];
  readonly files: Draft;
  readonly specsFolder: string;
  readonly changesFolder: string;
  readonly archiveFolder: string;
  /** What the call has traced, for `onEvent` to hear once it is written. */
  readonly events: ProjectEvent[] = [];
  private readonly answers = new Map<string, unknown>();

  /** `notes` become the call's diagnostics. They hold no error, since an error travels as a refusal. */
  constructor(
    readonly env: Environment,
    readonly notes: Diagnostic[],
    /** What it drafts is applied later, as a plan, or never. */
    readonly isPreview = false,
  ) {
    this.files = new Draft(env.fs);
    this.specsFolder = `${env.dir}/specs`;
    this.changesFolder = `${env.dir}/changes`;
    this.archiveFolder = `${env.dir}/changes/archive`;
  }

  /** Computes an answer once per call. */
  once<T>(key: string, compute: () => T): T {
    return entryOf(this.answers, key, compute) as T;
  }

  /** Adds to the call's diagnostics. An error among them refuses the call, here and now. */
  note(diagnostics: Diagnostic[]): void {
    orRefuse(result(null, diagnostics), this.notes);
  }

  /** One of the library's own JSON files, or null. `fix` says what to do when it is damaged. */
  async readStored<T>(shape: z.ZodMiniType<T>, file: string, fix: string): Promise<T | null> {
    const text = await this.files.text(file);
    if (text === null) return null;
    const parsed = parseStored(shape, text, file, fix);
    this.newer.push(...parsed.diagnostics.filter(({ code }) => code === 'data-newer'));
    return orRefuse(parsed);
  }

  /** A call may start a damaged file afresh, but a newer release's file is not damaged. */
  async writeStored<T extends { version: number }>(file: string, data: T | null): Promise<void> {
    const refusal = this.newer.find((found) => found.file === file);
    if (refusal) refuse(refusal);
    return this.files.write(file, data && storedText(data));
  }

  toPlan(): Plan {
    return this.files.toPlan(this.env.sha256);
  }
}

type Work<T> = (session: Session) => Promise<T>;

async function settle<T>(session: Session, work: Work<T>): Promise<Result<T>> {
  const outcome = await attempt(() => work(session));
  return outcome.ok ? result(outcome.value, session.notes) : fail([...session.notes, ...outcome.diagnostics]);
}

const guarded = <T>(call: () => Promise<Result<T>>): Promise<Result<T>> => catchRefusal(call).catch(rethrow);

/** Runs a call that writes nothing. `work` may run twice, so it must have no effects of its own. */
export const read = <T>(env: Environment, work: Work<T>): Promise<Result<T>> =>
  guarded(() => consistently(env, (notes) => settle(new Session(env, notes, true), work)));

/**
 * Runs a call under the lock and applies what it drafted, unless it was refused. `work` must not call
 * the project or run a command, since every other call waits for it. After a refusal, `traceRefusal`
 * drafts what is written in its place.
 */
export async function write<T>(
  env: Environment,
  work: Work<T>,
  traceRefusal?: (session: Session, errors: Diagnostic[]) => Promise<void>,
): Promise<Result<T>> {
  let events: ProjectEvent[] = [];
  const outcome = await guarded(() =>
    exclusively(env, async (notes) => {
      let session = new Session(env, notes);
      const settled = await settle(session, work);
      if (!settled.ok) {
        session = new Session(env, []);
        await traceRefusal?.(session, settled.diagnostics.filter(isError));
      }
      if (!session.files.isEmpty)
        await (await writing()).commit(env, session.files.toPlan(env.sha256, { stepsOnly: true }));
      events = session.events;
      return settled;
    }),
  );
  for (const event of events) pushAll(outcome.diagnostics, await tell(env.onEvent, event));
  return outcome;
}

/** Tells listeners of what is written by now. Throwing would hide that, so a listener's failure is a warning. */
export async function tell<Event extends { event: string }>(
  listeners: readonly ((event: Event) => unknown)[],
  event: Event,
): Promise<Diagnostic[]> {
  const failures: Diagnostic[] = [];
  for (const listener of listeners) {
    try {
      await listener(structuredClone(event));
    } catch (thrown) {
      failures.push(warning('listener-failed', `A listener failed after "${event.event}": ${messageOf(thrown)}`));
    }
  }
  return failures;
}

/** For context that is worth giving in part: a refusal inside `work` becomes warnings, and the answer undefined. */
export async function leniently<T>(session: Session, work: () => Promise<T>): Promise<T | undefined> {
  const outcome = await attempt(work);
  if (outcome.ok) return outcome.value;
  session.note(asWarnings(outcome.diagnostics));
  return undefined;
}

/** One item that cannot be read does not hide the others. */
export async function readEach<T>(
  session: Session,
  ids: readonly string[],
  describe: (id: string) => Promise<T>,
): Promise<T[]> {
  const rows: T[] = [];
  for (const id of ids) await leniently(session, async () => rows.push(await describe(id)));
  return rows;
}
