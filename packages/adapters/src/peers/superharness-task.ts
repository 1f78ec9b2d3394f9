// Parses the files of a Superharness task, and the lines of its trace.

import type { Diagnostic, Finding } from '@specrail/core';
import { defined, isRecord, parseJson, type ResumeLine, severityOf } from '@specrail/core/internal';
import { warning } from './codes.ts';

/** A folder of `.superharness/tasks/`. Agents wrote its files unchecked, so any field may be absent. */
export interface SuperharnessTask {
  /** The folder's name. */
  id: string;
  folder: string;
  /** `.current-task` points at it. */
  current: boolean;
  /** Its status is `completed`. */
  finished: boolean;
  title?: string;
  status?: string;
  phase?: string;
  worktree?: string;
  sprint?: { current: number; total: number };
  tasks: { id: string; name: string; status: string }[];
  issues: (Finding & { id: string; status: string; fixRound: number })[];
}

export const SUPERHARNESS_TASKS = '.superharness/tasks';

/** The values that `phase` takes in `task.json`, in their usual order. */
export const SUPERHARNESS_PATH = ['brainstorm', 'plan', 'implement', 'check', 'complete'];

const textOf = (value: unknown): string | undefined =>
  (typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '') || undefined;
const statusOf = (value: unknown): string | undefined => textOf(value)?.toLowerCase();
const numberOf = (value: unknown): number => Number(textOf(value)) || 0;

export function parseSuperharnessTask(
  place: Pick<SuperharnessTask, 'id' | 'folder' | 'current'>,
  files: { task: string | null; issues: string | null },
): { task: SuperharnessTask; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  const unreadable = (name: string, message: string): void => {
    diagnostics.push(
      warning('task-unreadable', message, { file: `${place.folder}/${name}`, fix: 'Correct the file.' }),
    );
  };
  const parsed = parseJson(files.task ?? '');
  if (!isRecord(parsed))
    unreadable('task.json', files.task === null ? 'This file is missing.' : 'This is not a JSON object.');
  const { name, title, status, phase, worktree_path, sprint, tasks } = isRecord(parsed)
    ? parsed
    : ({} as Record<string, unknown>);

  const reported = parseJson(files.issues ?? '[]');
  const list = isRecord(reported) ? reported.issues : reported;
  if (!Array.isArray(list)) unreadable('qa-issues.json', 'This is not a JSON list of issues.');
  const issues = (Array.isArray(list) ? list : []).map((entry: unknown, i) => {
    const issue = isRecord(entry) ? entry : { message: entry };
    const severity = severityOf(textOf(issue.severity) ?? '');
    if (!severity) unreadable('qa-issues.json', `Issue ${i + 1} has no known severity, and counts as critical.`);
    return defined({
      id: textOf(issue.id) ?? `#${i + 1}`,
      severity: severity ?? 'critical',
      message: textOf(issue.message) ?? '',
      file: textOf(issue.file),
      line: numberOf(issue.line) || undefined,
      status: statusOf(issue.status) ?? 'pending',
      fixRound: numberOf(issue.fix_round),
    });
  });
  const task: SuperharnessTask = defined({
    ...place,
    finished: statusOf(status) === 'completed',
    title: textOf(title) ?? textOf(name),
    status: statusOf(status),
    phase: textOf(phase),
    worktree: textOf(worktree_path),
    sprint: isRecord(sprint) ? { current: numberOf(sprint.current), total: numberOf(sprint.total) } : undefined,
    tasks: (Array.isArray(tasks) ? tasks : []).filter(isRecord).map((item, i) => ({
      id: textOf(item.id) ?? `#${i + 1}`,
      name: textOf(item.name) ?? '',
      status: statusOf(item.status) ?? 'pending',
    })),
    issues,
  });
  return { task, diagnostics };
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

/** A line of Superharness's trace, in any of its forms, as one of ours. */
export function traceLineInOurForm(line: Record<string, unknown>): Record<string, unknown> {
  const { version, ts, timestamp, phase: given, event: name, detail, data, ...extra } = line;
  if (typeof name !== 'string') return line;
  const phase = typeof given === 'string' ? given : name.slice(0, Math.max(0, name.indexOf(':')));
  const facts = { ...extra, ...(isRecord(detail) && detail), ...(isRecord(data) && data) };
  return {
    version,
    ts: ts ?? timestamp,
    phase,
    event: name.startsWith(`${phase}:`) ? name.slice(phase.length + 1) : name,
    detail: detail ?? extra.description,
    ...(Object.keys(facts).length > 0 && { data: facts }),
  };
}
