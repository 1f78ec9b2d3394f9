// Asks the features for the facts that a call's guards will read.

import { attempt } from '../base/result.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import type { GatheredFacts } from '../features.ts';
import type { GuardUse } from '../schema/rules/definition.ts';
import { type FactReaders, guardsIn, loadFeature } from '../store/feature.ts';
import type { Session } from '../store/session.ts';
import { factsRead, type Judge, judgeOn } from './rules/evaluate.ts';
import { type FactName, type FoundFacts, type GivenFacts, orUnknown } from './rules/facts.ts';

/** Gathers the facts that these guards read, and those in `also`. With no guards named, it gathers all. */
export async function gatherFacts(
  session: Session,
  change: ChangeWithState,
  uses?: readonly GuardUse[],
  { also = [], known = {} }: { also?: readonly FactName[]; known?: Partial<GatheredFacts> } = {},
): Promise<FoundFacts> {
  const { features } = session.env;
  const { id, folder, schema, state, record } = change;
  const facts: GivenFacts & Record<string, unknown> = {
    change: id,
    folder,
    schema,
    state,
    reworks: record?.reworks ?? 0,
    ...known,
  };
  const read = uses && factsRead(uses, facts, await guardsIn(session.env));
  for (const feature of features) {
    for (const name of feature.facts ?? []) {
      if (name in known || (read && !read.has(name) && !also.includes(name))) continue;
      const readers = (await loadFeature(feature)).facts as FactReaders;
      facts[name] = orUnknown(await attempt<unknown>(() => readers[name](session, change)));
    }
  }
  return facts;
}

export async function judgeOf(...given: Parameters<typeof gatherFacts>): Promise<Judge> {
  return judgeOn(await gatherFacts(...given), await guardsIn(given[0].env));
}
