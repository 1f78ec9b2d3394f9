// The tools that say where a change stands and what to do next.

import type { Status, Task } from '@specrail/core';
import { defined } from '@specrail/core/internal';
import { changeId, define, maybeFlag, maybeText, text, trimmed } from './definition.ts';

const glance = ({ id, schema, phase, tasks, ready }: Status) => defined({ id, schema, phase, tasks, ready });
const unlessEmpty = <T>(items?: T[]): T[] | undefined => (items?.length ? items : undefined);

export const status = define({
  description: 'Where one change stands: its phase, artifacts, tasks and state. Without "change", every active change.',
  readOnly: true,
  input: { change: maybeText("The change's id") },
  run: ({ change }, { project }) =>
    change
      ? trimmed(project.status(change), (found) =>
          defined({
            ...glance(found),
            path: found.path,
            artifacts: found.artifacts.map(({ id, status, files, missing, problems }) =>
              defined({ id, status, files: unlessEmpty(files), missing: unlessEmpty(missing), problems }),
            ),
            state: found.state && Object.fromEntries(Object.entries(found.state).filter(([, value]) => value !== null)),
          }),
        )
      : trimmed(project.overview(), (found) => ({ ...found, changes: found.changes.map(glance) })),
});

export const next = define({
  description:
    'The one next step for a change. Call it whenever a step is done. By "kind": artifact (call instructions, write ' +
    'the file), task (do it, tick it with tasks), write (write the file; if "field" is given, set it to the path), set ' +
    'or handoff (that action of change), check (call checks), approval (call approve), transition, archive, or fix ' +
    '(see "unmet"). Load the "skill" that it names. With "advice.ask", the user decides first.',
  readOnly: true,
  input: { change: changeId() },
  run: ({ change }, { project }) => project.next(change, { by: 'agent' }),
});

export const resume = define({
  description: 'What is unfinished, and where to pick it up. Call it in a new session, or after losing context.',
  readOnly: true,
  input: { change: maybeText("The change's id. Default: all that are unfinished") },
  run: ({ change }, { project }) =>
    trimmed(project.resume(change || undefined), (found) => found.text || 'Nothing is unfinished.'),
});

export const instructions = define({
  description: 'How to do one step: the output path, template, rules and files to read. Call it before you write.',
  readOnly: true,
  input: { change: changeId(), step: text('An artifact\'s id, "apply" or "archive"') },
  run: ({ change, step }, { project }) => trimmed(project.instructions(change, step), (found) => found.text),
});

export const validate = define({
  description: "Checks a change, a spec or, with neither, the whole project. A change's deltas are tried on the specs.",
  readOnly: true,
  input: {
    change: maybeText("The change's id"),
    spec: maybeText("The spec's id"),
    strict: maybeFlag('Warnings fail too'),
  },
  run: (target, { project }) => project.validate(target),
});

/** A task's text begins with its id, unless it has no number of its own. */
const line = ({ id, text, done }: Task): string => `[${done ? 'x' : ' '}] ${id.startsWith('#') ? `${id} ` : ''}${text}`;

export const tasks = define({
  description: 'Lists a change\'s tasks or, with "task", ticks one. Tick a task only when its work is done and proved.',
  input: { change: changeId(), task: maybeText('The id of the task to tick'), done: maybeFlag('false reopens it') },
  run: ({ change, task, done }, { project }) =>
    task
      ? trimmed(project.tick(change, task, { done }), line)
      : trimmed(project.tasks(change), (found) => found.map(line)),
});
