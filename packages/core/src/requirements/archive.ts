// Drafts an archive, or takes in one that was planned earlier.

import * as z from 'zod/mini';
import { isWithin } from '../base/paths.ts';
import { error } from '../base/report.ts';
import { isError, orRefuse, pushAll, refuse } from '../base/result.ts';
import { logEvent } from '../changes/change-log.ts';
import { type ChangeWithState, loadWithState } from '../changes/load-state.ts';
import { readTasks } from '../changes/read-status.ts';
import { DATE_PREFIX } from '../changes/rules/change-files.ts';
import { draftDeselection } from '../changes/selection.ts';
import { draftArchiveNote } from '../changes/stored/archives.ts';
import { readFrontMatter, setFrontMatter } from '../markdown/front-matter.ts';
import { localDate } from '../ports/clock.ts';
import { contributionsTo } from '../store/feature.ts';
import { type Plan, planShape } from '../store/plan.ts';
import { leniently, type Session } from '../store/session.ts';
import { checkInputs } from '../store/write/apply.ts';
import type { ProjectEvent } from '../trace/rules/events.ts';
import { draftAdvance, passingOf, variablesOf } from '../workflow/fire-event.ts';
import { endingFrom, phaseOf } from '../workflow/rules/machine.ts';
import { advance } from '../workflow/rules/transition.ts';
import { draftRecords, type Records, recordsOf } from './bases/records.ts';
import { proposalNotes } from './proposal-notes.ts';
import { archiveVerdict, withPathsMoved } from './rules/archive-verdict.ts';
import { capabilityShape, recordShape } from './rules/bases/stored.ts';
import { type ArchiveOptions, archiveSituation, draftSpecs, judgedMerge, type SpecUpdate } from './spec-updates.ts';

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
  /** What it does to each spec. `apply` records that, with the entries that other changes have by then. */
  altered: Records;
  /** What it traces. `apply` tells `onEvent` of these. */
  events: ProjectEvent[];
}

const archiveShape = z.object({
  change: z.string(),
  accept: z.array(z.string()),
  altered: z.record(capabilityShape, z.omit(recordShape, { uid: true, day: true, change: true, spec: true })),
  events: z.optional(z.array(z.looseObject({ event: z.string() }))),
});

function checkPlan<T>(shape: z.ZodMiniType<T>, plan: unknown): T {
  const fix = 'Pass the whole "value" of the result that made it.';
  return shape.safeParse(plan).data ?? refuse(error('plan-invalid', 'This is not a plan.', { fix }));
}

export async function draftPlan(session: Session, given: Plan): Promise<{ written: string[] }> {
  const plan = checkPlan(planShape, given);
  // An archive that has lost its own keys would skip the guards, and leave no record.
  const isArchive =
    'change' in given || plan.steps.some((step) => step.kind === 'move' && isWithin(session.archiveFolder, step.to));
  // Release 0.1.0 listed less than a record needs.
  if (isArchive && Object.values((given as ArchivePlan).altered ?? {}).some(Array.isArray))
    refuse(error('plan-stale', 'An earlier release made this plan.', { fix: 'Make the plan again.' }));
  const archive = isArchive ? checkPlan(archiveShape, given) : undefined;
  await checkInputs(session.env, plan);
  if (archive) {
    const change = await loadWithState(session, archive.change);
    // A plan's inputs are files of the project, but guards also look at the source tree and the branch.
    const situation = await archiveSituation(session, change);
    const merge = { diagnostics: [], isEmpty: false };
    session.note(
      archiveVerdict({
        action: 'archive',
        merge,
        situation,
        accept: archive.accept,
        passing: passingOf(change),
      }).diagnostics.filter(isError),
    );
    session.files.include(plan);
    // Other changes move on while a plan waits for its yes, and that is no reason to plan again.
    await draftRecords(session, change, archive.altered);
    pushAll(session.events, (archive.events ?? []) as ProjectEvent[]);
  } else session.files.include(plan);
  return { written: session.files.paths };
}

/** Where a change would go, and the error if something is there. */
export async function placeInArchive(session: Session, { id }: ChangeWithState) {
  const name = DATE_PREFIX.test(id) ? id : `${localDate(session.env.clock)}-${id}`;
  const path = `${session.archiveFolder}/${name}`;
  await session.files.expect('directory', session.archiveFolder);
  const place = { file: path, fix: 'Rename the active change.' };
  const taken = (await session.files.kind(path))
    ? [error('archive-exists', `The archive already has "${name}".`, place)]
    : [];
  return { name, path, taken };
}

export async function draftArchive(
  session: Session,
  change: ChangeWithState,
  options: ArchiveOptions,
  diffs?: string[],
): Promise<{ archived: Archived; altered: Records }> {
  const { schema, folder } = change;
  const { name, path, taken } = await placeInArchive(session, change);
  const others = [...(await readTasks(session, change)).diagnostics, ...taken];
  const merge = await judgedMerge(session, change, 'archive', options, others);
  const { situation } = merge;
  const isDropped = phaseOf(schema, change.state)?.final;

  session.note(await proposalNotes(session, change, merge));
  for (const land of isDropped ? [] : await contributionsTo(session.env, 'archiving')) await land(session, change);
  const specs = await draftSpecs(session, merge, diffs);
  if (situation && schema.phases.length > 0) {
    if (!isDropped) await draftStamps(session, change, name);
    const next = advance(situation, endingFrom(schema, change.state), await variablesOf(session));
    await draftArchiveNote(session, change, name, next.state);
    await draftAdvance(
      session,
      change,
      { ...next, state: withPathsMoved(schema, next.state, folder, path) },
      options.accept ?? [],
    );
  } else if (change.metadata.uid) await draftArchiveNote(session, change, name, change.state);
  await logEvent(session, change, { event: 'archive', detail: `Archived as ${name}`, data: { path } });
  const altered = recordsOf(
    merge,
    { action: 'archive', archive: name, ...(isDropped && { dropped: true }) },
    session.env.sha256,
  );
  await draftDeselection(session, change.id);
  session.files.move(folder, path);
  return { archived: { change: change.id, path, specs }, altered };
}

/** Notes the archive in the front matter of the documents that the schema names. */
async function draftStamps(session: Session, { schema, state }: ChangeWithState, name: string): Promise<void> {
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
