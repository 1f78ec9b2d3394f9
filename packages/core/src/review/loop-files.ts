// Opens a plan and its task loop for one call.

import { basename, normalizePath, projectPath } from '../base/paths.ts';
import { error } from '../base/report.ts';
import { attempt, orRefuse, refuse } from '../base/result.ts';
import { type ChangeWithState, loadWithState } from '../changes/load-state.ts';
import { logToWrite, moveOldFiles } from '../changes/stored/logs.ts';
import { addEvent } from '../store/event-log.ts';
import type { Session } from '../store/session.ts';
import type { NewEvent } from '../trace/rules/events.ts';
import { draftState, findHome, type LoopHome, readLoopState } from './loop-log.ts';
import type { ReviewEvents } from './methods.ts';
import { advanceLoop, type LoopEvent } from './rules/loop.ts';
import type { LoopState } from './rules/loop-state.ts';
import { asPlanned, type PlanOptions, readPlan, type TaskPlan } from './rules/task-plan.ts';

/** One path for each plan, however it was typed, so that no plan gets two loops. */
export async function planPathOf(session: Session, given: string): Promise<string> {
  return session.files.realPath(projectPath(given));
}

/** Whether an id that may also name a change is the path of a file. */
export async function isPlanPath({ files }: Session, id: string): Promise<boolean> {
  const path = /[\\/]|\.md$/i.test(id) && normalizePath(id);
  return Boolean(path && (await files.kind(path)) === 'file');
}

export async function loadPlan(session: Session, path: string, options?: PlanOptions): Promise<TaskPlan> {
  const text = await session.files.text(path);
  if (text !== null) return readPlan(text, path, options);
  const ofChange = `${session.changesFolder}/${path}/tasks.md`;
  const hint = (await session.files.kind(ofChange)) ? `, such as ${ofChange}` : '';
  return refuse(
    error('plan-missing', 'There is no such plan.', {
      file: path,
      fix: `Give the plan's path from the project root${hint}.`,
    }),
  );
}

/** A plan's loop, open for one call. State, ledger and trace are drafted together, so they land together. */
export class Loop {
  constructor(
    readonly session: Session,
    readonly home: LoopHome,
    public state: LoopState,
    /** The ledger's lines that are not yet saved. */
    private readonly lines: string[] = [],
  ) {}

  static async open(session: Session, planPath: string): Promise<Loop> {
    const home = await findHome(session, await planPathOf(session, planPath));
    const state = await readLoopState(session, home);
    if (state) return new Loop(session, home, { ...state, plan: home.plan });
    const place = { file: home.plan, fix: 'Start the review of this plan first.' };
    return refuse(error('loop-unknown', 'No task loop has been started for this plan.', place));
  }

  async plan(): Promise<TaskPlan> {
    return asPlanned(await loadPlan(this.session, this.home.plan, this.state.settings), this.state.planned);
  }

  async apply(event: LoopEvent): Promise<undefined> {
    const { state, lines } = orRefuse(advanceLoop(this.state, event), this.session.notes);
    this.state = state;
    this.lines.push(...lines);
  }

  /** The change that the loop belongs to. One that cannot be read does not stop the loop; its guards do that. */
  change(): Promise<ChangeWithState | null> {
    const { session, home } = this;
    return session.once('review change', async () => {
      if (!home.owner) return null;
      const loaded = await attempt(() => loadWithState(session, basename(home.owner), { orArchived: true }));
      return loaded.ok ? loaded.value : null;
    });
  }

  /** Logs to the change's trace. A plan with no change has a trace of its own, in which each task is a phase. */
  async trace<Name extends keyof ReviewEvents>(
    event: Name,
    detail: string,
    data: Omit<ReviewEvents[Name], 'plan'>,
  ): Promise<void> {
    const { session, home } = this;
    const entry = { event, detail, data: { plan: home.plan, ...data } } as unknown as NewEvent;
    await moveOldFiles(session, home.owner);
    if (!home.owner)
      return addEvent(session, home.trace, { change: null, phase: 'task' in data ? `task ${data.task}` : '' }, entry);
    const phase = String((await this.change())?.state.phase ?? '');
    return addEvent(
      session,
      await logToWrite(session, home.owner, 'trace'),
      { change: basename(home.owner), phase },
      entry,
    );
  }

  save(): Promise<void> {
    return draftState(this.session, this.home, this.state, this.lines.splice(0));
  }
}
