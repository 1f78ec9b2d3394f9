import { oneLine } from '../../base/text.ts';
import type { SuperharnessTask } from './resume-superharness.ts';

/** A label and its value. One with no value is left out. */
export type ResumeLine = [label: string, value: string | false | undefined];

export const resumeText = (title: string, lines: readonly ResumeLine[]): string =>
  `# ${oneLine(title)}\n\n${lines.flatMap(([label, value]) => (value ? `- ${label}: ${oneLine(value, 400)}\n` : [])).join('')}`;

const MOST_LISTED = 20;

/** Empty when nothing is unfinished. */
export function unfinishedText(items: readonly { id: string; about: (string | false | undefined)[] }[]): string {
  if (items.length === 0) return '';
  const lines = items
    .slice(0, MOST_LISTED)
    .map(({ id, about }) => `- ${JSON.stringify(id)}: ${oneLine(about.filter(Boolean).join(', '))}\n`);
  const more = items.length > MOST_LISTED ? `- and ${items.length - MOST_LISTED} more\n` : '';
  return `# Unfinished work\n\n${lines.join('')}${more}\nUnless the user has said, ask whether to continue one of these or start anew.\n`;
}

export function superharnessLines({
  folder,
  title,
  status,
  phase,
  sprint,
  worktree,
  tasks,
  issues,
}: SuperharnessTask): ResumeLine[] {
  const next = tasks.find((task) => task.status !== 'completed' && task.status !== 'done');
  const open = issues.filter((issue) => issue.status !== 'fixed');
  return [
    ['Title', title],
    ['Folder', folder],
    ['Status', status ?? 'unknown'],
    ['Phase', phase],
    ['Sprint', sprint && `${sprint.current} of ${sprint.total}`],
    ['Worktree', worktree && `${worktree} (its own task.json is the newer one)`],
    ['First open task', next && `${next.id} ${next.name}`],
    ['Open QA issues', open.map(({ id, severity, status }) => `${id} (${severity}, ${status})`).join(', ')],
  ];
}
