// Brings a change's deltas, or their bases, up to the specs as they are.

import { expectOptions } from '../base/arguments.ts';
import { expectString, SpecrailError } from '../base/error.ts';
import { error } from '../base/report.ts';
import { asWarnings, attempt } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { logEvent } from '../changes/change-log.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import type { Session } from '../store/session.ts';
import { planChangeMerge, withdrawnTargets } from './plan-merge.ts';
import { type Bases, readBases, readDeltas, writeBases } from './read-deltas.ts';
import { loadSpec } from './read-specs.ts';
import { readDelta } from './rules/grammar/delta.ts';
import { sameName } from './rules/grammar/parts.ts';
import { readSpec } from './rules/grammar/spec.ts';
import { namesOf, type Resolver } from './rules/merge/outcomes.ts';
import { rebasedText, settledRecords } from './rules/merge/rebase.ts';
import type { Side } from './rules/merge/three-way.ts';
import type { ArchiveOptions } from './spec-updates.ts';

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
  'conflict-markers',
  'spec-hidden',
  'git-failed',
  'limit-exceeded',
];

export async function rebase(
  session: Session,
  change: ChangeWithState,
  { resolve: resolutions = [], keepUnmentioned }: RebaseOptions,
): Promise<{ rewritten: string[] }> {
  for (const resolution of resolutions) {
    expectOptions(resolution, { requirement: 'text', capability: 'text', take: 'any' });
    expectString(resolution.requirement, '"requirement"');
    if (resolution.take !== 'current' && resolution.take !== 'incoming')
      throw new SpecrailError('misuse', '"take" must be "current", for the spec, or "incoming", for the delta.');
  }
  const resolve =
    (inCapability: string): Resolver =>
    (names) =>
      resolutions.find(
        ({ requirement, capability = inCapability }) =>
          capability === inCapability && names.some((name) => sameName(name, requirement)),
      )?.take;
  const { merges, bases, diagnostics } = await planChangeMerge(session, change, { resolve, keepUnmentioned });
  const found = diagnostics.flatMap((one) => (STOPS_REBASE.includes(one.code) ? one : asWarnings([one])));
  const names = merges.flatMap(({ outcomes }) => outcomes.flatMap(namesOf));
  for (const { requirement } of resolutions) {
    if (names.some((name) => sameName(name, requirement))) continue;
    const fix = suggest(requirement, new Set(names));
    found.push(error('requirement-missing', `"resolve" names "${requirement}", which no delta is about.`, { fix }));
  }
  session.note(found);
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

export async function recordBase(session: Session, change: ChangeWithState): Promise<{ requirements: string[] }> {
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
