import { isWithin } from '../base/paths.ts';
import { asWarnings, attempt, isError, orRefuse, type Result, refuse, waive } from '../base/result.ts';
import { readFrontMatter, setFrontMatter } from '../markdown/front-matter.ts';
import { checkInputs } from '../plan/apply.ts';
import { error as planError } from '../plan/codes.ts';
import { type Plan, planShape } from '../plan/plan.ts';
import { localDate } from '../ports/clock.ts';
import { archiveEvent, wrongPhase } from '../workflow/machine.ts';
import { fieldPaths, type State } from '../workflow/state.ts';
import { DATE_PREFIX } from './change.ts';
import { error } from './codes.ts';
import type { Environment } from './environment.ts';
import { draftEvent, judgeArchive } from './events.ts';
import { withListeners } from './listeners.ts';
import { proposalNotes } from './proposal.ts';
import { logEvent, logLeniency, logRefusals } from './record.ts';
import { draftDeselection } from './selection.ts';
import { commit, read, type Session, write } from './session.ts';
import { draftSiblingBases } from './siblings.ts';
import { type ArchiveOptions, draftSpecs, judgeMerge, type SpecUpdate } from './spec-updates.ts';
import { loadTracked, type Tracked } from './state.ts';
import { readTasks } from './status.ts';

/** A change that was archived. */
export interface Archived {
  change: string;
  /** Its folder in the archive. */
  path: string;
  specs: SpecUpdate[];
}

/** An archive, not yet applied. */
export interface ArchivePlan extends Plan, Archived {
  /** What happens to the specs, as a unified diff. */
  diff: string;
  /** The waivers that it was made with. */
  accept: string[];
}

export interface ArchiveMethods {
  /** What a change's deltas would do to the specs, as a unified diff. It needs no phase and runs no guard. */
  diff(id: string, options?: ArchiveOptions): Promise<Result<{ specs: SpecUpdate[]; diff: string }>>;
  /** Everything that `archive` would do, with a diff, and nothing written. */
  planArchive(id: string, options?: ArchiveOptions): Promise<Result<ArchivePlan>>;
  /** Writes a plan, wholly or not at all. One whose files have changed since is refused. */
  apply(plan: Plan): Promise<Result<{ written: string[] }>>;
  /** Merges a change's deltas into the specs and moves its folder to the archive. A refusal changes no spec. */
  archive(id: string, options?: ArchiveOptions): Promise<Result<Archived>>;
}

export const archiveMethods = (env: Environment): ArchiveMethods => ({
  diff: (id, options = {}) =>
    read(env, async (session) => {
      const change = await loadTracked(session, id);
      const diffs: string[] = [];
      const specs = await draftSpecs(session, await judgeMerge(session, change, 'diff', options), diffs);
      return { specs, diff: diffs.join('') };
    }),
  planArchive: (id, options = {}) =>
    read(env, async (session) => {
      const diffs: string[] = [];
      const archived = await draftArchive(session, id, options, diffs);
      return Object.assign(session.toPlan(), archived, { diff: diffs.join(''), accept: [...(options.accept ?? [])] });
    }),
  archive: (id, options = {}) =>
    withListeners(env, { change: id, event: 'archive' }, () =>
      write(env, (session) => draftArchive(session, id, options)),
    ),
  apply(plan) {
    const { change, accept = [] } = (plan ?? {}) as Partial<ArchivePlan>;
    const apply = (): Promise<Result<{ written: string[] }>> =>
      write(env, async (session) => {
        if (!planShape.safeParse(plan).success)
          refuse(
            planError('plan-invalid', 'This is not a plan.', { fix: 'Pass the "value" of the result that made it.' }),
          );
        const tracked = change === undefined ? undefined : await attempt(() => loadTracked(session, change));
        if (tracked?.ok) logRefusals(session, tracked.value, 'archive');
        await checkInputs(env, plan);
        if (tracked) await recheckGuards(session, orRefuse(tracked), accept);
        await commit(env, plan);
        return { written: plan.steps.map((step) => (step.kind === 'move' ? step.to : step.path)) };
      });
    return change === undefined ? apply() : withListeners(env, { change, event: 'archive' }, apply);
  },
});

/** A plan's inputs are files of the project, but guards also look at the source tree and the branch. */
async function recheckGuards(session: Session, change: Tracked, accept: readonly string[]): Promise<void> {
  const failed = waive(await judgeArchive(session, change), accept).filter(isError);
  if (failed.length > 0) refuse(failed);
}

async function draftArchive(
  session: Session,
  id: string,
  options: ArchiveOptions,
  diffs?: string[],
): Promise<Archived> {
  const change = await loadTracked(session, id);
  const { accept = [] } = options;
  const { schema, folder } = change;
  const event = archiveEvent(schema);
  logRefusals(session, change, 'archive');
  session.note(wrongPhase(schema, change.state, 'Archiving', event.from));
  const merge = await judgeMerge(session, change, 'archive', options);
  const found = await judgeArchive(session, change);
  session.note(waive(found, accept));
  session.note((await readTasks(session, change)).diagnostics);
  const name = DATE_PREFIX.test(change.id) ? change.id : `${localDate(session.env.clock)}-${change.id}`;
  const path = `${session.archiveFolder}/${name}`;
  if (await session.files.kind(path))
    session.note([
      error('archive-exists', `The archive already has "${name}".`, { file: path, fix: 'Rename the active change.' }),
    ]);
  if (session.notes.some(isError)) refuse([]);

  session.note(await proposalNotes(session, change, merge));
  const specs = await draftSpecs(session, merge, diffs);
  await draftSiblingBases(session, change.id, merge);
  if (schema.phases.length > 0) {
    await draftStamps(session, change, name);
    await logLeniency(session, change, 'archive', found, accept);
    await draftEvent(session, change, event, accept, movedPaths(change, path));
    await logEvent(session, change, { event: 'archive', detail: `Archived as ${name}`, data: { path } });
  }
  await draftDeselection(session, change.id);
  session.files.move(folder, path);
  return { change: change.id, path, specs };
}

/** The state with each path that points into the change pointing into its archived folder. */
function movedPaths({ schema, state, folder }: Tracked, to: string): State {
  const inside = fieldPaths(schema, state).filter(([, path]) => isWithin(folder, path));
  return { ...state, ...Object.fromEntries(inside.map(([name, path]) => [name, to + path.slice(folder.length)])) };
}

/** Notes the archive in the front matter of the documents that the schema names. */
async function draftStamps(session: Session, { schema, state }: Tracked, name: string): Promise<void> {
  for (const [field, stamp] of Object.entries(schema.archive?.stamp ?? {})) {
    const path = state[field];
    if (typeof path !== 'string' || !/\.(?:md|markdown)$/i.test(path)) continue;
    const stamped = await attempt(async () => {
      const text = await session.files.text(path);
      if (text === null) return;
      const parsed = readFrontMatter(text, path);
      if (!parsed.ok) refuse(parsed.diagnostics);
      const values = Object.entries(stamp).map(([key, value]) => [key, value.replaceAll('$archive', name)]);
      await session.files.write(path, setFrontMatter(text, Object.fromEntries(values)));
    });
    session.note(asWarnings(stamped.diagnostics));
  }
}
