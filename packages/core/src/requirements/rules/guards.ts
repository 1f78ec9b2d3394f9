// The guard on a change's deltas, and the fact that it reads.

import { error } from '../../base/report.ts';
import type { Diagnostic } from '../../base/result.ts';
import { generatesSpecs } from '../../schema/rules/graph.ts';
import { noArguments } from '../../schema/rules/guard-arguments.ts';
import { builtInGuard, needing } from '../../workflow/rules/guard.ts';

/** The fact that the deltas give to guards. */
export interface RequirementFacts {
  /** The errors that would stop the deltas from merging. */
  deltaErrors: Diagnostic[];
  /** The capabilities that `proposal.md` names and that have no delta, each with its `line` there. */
  unspecified: { capability: string; line: number }[];
}

const capabilitiesSpecified = builtInGuard({
  args: noArguments,
  reads: ['unspecified'],
  judge: ({ unspecified, folder, schema }) =>
    unspecified.map(({ capability, line }) => {
      const file = `${folder}/specs/${capability}/spec.md`;
      const fix = `Write it. If that capability's behaviour stays as it is, take line ${line} out of proposal.md.`;
      const unmet = error('delta-missing', `The proposal names "${capability}", which has no delta.`, { file, fix });
      const artifact = schema.artifacts.find(generatesSpecs);
      return artifact ? needing({ kind: 'artifact', artifact: artifact.id }, unmet) : unmet;
    }),
});

export const requirementGuards = {
  /** Passes when each capability that the proposal names has a delta. */
  'capabilities-specified': capabilitiesSpecified,
  /** Passes when the deltas would merge into the specs. */
  'deltas-merge': builtInGuard({ args: noArguments, reads: ['deltaErrors'], judge: ({ deltaErrors }) => deltaErrors }),
};
