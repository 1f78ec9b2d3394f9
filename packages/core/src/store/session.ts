import type * as z from 'zod/mini';
import { rethrow } from '../base/error.ts';
import { entryOf } from '../base/memo.ts';
import {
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
import { error } from '../changes/codes.ts';
import { parseConfig } from '../config/rules/config-file.ts';
import type { Config } from '../config/rules/config-shapes.ts';
import { applyPlan } from './apply.ts';
import { Draft } from './draft.ts';
import type { Environment } from './environment.ts';
import type { Plan } from './plan.ts';
import { consistently, exclusively, outlastTick } from './transaction.ts';

/** One call's view of the project. Nothing in it outlives the call, so nothing in it can go stale. */
export class Session {
  private readonly newer: Diagnostic[] = [];
  readonly files: Draft;
  readonly specsFolder: string;
  readonly changesFolder: string;
  readonly archiveFolder: string;
  /** Drafts what to write when the call is refused. All else that the call drafted is dropped. */
  onRefusal?: (session: Session, diagnostics: Diagnostic[]) => Promise<void>;
  private readonly answers = new Map<string, unknown>();

  /** `notes` become the call's diagnostics. An error among them fails the call, and nothing is written. */
  constructor(
    readonly env: Environment,
    readonly notes: Diagnostic[],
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

  note(diagnostics: Iterable<Diagnostic>): void {
    pushAll(this.notes, diagnostics);
  }

  /** `config.yaml` with all its diagnostics. `file` is null when the project has none. */
  readConfig(): Promise<{ file: string | null; parsed: Result<Config> }> {
    return this.once('config', async () => {
      for (const file of [`${this.env.dir}/config.yaml`, `${this.env.dir}/config.yml`]) {
        const text = await this.files.text(file);
        if (text !== null) return { file, parsed: parseConfig(text, file) };
      }
      return { file: null, parsed: result({}) };
    });
  }

  /** Refuses when the config is broken, or sends the project to another repository. */
  async config(): Promise<Config> {
    const { file, parsed } = await this.readConfig();
    const config = orRefuse(parsed);
    if (config.store && !(await this.files.kind(this.specsFolder)) && !(await this.files.kind(this.changesFolder))) {
      const place = { file: file ?? undefined, fix: "Open the store's own folder." };
      refuse(
        error('store-redirect', `This project keeps its specs and changes in the store "${config.store}".`, place),
      );
    }
    return config;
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
  guarded(() => consistently(env, (notes) => settle(new Session(env, notes), work)));

/**
 * Runs a call under the lock and applies what it drafted, unless it was refused. `work` must not call
 * the project or run a command, since every other call waits for it.
 */
export const write = <T>(env: Environment, work: Work<T>): Promise<Result<T>> =>
  guarded(() =>
    exclusively(env, async (notes) => {
      let session = new Session(env, notes);
      const outcome = await settle(session, work);
      if (!outcome.ok) {
        const { onRefusal } = session;
        session = new Session(env, []);
        await onRefusal?.(session, outcome.diagnostics.filter(isError));
      }
      if (!session.files.isEmpty) await commit(env, session.files.toPlan(env.sha256, { stepsOnly: true }));
      return outcome;
    }),
  );

/** Applies a plan. The caller holds the lock. */
async function commit(env: Environment, plan: Plan): Promise<void> {
  try {
    await applyPlan(env, plan);
  } finally {
    // Also after a failure, since a reader may have seen the steps that were then undone.
    if (plan.steps.length > 1) await outlastTick(env).catch(() => undefined);
  }
}
