import { expectList, SpecrailError } from '../base/error.ts';
import { asWarnings, attempt, isError, orRefuse, type Result, refuse, waive } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { loadTracked } from '../changes/load-state.ts';
import { logEvent, logLeniency, logRefusals } from '../changes/save-state.ts';
import type { Environment } from '../store/environment.ts';
import { type Session, write } from '../store/session.ts';
import { judgeArchive } from '../workflow/fire-event.ts';
import { error as specError } from './codes.ts';
import { planChangeMerge, withdrawnTargets } from './plan-merge.ts';
import { type Bases, readBases, readDeltas, writeBases } from './read-deltas.ts';
import { capabilitiesIn, loadSpec, requireSpec, specPath } from './read-specs.ts';
import { readDelta } from './rules/grammar/delta.ts';
import { sameName } from './rules/grammar/parts.ts';
import { readSpec } from './rules/grammar/spec.ts';
import { countsOf, render } from './rules/merge/merge.ts';
import { namesOf, type Resolver } from './rules/merge/outcomes.ts';
import { rebasedText, settledRecords, syncedRecords } from './rules/merge/rebase.ts';
import type { Side } from './rules/merge/three-way.ts';
import { repairSpec } from './rules/repair-spec.ts';
import { alterationsOf, draftSiblingBases } from './siblings.ts';
import { type ArchiveOptions, draftSpecs, judgeMerge, type SpecUpdate } from './spec-updates.ts';

/** Settles the conflicts of one requirement. Lines that only one side changed are kept either way. */
export interface Resolution {
  requirement: string;
  /** Needed only when two capabilities have a requirement of this name. */
  capability?: string;
  take: Side;
}

/** Options of `rebase`. */
export interface RebaseOptions extends Pick<ArchiveOptions, 'keepUnmentioned'> {
  resolve?: readonly Resolution[];
}

export interface SyncMethods {
  /** Merges a change's deltas into the specs and keeps it active. It can be edited, synced again and archived. */
  sync(id: string, options?: ArchiveOptions): Promise<Result<{ specs: SpecUpdate[] }>>;
  /** Rewrites a change's deltas to hold what the specs have gained since, and records the specs as their base. */
  rebase(id: string, options?: RebaseOptions): Promise<Result<{ rewritten: string[] }>>;
  /** Declares that a change's deltas are written against the specs as they are now. The loss checks still apply. */
  recordBase(id: string): Promise<Result<{ requirements: string[] }>>;
  /** Mends the main specs that hold delta headings, or one of them. */
  repair(spec?: string): Promise<Result<{ repaired: string[] }>>;
}

export const syncMethods = (env: Environment): SyncMethods => ({
  sync: (id, options = {}) => write(env, (session) => sync(session, id, options)),
  rebase: (id, options = {}) => write(env, (session) => rebase(session, id, options)),
  recordBase: (id) => write(env, (session) => recordBase(session, id)),
  repair: (spec) => write(env, (session) => repair(session, spec)),
});

async function sync(session: Session, id: string, options: ArchiveOptions): Promise<{ specs: SpecUpdate[] }> {
  const change = await loadTracked(session, id);
  const { accept = [] } = options;
  logRefusals(session, change, 'sync');
  const merge = await judgeMerge(session, change, 'sync', options);
  // With phases, the specs are what the guards protect, so a sync must not be a way round them.
  if (change.schema.phases.length > 0) {
    const found = await judgeArchive(session, change, accept, 'Syncing');
    session.note(waive(found, accept));
    await logLeniency(session, change, 'sync', found, accept);
  }
  if (session.notes.some(isError)) refuse([]);
  const specs = await draftSpecs(session, merge);
  await draftSiblingBases(session, change, alterationsOf(merge));
  const records = merge.merges.map((one) => {
    const frame = one.retires || (one.isNew && countsOf(one).added === 0) ? render(one).text : undefined;
    return [one.capability, syncedRecords(one.outcomes, options.keepUnmentioned ?? false, frame)] as const;
  });
  await writeBases(session, change.folder, new Map(records));
  await logEvent(session, change, { event: 'sync', detail: specs.map(({ capability }) => capability).join(', ') });
  return { specs };
}

/** Faults of a block's own content stay for its author to mend, and do not stop a rebase. */
const STOPS_REBASE = [
  'conflict',
  'stale-text',
  'unclosed-block',
  'delta-duplicate',
  'rename-unpaired',
  'name-missing',
  'delta-heading-in-spec',
  'requirements-missing',
  'requirement-duplicate',
  'capability-clash',
  'not-utf8',
  'git-failed',
  'limit-exceeded',
];

async function rebase(
  session: Session,
  id: string,
  { resolve: resolutions = [], keepUnmentioned }: RebaseOptions,
): Promise<{ rewritten: string[] }> {
  expectList(resolutions, '"resolve"');
  if (resolutions.some(({ take }) => take !== 'current' && take !== 'incoming'))
    throw new SpecrailError('misuse', '"take" must be "current", for the spec, or "incoming", for the delta.');
  const change = await loadTracked(session, id);
  const resolve =
    (inCapability: string): Resolver =>
    (names) =>
      resolutions.find(
        ({ requirement, capability = inCapability }) =>
          capability === inCapability && names.some((name) => sameName(name, requirement)),
      )?.take;
  const { merges, bases, diagnostics } = await planChangeMerge(session, change, { resolve, keepUnmentioned });
  session.note(diagnostics.flatMap((found) => (STOPS_REBASE.includes(found.code) ? found : asWarnings([found]))));
  const names = merges.flatMap(({ outcomes }) => outcomes.flatMap(namesOf));
  for (const { requirement } of resolutions) {
    if (names.some((name) => sameName(name, requirement))) continue;
    const fix = suggest(requirement, new Set(names));
    session.note([
      specError('requirement-missing', `"resolve" names "${requirement}", which no delta is about.`, { fix }),
    ]);
  }
  if (session.notes.some(isError)) refuse([]);
  const rewritten: string[] = [];
  for (const { capability, delta, spec, outcomes } of merges) {
    const text = rebasedText(delta, outcomes);
    if (text !== delta.text) {
      rewritten.push(delta.file as string);
      await session.files.write(delta.file as string, text);
    }
    bases.set(
      capability,
      settledRecords(spec, readDelta(text, delta.dialect), bases.get(capability) ?? [], resolve(capability)),
    );
  }
  await writeBases(session, change.folder, bases);
  return { rewritten };
}

async function recordBase(session: Session, id: string): Promise<{ requirements: string[] }> {
  const change = await loadTracked(session, id);
  const stored = await attempt(() => readBases(session, change.folder));
  // This call is the way out of a damaged file.
  const bases: Bases = stored.ok ? stored.value : new Map();
  const deltas = await readDeltas(session, change);
  for (const { capability, delta } of [...deltas.targets, ...withdrawnTargets(change, deltas, bases)]) {
    const spec = await loadSpec(session, capability, delta.dialect);
    bases.set(capability, settledRecords(spec ?? readSpec('', delta.dialect), delta, bases.get(capability) ?? []));
  }
  await writeBases(session, change.folder, bases);
  await logEvent(session, change, { event: 'record-base', detail: 'The deltas were declared current' });
  return { requirements: [...bases.values()].flat().map(({ name }) => name) };
}

async function repair(session: Session, only: string | undefined): Promise<{ repaired: string[] }> {
  const repaired: string[] = [];
  for (const id of only === undefined ? await capabilitiesIn(session, session.specsFolder) : [only]) {
    const outcome = await attempt(async () => {
      const spec = await requireSpec(session, id);
      const text = orRefuse(repairSpec(spec, id));
      if (text !== spec.text) repaired.push(id);
      await session.files.write(spec.file ?? specPath(session, id), text);
    });
    // One spec that needs its author does not hold up the rest.
    session.note(only === undefined ? asWarnings(outcome.diagnostics) : outcome.diagnostics);
  }
  return { repaired };
}
