import * as z from 'zod/mini';
import { isWithin } from '../base/paths.ts';
import { attempt, isError, orRefuse, type Result, refuse, waive } from '../base/result.ts';
import { error } from '../changes/codes.ts';
import { DATE_PREFIX } from '../changes/load-change.ts';
import { loadTracked, type Tracked } from '../changes/load-state.ts';
import { readTasks } from '../changes/read-status.ts';
import { fieldPaths, type State } from '../changes/rules/state.ts';
import { logEvent, logLeniency, logRefusals } from '../changes/save-state.ts';
import { draftDeselection } from '../changes/selection.ts';
import { readFrontMatter, setFrontMatter } from '../markdown/front-matter.ts';
import { localDate } from '../ports/clock.ts';
import { checkInputs } from '../store/apply.ts';
import { error as planError } from '../store/codes.ts';
import type { Environment } from '../store/environment.ts';
import { leniently } from '../store/lenient.ts';
import { type Plan, planShape } from '../store/plan.ts';
import { read, type Session, write } from '../store/session.ts';
import { draftEvent, judgeArchive } from '../workflow/fire-event.ts';
import { withListeners } from '../workflow/listeners.ts';
import { archiveEvent } from '../workflow/rules/machine.ts';
import { proposalNotes } from './proposal-notes.ts';
import { alterationShape, capabilityShape } from './rules/merge/bases.ts';
import { type Alterations, alterationsOf, draftSiblingBases } from './siblings.ts';
import { type ArchiveOptions, draftSpecs, judgeMerge, type SpecUpdate } from './spec-updates.ts';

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
  /** The requirements that it alters. `apply` records their old text for the changes that touch them by then. */
  altered: Alterations;
}

export interface ArchiveMethods {
  /** What a change's deltas would do to the specs, as a unified diff. It needs no phase and runs no guard. */
  diff(id: string, options?: ArchiveOptions): Promise<Result<{ specs: SpecUpdate[]; diff: string }>>;
  /** What `archive` would do to the change and the specs, with a diff, and nothing written. */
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
      const { archived, altered } = await draftArchive(session, await loadTracked(session, id), options, diffs);
      const accept = [...(options.accept ?? [])];
      return Object.assign(session.toPlan(), archived, { diff: diffs.join(''), accept, altered });
    }),
  archive: (id, options = {}) =>
    withListeners(env, { change: id, event: 'archive' }, () =>
      write(env, async (session) => {
        const change = await loadTracked(session, id);
        const { archived, altered } = await draftArchive(session, change, options);
        await draftSiblingBases(session, change, altered);
        return archived;
      }),
    ),
  apply(plan) {
    const { change } = (plan ?? {}) as Partial<ArchivePlan>;
    const apply = (): Promise<Result<{ written: string[] }>> => write(env, (session) => draftPlan(session, plan));
    return change === undefined ? apply() : withListeners(env, { change, event: 'archive' }, apply);
  },
});

const archiveShape = z.object({
  change: z.string(),
  accept: z.array(z.string()),
  altered: z.record(capabilityShape, z.array(alterationShape)),
});

function checkPlan<T>(shape: z.ZodMiniType<T>, plan: unknown): T {
  const fix = 'Pass the whole "value" of the result that made it.';
  return shape.safeParse(plan).data ?? refuse(planError('plan-invalid', 'This is not a plan.', { fix }));
}

async function draftPlan(session: Session, given: Plan): Promise<{ written: string[] }> {
  const plan = checkPlan(planShape, given);
  // An archive that has lost its own keys would skip the guards, and leave other changes with no base.
  const isArchive =
    'change' in given || plan.steps.some((step) => step.kind === 'move' && isWithin(session.archiveFolder, step.to));
  const archive = isArchive ? checkPlan(archiveShape, given) : undefined;
  const tracked = archive && (await attempt(() => loadTracked(session, archive.change)));
  if (tracked?.ok) logRefusals(session, tracked.value, 'archive');
  await checkInputs(session.env, plan);
  if (tracked) {
    const change = orRefuse(tracked);
    // A plan's inputs are files of the project, but guards also look at the source tree and the branch.
    const failed = waive(await judgeArchive(session, change, archive.accept), archive.accept).filter(isError);
    if (failed.length > 0) refuse(failed);
    // Other changes move on while a plan waits for its yes, and that is no reason to plan again.
    await draftSiblingBases(session, change, archive.altered);
  }
  session.files.include(plan);
  return { written: session.files.paths };
}

async function draftArchive(
  session: Session,
  change: Tracked,
  options: ArchiveOptions,
  diffs?: string[],
): Promise<{ archived: Archived; altered: Alterations }> {
  const { accept = [] } = options;
  const { schema, folder } = change;
  logRefusals(session, change, 'archive');
  const merge = await judgeMerge(session, change, 'archive', options);
  const found = await judgeArchive(session, change, accept);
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
  if (schema.phases.length > 0) {
    await draftStamps(session, change, name);
    await logLeniency(session, change, 'archive', found, accept);
    await draftEvent(session, change, archiveEvent(schema), accept, movedPaths(change, path));
    await logEvent(session, change, { event: 'archive', detail: `Archived as ${name}`, data: { path } });
  }
  await draftDeselection(session, change.id);
  session.files.move(folder, path);
  return { archived: { change: change.id, path, specs }, altered: alterationsOf(merge) };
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
    await leniently(session, async () => {
      const text = await session.files.text(path);
      if (text === null) return;
      orRefuse(readFrontMatter(text, path));
      const values = Object.entries(stamp).map(([key, value]) => [key, value.replaceAll('$archive', name)]);
      await session.files.write(path, setFrontMatter(text, Object.fromEntries(values)));
    });
  }
}
