// Lays out the commits and the diff that a reviewer reads.

import { decode, oneLine, splitLines } from '../../base/text.ts';
import type { CommitSummary } from '../../ports/git.ts';

export const PACKAGE_CONTEXT = 10;

const short = (commit: string): string => commit.slice(0, 7);

export const shortRange = (base: string, head: string): string => `${short(base)}..${short(head)}`;

/** What one repository has between two commits. */
export interface RangeContent {
  commits: readonly CommitSummary[];
  stat: string;
  patch: string;
}

/** A submodule that a patch points at another commit. One that the patch adds has no `base`. */
export interface SubmoduleMove {
  path: string;
  base?: string;
  head: string;
}

/** The work inside a submodule, or the reason why it cannot be shown. */
export type SubmoduleWork = SubmoduleMove & ({ content: RangeContent } | { unseen: string });

const CONTROLS: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };

/** Git puts an unusual path in quotes, with C's escapes for its bytes. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  const bytes = Array.from(name.slice(1, -1).matchAll(/\\([0-7]{3})|\\(.)|./g), ([plain, octal, escaped = '']) =>
    octal ? Number.parseInt(octal, 8) : (CONTROLS[escaped] ?? (escaped || plain).charCodeAt(0)),
  );
  return decode(Uint8Array.from(bytes)) ?? name;
}

// The mode stands on a line of the header, which no file's content can imitate.
const SUBMODULE_MODE = /\n(?:index \S+|new file mode) 160000\n/;

/** They are read from the patch, which every port gives. */
export function submoduleMoves(patch: string): SubmoduleMove[] {
  return patch.split('\ndiff --git ').flatMap((file) => {
    if (!SUBMODULE_MODE.test(file)) return [];
    const name = /\n\+\+\+ ([^\t\n]+)/.exec(file)?.[1];
    const [base, head] = [/\n-Subproject commit (\w+)/, /\n\+Subproject commit (\w+)/].map(
      (line) => line.exec(file)?.[1],
    );
    return name && head ? { path: unquoted(name).slice('b/'.length), base, head } : [];
  });
}

/** The later lines of a message are indented, so that none can pass for a commit or a part of the package. */
function logEntry({ id, subject, message }: CommitSummary): string {
  const [first, ...rest] = splitLines(message ?? subject);
  return `${short(id)} ${first ?? ''}\n${rest.map((line) => (line ? `    ${line}\n` : '\n')).join('')}`;
}

function sections({ commits, stat, patch }: RangeContent, marks: string): string[] {
  const lack = commits.some(({ message }) => message === undefined) ? 'Only the subjects could be read.\n' : '';
  return [
    `${marks} Commits\n${commits.map(logEntry).join('')}${lack}`,
    `${marks} Files changed\n${stat}`,
    `${marks} Diff\n${patch}`,
  ];
}

function submoduleSections(work: SubmoduleWork): string[] {
  const title = `## Submodule ${JSON.stringify(work.path)}: ${work.base ? shortRange(work.base, work.head) : short(work.head)}`;
  return 'content' in work
    ? [`${title}\nThe paths below start at its folder.`, ...sections(work.content, '###')]
    : [`${title}\nIts changed lines are not in this package. ${oneLine(work.unseen)}`];
}

/** What a reviewer reads in place of the repository. */
export function packageText(
  base: string,
  head: string,
  content: RangeContent,
  omitted: number,
  submodules: readonly SubmoduleWork[],
): string {
  const stat = `${content.stat}${omitted > 0 ? `Files of the process's own state, left out: ${omitted}\n` : ''}`;
  return [
    `# Review package: ${base}..${head}\n`,
    ...sections({ ...content, stat }, '##'),
    ...submodules.flatMap(submoduleSections),
  ]
    .map((part) => (part.endsWith('\n') ? part : `${part}\n`))
    .join('\n');
}
