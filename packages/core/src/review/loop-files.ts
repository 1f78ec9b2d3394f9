// Finds, reads and writes the files of a plan's task loop.

import { basename, DATA_FOLDER, isWithin, join, normalizePath, projectPath, SCRATCH_FOLDER } from '../base/paths.ts';
import { error } from '../base/report.ts';
import { attempt, orRefuse, refuse } from '../base/result.ts';
import { sha256, withLines } from '../base/text.ts';
import { type ChangeWithState, loadWithState } from '../changes/load-state.ts';
import { addEvent, traceFile } from '../store/event-log.ts';
import { leniently, readEach, type Session } from '../store/session.ts';
import type { NewEvent } from '../trace/rules/events.ts';
import type { ReviewEvents } from './methods.ts';
import { ledgerHeader } from './rules/ledger.ts';
import { type LoopEvent, transition } from './rules/loop.ts';
import { DAMAGED_FIX, isLoopFile, type LoopState, stateShape } from './rules/loop-state.ts';
import { type PlanOptions, readPlan, type TaskPlan } from './rules/task-plan.ts';

/** Where one plan's loop keeps its files. */
export interface Home {
  plan: string;
  /** The change's folder, or '' for a plan that belongs to none. */
  owner: string;
  stateFile: string;
  ledgerFile: string;
  /** For the events of the time in which no change holds the loop. */
  traceFile: string;
  materialsFolder: string;
}

export function homeIn(owner: string, plan: string): Home {
  const name = basename(plan)
    .replace(/\.md$/i, '')
    .replace(/[^a-z\d]+/gi, '-')
    .slice(0, 40)
    .toLowerCase();
  const key = `${name}-${sha256(plan.normalize('NFC')).slice(0, 10)}`;
  const stem = join(owner, `${DATA_FOLDER}/review-${key}`);
  return {
    plan,
    owner,
    stateFile: `${stem}.json`,
    ledgerFile: `${stem}.md`,
    traceFile: `${stem}.jsonl`,
    materialsFolder: `${SCRATCH_FOLDER}/${key}`,
  };
}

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

/** A plan inside a change belongs to it. Any other belongs to the change that holds its state, if one does. */
export async function findHome(session: Session, plan: string): Promise<Home> {
  const { changesFolder, archiveFolder, files } = session;
  const within = isWithin(archiveFolder, plan) ? archiveFolder : changesFolder;
  const [id, ...inside] = isWithin(within, plan) ? plan.slice(within.length + 1).split('/') : [];
  if (inside.length > 0) return homeIn(`${within}/${id}`, plan);
  const atRoot = homeIn('', plan);
  if (await files.kind(atRoot.stateFile)) return atRoot;
  for (const folder of [changesFolder, archiveFolder]) {
    const [holder] = await files.foldersWith(folder, atRoot.stateFile);
    if (holder) return homeIn(`${folder}/${holder}`, plan);
  }
  return atRoot;
}

export const readState = (session: Session, { stateFile }: Home): Promise<LoopState | null> =>
  session.readStored(stateShape, stateFile, DAMAGED_FIX);

/** The state files in a change's folder, or with '' those of the loops that belong to no change. */
export async function loopFilesOf(session: Session, owner: string): Promise<string[]> {
  const folder = join(owner, DATA_FOLDER);
  return (await session.files.list(folder)).flatMap(({ name }) => (isLoopFile(name) ? `${folder}/${name}` : []));
}

/** Their loops. A damaged one is a warning. */
export async function loopsOf(session: Session, owner: string): Promise<LoopState[]> {
  const files = (await leniently(session, () => loopFilesOf(session, owner))) ?? [];
  const loops = await readEach(session, files, (file) => session.readStored(stateShape, file, DAMAGED_FIX));
  return loops.filter((loop) => loop !== null);
}

/** A plan's loop, open for one call. State, ledger and trace are drafted together, so they land together. */
export class Loop {
  constructor(
    readonly session: Session,
    readonly home: Home,
    public state: LoopState,
  ) {}

  static async open(session: Session, planPath: string): Promise<Loop> {
    const home = await findHome(session, await planPathOf(session, planPath));
    const state = await readState(session, home);
    if (state) return new Loop(session, home, { ...state, plan: home.plan });
    const place = { file: home.plan, fix: 'Start the review of this plan first.' };
    return refuse(error('loop-unknown', 'No task loop has been started for this plan.', place));
  }

  plan(): Promise<TaskPlan> {
    return loadPlan(this.session, this.home.plan, this.state.settings);
  }

  async apply(event: LoopEvent): Promise<undefined> {
    const { state, lines } = orRefuse(transition(this.state, event), this.session.notes);
    this.state = state;
    await this.log(lines);
  }

  private async log(lines: string[]): Promise<void> {
    if (lines.length === 0) return;
    const { files } = this.session;
    const before = (await files.text(this.home.ledgerFile)) || `${ledgerHeader(this.home.plan)}\n`;
    await files.write(this.home.ledgerFile, withLines(before, lines));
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
    if (!home.owner)
      return addEvent(
        session,
        home.traceFile,
        { change: null, phase: 'task' in data ? `task ${data.task}` : '' },
        entry,
      );
    const phase = String((await this.change())?.state.phase ?? '');
    return addEvent(session, traceFile(home.owner), { change: basename(home.owner), phase }, entry);
  }

  save(): Promise<void> {
    return this.session.writeStored(this.home.stateFile, this.state);
  }
}
