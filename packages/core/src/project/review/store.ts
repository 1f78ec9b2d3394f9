import { expectString } from '../../base/error.ts';
import { basename, isWithin, join, projectPath } from '../../base/paths.ts';
import { attempt, orRefuse, refuse } from '../../base/result.ts';
import { lineEndAt, sha256 } from '../../base/text.ts';
import { error } from '../../review/codes.ts';
import { ledgerHeader } from '../../review/ledger.ts';
import { type LoopEvent, transition } from '../../review/loop.ts';
import { type PlanOptions, readPlan, type TaskPlan } from '../../review/plan.ts';
import { DAMAGED_FIX, type LoopState, stateShape } from '../../review/state.ts';
import { DATA_FOLDER, type Session } from '../session.ts';
import { loadTracked, type Tracked } from '../state.ts';

export const HANDOFF_FOLDER = `${DATA_FOLDER}/work`;

/** Where one plan's loop keeps its files. */
export interface Home {
  plan: string;
  /** The change's folder, or '' for a plan that belongs to none. */
  owner: string;
  stateFile: string;
  ledgerFile: string;
  handoffFolder: string;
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
    handoffFolder: `${HANDOFF_FOLDER}/${key}`,
  };
}

/** One path for each plan, however it was typed, so that no plan gets two loops. */
export async function planPathOf(session: Session, given: string): Promise<string> {
  expectString(given, "The plan's path");
  return session.files.realPath(projectPath(given));
}

export async function loadPlan(session: Session, path: string, options?: PlanOptions): Promise<TaskPlan> {
  const text = await session.files.text(path);
  const place = { file: path, fix: "Give the plan's path from the project root." };
  return text === null ? refuse(error('plan-missing', 'There is no such plan.', place)) : readPlan(text, path, options);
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
    const end = lineEndAt(before);
    await files.write(this.home.ledgerFile, `${before.trimEnd()}${end}${lines.join(end)}${end}`);
  }

  /** The change that the loop belongs to. One that cannot be read does not stop the loop; its guards do that. */
  change(): Promise<Tracked | null> {
    const { session, home } = this;
    return session.once('review change', async () => {
      if (!home.owner) return null;
      const loaded = await attempt(() => loadTracked(session, basename(home.owner), { orArchived: true }));
      return loaded.ok ? loaded.value : null;
    });
  }

  /** Only a change has a trace. */
  async trace(event: string, detail: string, data: Record<string, unknown>): Promise<void> {
    const { owner, plan } = this.home;
    const phase = String((await this.change())?.state.phase ?? '');
    if (owner) await this.session.trace(owner, { phase, event, detail, data: { plan, ...data } });
  }

  save(): Promise<void> {
    return this.session.writeStored(this.home.stateFile, this.state);
  }
}
