import { diffOfEdits } from '../base/diff.ts';
import { isWithin } from '../base/paths.ts';
import { attempt, distinct, isError, type Result, refuse, waive } from '../base/result.ts';
import { readFrontMatter, setFrontMatter } from '../markdown/front-matter.ts';
import { checkInputs } from '../plan/apply.ts';
import { error as planError } from '../plan/codes.ts';
import { type Plan, planShape } from '../plan/plan.ts';
import { localDate } from '../ports/clock.ts';
import { WAIVABLE_MERGE_CODES } from '../spec/codes.ts';
import { countsOf, type MergeCounts, render } from '../spec/merge.ts';
import { asWarnings } from '../spec/spec.ts';
import { archiveEvent, wrongPhase } from '../workflow/machine.ts';
import { fieldPaths, type State } from '../workflow/state.ts';
import { DATE_PREFIX } from './change.ts';
import { error } from './codes.ts';
import type { Environment } from './environment.ts';
import { gatherFacts } from './facts.ts';
import { withListeners } from './listeners.ts';
import { type ChangeMerge, planChangeMerge } from './merges.ts';
import { proposalNotes } from './proposal.ts';
import { logEvent, logLeniency, logRefusals } from './record.ts';
import { draftDeselection } from './selection.ts';
import { commit, read, type Session, write } from './session.ts';
import { draftSiblingBases } from './siblings.ts';
import { specPath } from './specs.ts';
import { loadTracked, type Tracked } from './state.ts';
import { readTasks } from './status.ts';
import { draftEvent, judgeEvent } from './transitions.ts';

/** Options of `planArchive`, `archive` and `sync`. */
export interface ArchiveOptions {
  /** Codes of refusals to waive, each on its own, such as `open-tasks` or `scenario-dropped`. */
  accept?: readonly string[];
  /** Keep the statement and the scenarios that a MODIFIED block does not mention. */
  keepUnmentioned?: boolean;
}

/** What a merge does to one spec. */
export interface SpecUpdate extends MergeCounts {
  capability: string;
  path: string;
  action: 'created' | 'updated' | 'retired' | 'unchanged';
}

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
  /** Everything that `archive` would do, with a diff, and nothing written. */
  planArchive(id: string, options?: ArchiveOptions): Promise<Result<ArchivePlan>>;
  /** Writes a plan, wholly or not at all. One whose files have changed since is refused. */
  apply(plan: Plan): Promise<Result<{ written: string[] }>>;
  /** Merges a change's deltas into the specs and moves its folder to the archive. A refusal changes no spec. */
  archive(id: string, options?: ArchiveOptions): Promise<Result<Archived>>;
}

const OPENSPEC_LOCK = '.openspec-archive.lock';
const WAIVABLE = [...WAIVABLE_MERGE_CODES, 'no-deltas', 'git-failed'];

export const archiveMethods = (env: Environment): ArchiveMethods => ({
  planArchive: (id, options = {}) =>
    read(env, async (session) => {
      const diffs: string[] = [];
      const archived = await draftArchive(session, id, options, diffs);
      return { ...session.toPlan(), ...archived, diff: diffs.join(''), accept: [...(options.accept ?? [])] };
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
        await checkInputs(env, plan);
        if (change !== undefined) await recheckGuards(session, change, accept);
        await commit(env, plan);
        return { written: plan.steps.map((step) => (step.kind === 'move' ? step.to : step.path)) };
      });
    return change === undefined ? apply() : withListeners(env, { change, event: 'archive' }, apply);
  },
});

/** A plan's inputs are files of the project, but guards also look at the source tree and the branch. */
async function recheckGuards(session: Session, id: string, accept: readonly string[]): Promise<void> {
  const change = await loadTracked(session, id);
  logRefusals(session, change, 'archive');
  const facts = await gatherFacts(session, change, { merges: [], bases: new Map(), diagnostics: [] });
  const failed = waive(await judgeEvent(session, change, archiveEvent(change.schema), facts), accept).filter(isError);
  if (failed.length > 0) refuse(failed);
}

/** Plans a change's merge with the caller's waivers, and notes what it found. */
export async function judgeMerge(
  session: Session,
  change: Tracked,
  action: string,
  { accept = [], keepUnmentioned }: ArchiveOptions,
): Promise<ChangeMerge> {
  const merge = await planChangeMerge(session, change, { keepUnmentioned });
  const waivers = accept.filter((code) => WAIVABLE.includes(code));
  const diagnostics = distinct(waive(merge.diagnostics, waivers));
  session.note(diagnostics);
  await logLeniency(session, change, action, merge.diagnostics, waivers);
  return { ...merge, diagnostics };
}

/** Drafts the merged specs and the other changes' bases, under the lock that the OpenSpec CLI takes too. */
export async function draftSpecs(
  session: Session,
  change: Tracked,
  { merges }: ChangeMerge,
  diffs?: string[],
): Promise<SpecUpdate[]> {
  session.files.claim = `${session.archiveFolder}/${OPENSPEC_LOCK}`;
  const updates: SpecUpdate[] = [];
  for (const merge of merges) {
    const { capability, isNew, retires, spec } = merge;
    const path = specPath(session, capability);
    const { text, edits } = render(merge);
    const action = retires ? 'retired' : edits.length === 0 ? 'unchanged' : isNew ? 'created' : 'updated';
    updates.push({ capability, path, action, ...countsOf(merge) });
    if (action === 'unchanged') continue;
    await session.files.write(path, retires ? null : text);
    await draftSiblingBases(session, change.id, merge);
    const whole = [{ start: 0, end: isNew ? 0 : spec.text.length, text: retires ? '' : text }];
    diffs?.push(diffOfEdits(path, isNew ? null : spec.text, action === 'updated' ? edits : whole, retires));
  }
  return updates;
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
  const facts = await gatherFacts(session, change, { ...merge, diagnostics: [] });
  const found = await judgeEvent(session, change, event, facts);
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
  const specs = await draftSpecs(session, change, merge, diffs);
  if (schema.phases.length > 0) {
    await draftStamps(session, change, name);
    await logLeniency(session, change, 'archive', found, accept);
    await draftEvent(session, change, event, facts, accept, movedPaths(change, path));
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
