// Reads the scenarios of all specs, with a change's deltas applied where one is given.

import { attempt, pushAll, refuse } from '../base/result.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { mergeOfCall } from '../requirements/plan-merge.ts';
import { readDeltas } from '../requirements/read-deltas.ts';
import { requireSpec } from '../requirements/read-specs.ts';
import type { SpecFile } from '../requirements/rules/grammar/spec.ts';
import { BLOCKING } from '../requirements/rules/merge/merge.ts';
import { capabilitiesIn } from '../store/file-search.ts';
import type { Session } from '../store/session.ts';
import { type SpecScenario, scenariosAfter, scenariosIn, withFormerSelves } from './rules/scenarios.ts';

const scenariosOf = ({ env }: Session, capability: string, spec: SpecFile, except?: Set<unknown>): SpecScenario[] =>
  spec.requirements.flatMap((entry) => (except?.has(entry) ? [] : scenariosIn(capability, spec, entry, env.sha256)));

/** Refuses a spec that hides some of its scenarios, which would otherwise need no test. */
async function specScenarios(session: Session, capability: string): Promise<SpecScenario[]> {
  const spec = await requireSpec(session, capability);
  const faults = spec.diagnostics.filter(({ code }) => BLOCKING.includes(code));
  return faults.length > 0 ? refuse(faults) : scenariosOf(session, capability, spec);
}

/** By capability, those of the specs that a change has deltas for. The ones that its entries hold come first. */
export function changeScenarios(session: Session, change: ChangeWithState): Promise<Map<string, SpecScenario[]>> {
  return session.once(`scenarios of ${change.folder}`, async () => {
    const { merges } = await mergeOfCall(session, change);
    const found = new Map<string, SpecScenario[]>();
    const { sha256 } = session.env;
    const removed = merges.flatMap(({ capability, spec, outcomes }) =>
      outcomes.flatMap(({ entry, after }) => (entry && !after ? scenariosIn(capability, spec, entry, sha256) : [])),
    );
    for (const { capability, delta, spec, outcomes } of merges) {
      const own = outcomes.flatMap((outcome) => scenariosAfter(capability, delta, outcome, sha256));
      const others = scenariosOf(session, capability, spec, new Set(outcomes.map(({ entry }) => entry)));
      found.set(capability, [...withFormerSelves(own, removed), ...others]);
    }
    return found;
  });
}

/** For a change, other specs only supply titles, so one that cannot be read is no obstacle. */
export const allScenarios = (session: Session, change?: ChangeWithState): Promise<readonly SpecScenario[]> =>
  session.once(`all scenarios with ${change?.folder}`, () => readAll(session, change));

async function readAll(session: Session, change?: ChangeWithState): Promise<SpecScenario[]> {
  const own = change ? await changeScenarios(session, change) : new Map<string, SpecScenario[]>();
  const scenarios = [...own.values()].flat();
  for (const capability of await capabilitiesIn(session, session.specsFolder)) {
    if (own.has(capability)) continue;
    const found = await attempt(() => specScenarios(session, capability));
    if (found.ok) pushAll(scenarios, found.value);
    else if (!change) refuse(found.diagnostics);
  }
  return scenarios;
}

/** For a change that something else has archived. Only its own files can speak, and they show only what it added. */
export async function addedScenarios(session: Session, change: ChangeWithState): Promise<SpecScenario[]> {
  return (await readDeltas(session, change)).targets.flatMap(({ capability, delta }) =>
    delta.added
      .flatMap((entry) => scenariosIn(capability, delta, entry, session.env.sha256))
      .map((scenario) => ({ ...scenario, edit: 'added' as const })),
  );
}
