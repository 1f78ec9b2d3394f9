// Describes a change, and who approved what, to a reviewer.

import { defined } from '../../base/result.ts';
import { givings } from '../../changes/rules/record.ts';
import type { Subject } from '../read-changes.ts';
import type { GateChange } from '../types.ts';
import { type ProofName, waivedIn } from './proofs.ts';

/** The folder of a change moves, so its files are named from inside it. */
const shortPath = (path: string): string => /(?:^|\/)changes\/[^/]+\/(.+)/.exec(path)?.[1] ?? path;

export function describeChange(
  { id, folder, status, change, events, abandonNote }: Subject,
  lapsed: readonly ProofName[],
): GateChange {
  const approvals = Object.entries(change?.record?.approvals ?? {}).flatMap(([approval, given]) =>
    givings(given).map(({ by, via, at, files, source }) => ({
      ...{ approval, by, via, at },
      files: Object.keys(files).map(shortPath),
      source: source !== undefined,
      lapsed: lapsed.some(({ kind, name }) => kind === 'approval' && name === approval),
    })),
  );
  return defined({
    ...{ id, status, path: folder },
    schema: change?.loaded.name,
    phase: change?.schema.phases.length ? String(change.state.phase) : undefined,
    approvals: approvals.sort((a, b) => Date.parse(a.at) - Date.parse(b.at)),
    // A host's step goes ahead over a stray write with a warning, and no waiver.
    waivers: [
      ...new Set([...waivedIn(events), ...events.flatMap(({ event }) => (event === 'source-changed' ? event : []))]),
    ],
    reason: abandonNote && (/^(`{3,})text\n(.*)\n\1$/ms.exec(abandonNote)?.[2] ?? abandonNote),
  });
}
