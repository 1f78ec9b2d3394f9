// Finds where a requirement went, when its removal conflicts with an edit.

import { attempt, type Diagnostic } from '../base/result.ts';
import { capabilitiesIn } from '../store/file-search.ts';
import type { Session } from '../store/session.ts';
import type { Target } from './read-deltas.ts';
import { loadSpec } from './read-specs.ts';
import type { Block } from './rules/grammar/document.ts';
import type { Merge } from './rules/merge/merge.ts';
import type { Outcome } from './rules/merge/outcomes.ts';
import { blocksIn, counterpartOf, type Destination, withDestination } from './rules/merge/relocation.ts';

/** A merge's diagnostics, with each such conflict naming the other capability. `targets` are all of its change's. */
export async function withRelocations(
  session: Session,
  { capability: own, delta, outcomes, diagnostics }: Target & Merge,
  targets: readonly Target[],
): Promise<Diagnostic[]> {
  const blocksOf = async (capability: string, isMover: boolean): Promise<Block[]> => {
    if (isMover) {
      const operations = targets.find((target) => target.capability === capability)?.delta.operations ?? [];
      return operations.flatMap(({ from, block }) => (from === null && block ? block : []));
    }
    const spec = await attempt(() => loadSpec(session, capability, delta.dialect));
    return spec.ok && spec.value ? blocksIn(spec.value) : [];
  };
  const homeOf = async ({ operation, before, base }: Outcome): Promise<Destination | undefined> => {
    const isMover = operation?.to === null;
    if (!base || (before && !isMover)) return undefined;
    const all = isMover ? targets.map((one) => one.capability) : await capabilitiesIn(session, session.specsFolder);
    const homes: Destination[] = [];
    for (const capability of all.filter((one) => one !== own)) {
      const block = counterpartOf(base, await blocksOf(capability, isMover));
      if (block) homes.push({ capability, name: block.name });
    }
    return homes.length === 1 ? homes[0] : undefined;
  };
  const found: Diagnostic[] = [];
  for (const one of diagnostics) {
    const outcome =
      one.code === 'conflict' && outcomes.find(({ operation }) => operation && operation.line === one.line);
    const home = outcome && (await homeOf(outcome));
    found.push(outcome && home ? withDestination(one, outcome, home) : one);
  }
  return found;
}
