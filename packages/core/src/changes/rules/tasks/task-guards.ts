// The guards on a change's tasks.

import { sha256 } from '../../../base/hash.ts';
import { error } from '../../../base/report.ts';
import type { Diagnostic } from '../../../base/result.ts';
import { clip, someOf } from '../../../base/text.ts';
import { isCounted, isDue, type Task } from '../../../markdown/tasks.ts';
import { unlessAgreed } from '../../../proofs/rules/agreed.ts';
import { EXCEPTIONS } from '../../../proofs/rules/people.ts';
import { noArguments } from '../../../schema/rules/guard-arguments.ts';
import { builtInGuard, needing, type Unmet } from '../../../workflow/rules/guard.ts';
import type { SeenTask } from '../record.ts';

export const tasksExist = builtInGuard({
  args: noArguments,
  reads: ['tasks'],
  judge({ tasks, folder }) {
    const fix = 'List them in its task file as "- [ ] 1.1 What to do".';
    return tasks.some((task) => !task.unread && isCounted(task))
      ? []
      : [
          error(
            'no-tasks',
            `The change has no tasks${tasks.some(({ optional }) => optional) ? ' but optional ones' : ''}.`,
            { file: folder, fix },
          ),
        ];
  },
});

function unreadBoxes(boxes: readonly Task[]): Unmet[] {
  const [first] = boxes;
  if (!first) return [];
  const fix =
    'Write each as "- [ ] 1.1 What to do" on a plain line, and do it. Put one that is no task in backticks, or in a fence that is longer than any inside it.';
  const message = `Open boxes are not written as tasks: ${listed(boxes)}.`;
  return [error('open-tasks', message, { file: first.file, line: first.line, fix })];
}

const listed = (tasks: readonly Task[]): string =>
  someOf(
    tasks.map(({ text, line }) => `"${clip(text, 50)}" (line ${line})`),
    5,
  );

export const openTasks = (all: readonly Task[]): Unmet[] => [
  ...stillOpen(all.filter((task) => !task.unread && isCounted(task))),
  ...unreadBoxes(all.filter(({ unread }) => unread)),
];

function stillOpen(tasks: readonly Task[]): Unmet[] {
  const open = tasks.filter(isDue);
  const [first] = open;
  if (!first) return [];
  const message = `${open.length} of ${tasks.length} tasks are open: ${listed(open)}.`;
  return [
    needing(
      { kind: 'task', task: first },
      error('open-tasks', message, { file: first.file, line: first.line, fix: 'Do each one, and tick it.' }),
    ),
  ];
}

export const deletionKey = ({ text }: SeenTask): string => sha256(`deleted ${text}`).slice(0, 16);

export const tasksDeleted = (deleted: readonly SeenTask[], file: string): Diagnostic =>
  error(
    'tasks-deleted',
    `Open tasks were deleted or made optional: ${someOf(deleted.map(({ text }) => `"${clip(text, 80)}"`))}.`,
    {
      file,
      fix: `Put them back as they were, and do them. If they are no longer wanted, ask the user to agree, and record the approval "${EXCEPTIONS}".`,
    },
  );

export const tasksDone = builtInGuard({
  args: noArguments,
  reads: ['tasks', 'deletedTasks', 'agreed'],
  judge(facts) {
    const { tasks, deletedTasks, folder } = facts;
    const deleted = deletedTasks.filter((task) => !facts.agreed.includes(deletionKey(task)));
    if (deleted.length === 0) return openTasks(tasks);
    return [...openTasks(tasks), ...unlessAgreed(facts, undefined, tasksDeleted(deleted, tasks[0]?.file ?? folder))];
  },
});
