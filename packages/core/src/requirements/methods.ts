// The methods that show specs and deltas, and merge the one into the other.

import { asWarnings, isError, type Result } from '../base/result.ts';
import { fold } from '../base/suggest.ts';
import { traceRefusal, writeChange } from '../changes/change-log.ts';
import { type ChangeWithState, loadWithState } from '../changes/load-state.ts';
import { readStatus } from '../changes/read-status.ts';
import type { Status } from '../changes/rules/artifact-status.ts';
import { undated } from '../changes/rules/uid.ts';
import type { Metadata } from '../config/rules/config-shapes.ts';
import type { SchemaIds } from '../schema/rules/ids.ts';
import type { Environment } from '../store/environment.ts';
import type { Contributions, FactReaders } from '../store/feature.ts';
import type { Plan } from '../store/plan.ts';
import { read, type Session, write } from '../store/session.ts';
import { withListeners } from '../workflow/listeners.ts';
import { Unknown } from '../workflow/rules/facts.ts';
import { type AbandonOptions, abandon } from './abandon.ts';
import { type Archived, type ArchivePlan, draftArchive, draftPlan } from './archive.ts';
import { noteChange } from './bases/note-change.ts';
import { draftRecords } from './bases/records.ts';
import { type Modified, modify, type RequirementName } from './modify.ts';
import { planChangeMerge } from './plan-merge.ts';
import { readDeltas } from './read-deltas.ts';
import { listSpecs, requireSpec, type SpecSummary } from './read-specs.ts';
import { type RebaseOptions, rebase, recordBase } from './rebase-change.ts';
import { requirementHistory } from './requirement-history.ts';
import type { RequirementEvent } from './rules/bases/archived-events.ts';
import { type Delta, describeDelta } from './rules/grammar/delta.ts';
import { describeSpec, type Spec } from './rules/grammar/spec.ts';
import type { RequirementFacts } from './rules/guards.ts';
import { namedCapabilities } from './rules/named-capabilities.ts';
import type { SearchMatch } from './rules/rank-matches.ts';
import { type ArchiveOptions, draftSpecs, judgedMerge, type SpecUpdate } from './spec-updates.ts';
import { repairSpecs } from './specs/repair-specs.ts';
import { specEdits } from './specs/spec-edits.ts';
import { sync } from './sync.ts';
import { type Unarchived, unarchive } from './unarchive.ts';

/** A change with its deltas. */
export interface ChangeDetails<Ids extends SchemaIds = SchemaIds> extends Status<Ids> {
  archived: boolean;
  metadata: Metadata;
  deltas: (Delta & { capability: string; path: string })[];
}

export interface RequirementMethods<Ids extends SchemaIds = SchemaIds> {
  /** An active or archived change, with the requirements of its deltas. */
  showChange(id: string): Promise<Result<ChangeDetails<Ids>>>;
  /** Every capability, with its Purpose and its number of requirements. */
  listSpecs(): Promise<Result<SpecSummary[]>>;
  /** A spec's requirements and scenarios, with their names and lines. `id` is the capability. */
  showSpec(id: string): Promise<Result<Spec & { id: string; path: string }>>;
  /** The requirements and scenarios of the specs that hold these words, best first. `limit` defaults to 20. */
  search(text: string, options?: { limit?: number }): Promise<Result<{ matches: SearchMatch[] }>>;
  /** What a change's deltas would do to the specs, as a unified diff. It needs no phase and runs no guard. */
  diff(id: string, options?: ArchiveOptions): Promise<Result<{ specs: SpecUpdate[]; diff: string }>>;
  /** What `archive` would do to the change and the specs, with a diff, and nothing written. */
  planArchive(id: string, options?: ArchiveOptions): Promise<Result<ArchivePlan>>;
  /** Writes a plan, wholly or not at all. One whose files have changed since is refused. */
  apply(plan: Plan): Promise<Result<{ written: string[] }>>;
  /** Merges a change's deltas into the specs and moves its folder to the archive. A refusal changes no spec. */
  archive(id: string, options?: ArchiveOptions): Promise<Result<Archived>>;
  /** Ends a change with no merge, and takes back its sync. Its folder moves to the archive, with the reason. */
  abandon(id: string, options: AbandonOptions): Promise<Result<Archived>>;
  /** Takes an archive's merge back, keeps later changes' edits, and makes the change active. It takes a dated name or an id. */
  unarchive(name: string, options?: Pick<RebaseOptions, 'resolve' | 'preview'>): Promise<Result<Unarchived>>;
  /** Merges a change's deltas into the specs and keeps it active. It can be edited, synced again and archived. */
  sync(id: string, options?: ArchiveOptions): Promise<Result<{ specs: SpecUpdate[] }>>;
  /** Rewrites a change's deltas to hold what the specs have gained since, and records the specs as their base. */
  rebase(id: string, options?: RebaseOptions): Promise<Result<{ rewritten: string[] }>>;
  /** Declares that a change's deltas are written against the specs as they are now. The loss checks still apply. */
  recordBase(id: string, options?: Pick<RebaseOptions, 'preview'>): Promise<Result<{ requirements: string[] }>>;
  /** Copies a requirement into a change's delta as MODIFIED, and records that text as its base. */
  modify(id: string, target: RequirementName): Promise<Result<Modified>>;
  /** The archived changes that added, altered, renamed or removed a requirement, oldest first. */
  requirementHistory(capability: string, requirement: string): Promise<Result<RequirementEvent[]>>;
  /** Mends the main specs that hold delta headings, or one of them. */
  repair(spec?: string): Promise<Result<{ repaired: string[] }>>;
}

export interface RequirementEvents {
  /** The change was archived, into the folder `path`. */
  archive: { path: string };
  /** The change was given up, and is in the folder `path`. */
  abandon: { path: string };
  /** The archive was taken back, and the change is in the folder `path` again. */
  unarchive: { path: string };
  /** The deltas were merged, and the change stays active. */
  sync: undefined;
  /** The deltas were declared to be written against the specs as they are. */
  'record-base': undefined;
}

export const methods = (env: Environment): RequirementMethods => ({
  showChange: (id) => read(env, (session) => showChange(session, id)),
  listSpecs: () => read(env, listSpecs),
  showSpec: (id) =>
    read(env, async (session) => {
      const spec = await requireSpec(session, id);
      session.note(asWarnings(spec.diagnostics));
      return { id, path: spec.file as string, ...describeSpec(spec) };
    }),
  search: (text, { limit = 20 } = {}) =>
    read(env, async (session) => ({
      matches: (await (await import('./specs/search.ts')).search(session, text)).slice(0, Math.max(0, limit)),
    })),
  diff: (id, options = {}) =>
    read(env, async (session) => {
      const merge = await judgedMerge(session, await loadWithState(session, id), 'diff', options);
      const diffs: string[] = [];
      return { specs: await draftSpecs(session, merge, diffs), diff: diffs.join('') };
    }),
  planArchive: (id, options = {}) =>
    read(env, async (session) => {
      const diffs: string[] = [];
      const { archived, altered } = await draftArchive(session, await loadWithState(session, id), options, diffs);
      const accept = [...(options.accept ?? [])];
      return Object.assign(session.toPlan(), archived, {
        diff: diffs.join(''),
        accept,
        altered,
        events: session.events,
      });
    }),
  apply(plan) {
    const { change } = (plan ?? {}) as Partial<ArchivePlan>;
    if (typeof change !== 'string') return write(env, (session) => draftPlan(session, plan));
    return withListeners(env, { change, event: 'archive' }, () =>
      write(
        env,
        (session) => draftPlan(session, plan),
        (session, errors) => traceRefusal(session, change, 'archive', errors),
      ),
    );
  },
  archive: (id, options = {}) =>
    merging(env, id, 'archive', async (session, change) => {
      const { archived, altered } = await draftArchive(session, change, options);
      await draftRecords(session, change, altered);
      return archived;
    }),
  abandon: (id, options) =>
    options?.preview
      ? read(env, async (session) => abandon(session, await loadWithState(session, id), options))
      : merging(env, id, 'abandon', (session, change) => abandon(session, change, options ?? {})),
  unarchive: (name, options = {}) =>
    options.preview
      ? read(env, (session) => unarchive(session, name, options))
      : withListeners(env, { change: undated(name), event: 'unarchive' }, () =>
          write(env, (session) => unarchive(session, name, options)),
        ),
  sync: (id, options = {}) => merging(env, id, 'sync', (session, change) => sync(session, change, options)),
  rebase: (id, options = {}) => settling(env, id, options, (session, change) => rebase(session, change, options)),
  recordBase: (id, options = {}) => settling(env, id, options, recordBase),
  modify: (id, target) => writeChange(env, { id }, (session, change) => modify(session, change, target)),
  requirementHistory: (capability, name) => read(env, (session) => requirementHistory(session, capability, name)),
  repair: (spec) => write(env, (session) => repairSpecs(session, spec ?? undefined)),
});

const merging = <T>(
  env: Environment,
  id: string,
  action: 'archive' | 'sync' | 'abandon',
  work: (session: Session, change: ChangeWithState) => Promise<T>,
): Promise<Result<T>> =>
  withListeners(env, { change: id, event: action }, () => writeChange(env, { id, action }, work));

const settling = <T>(
  env: Environment,
  id: string,
  { preview }: RebaseOptions,
  work: (session: Session, change: ChangeWithState) => Promise<T>,
): Promise<Result<T>> =>
  preview
    ? read(env, async (session) => work(session, await loadWithState(session, id)))
    : writeChange(env, { id }, work);

async function showChange(session: Session, id: string): Promise<ChangeDetails> {
  const change = await loadWithState(session, id, { orArchived: true });
  const { targets, diagnostics } = await readDeltas(session, change);
  session.note(asWarnings([...diagnostics, ...targets.flatMap(({ delta }) => delta.diagnostics)]));
  const deltas = targets.map(({ capability, delta }) => ({
    capability,
    path: delta.file as string,
    ...describeDelta(delta),
  }));
  const archived = change.folder.startsWith(`${session.archiveFolder}/`);
  return { ...(await readStatus(session, change)), archived, metadata: structuredClone(change.metadata), deltas };
}

export const contributions: Partial<Contributions> = { noteChange, specEdits };

/** With one of these, the merge was never tried. */
const UNREAD = [
  'git-failed',
  'not-utf8',
  'conflict-markers',
  'spec-hidden',
  'limit-exceeded',
  'path-outside',
  'data-unreadable',
  'data-newer',
];

export const facts: FactReaders<RequirementFacts> = {
  async unspecified({ files }, { folder }) {
    const named = namedCapabilities((await files.text(`${folder}/proposal.md`)) ?? '');
    const deltas = named.length > 0 ? (await files.files(`${folder}/specs`)).map(fold) : [];
    // A proposal may leave out the folder that a capability is nested in.
    return named.filter(
      ({ capability }) => !deltas.some((path) => `/${path}`.endsWith(`/${fold(capability)}/spec.md`)),
    );
  },
  async deltaErrors(session, change) {
    const errors = (await planChangeMerge(session, change)).diagnostics.filter(isError);
    return errors.some(({ code }) => UNREAD.includes(code)) ? new Unknown(errors) : errors;
  },
};
