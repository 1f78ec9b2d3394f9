// Words what `resume` says.

import { bullets, firstFew, oneLine } from '../../base/text.ts';

/** A label and its value. One with no value is left out. */
export type ResumeLine = [label: string, value: string | false | undefined];

export const resumeText = (title: string, lines: readonly ResumeLine[]): string =>
  `# ${oneLine(title)}\n\n${lines.flatMap(([label, value]) => (value ? `- ${label}: ${oneLine(value, 400)}\n` : [])).join('')}`;

/** Work that is under way, with a few words on each of its aspects. */
export interface UnfinishedItem {
  id: string;
  about: (string | false | undefined)[];
}

export const MOST_LISTED = 20;

/** Empty when nothing is unfinished. */
export function unfinishedText(items: readonly UnfinishedItem[]): string {
  if (items.length === 0) return '';
  const lines = firstFew(
    items,
    MOST_LISTED,
    ({ id, about }) => `${JSON.stringify(id)}: ${oneLine(about.filter(Boolean).join(', '))}`,
  );
  return `# Unfinished work\n\n${bullets(lines)}\n\nUnless the user has said, ask whether to continue one of these or start anew.\n`;
}
