import { clip, someOf } from '../../base/text.ts';
import type { Task } from '../../markdown/tasks.ts';
import { error } from '../../workflow/codes.ts';
import { type BuiltIn, needing, reading } from '../../workflow/rules/built-in.ts';
import type { Unmet } from '../../workflow/rules/facts.ts';

const tasksExist: BuiltIn<'tasks-exist', 'tasks'> = ({ tasks, folder }) =>
  tasks.length > 0
    ? []
    : [
        error('no-tasks', 'The change has no tasks.', {
          file: folder,
          fix: 'List them in its task file as "- [ ] 1.1 What to do".',
        }),
      ];

export function openTasks(tasks: readonly Task[]): Unmet[] {
  const open = tasks.filter(({ done }) => !done);
  const [first] = open;
  if (!first) return [];
  const message = `${open.length} of ${tasks.length} tasks are open: ${someOf(
    open.map(({ text, line }) => `"${clip(text, 50)}" (line ${line})`),
    5,
  )}.`;
  return [
    needing(
      { kind: 'task', task: first },
      error('open-tasks', message, { file: first.file, line: first.line, fix: 'Do each one, and tick it.' }),
    ),
  ];
}

const tasksDone: BuiltIn<'tasks-done', 'tasks' | 'deletedTasks'> = ({ tasks, deletedTasks, folder }) => {
  if (deletedTasks.length === 0) return openTasks(tasks);
  const message = `Open tasks were deleted: ${someOf(deletedTasks.map(({ text }) => `"${clip(text, 80)}"`))}.`;
  const fix = 'Put them back and do them. If they are no longer wanted, ask the user to accept "tasks-deleted".';
  return [...openTasks(tasks), error('tasks-deleted', message, { file: tasks[0]?.file ?? folder, fix })];
};

export const taskGuards = {
  'tasks-exist': reading(['tasks'], tasksExist),
  'tasks-done': reading(['tasks', 'deletedTasks'], tasksDone),
};
