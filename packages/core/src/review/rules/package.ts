// Lays out the commits and the diff that a reviewer reads.

import type { CommitSummary } from '../../ports/git.ts';

export const PACKAGE_CONTEXT = 10;

const short = (commit: string): string => commit.slice(0, 7);

export const shortRange = (base: string, head: string): string => `${short(base)}..${short(head)}`;

/** What a reviewer reads in place of the repository. */
export function packageText(
  base: string,
  head: string,
  commits: readonly CommitSummary[],
  { stat, patch }: { stat: string; patch: string },
  omitted: number,
): string {
  const log = commits.map(({ id, subject }) => `${short(id)} ${subject}\n`).join('');
  return [
    `# Review package: ${base}..${head}\n`,
    `## Commits\n${log}`,
    `## Files changed\n${stat}${omitted > 0 ? `Files of the process's own state, left out: ${omitted}\n` : ''}`,
    `## Diff\n${patch}`,
  ]
    .map((part) => (part.endsWith('\n') ? part : `${part}\n`))
    .join('\n');
}
