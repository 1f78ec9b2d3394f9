// The tasks of a plan beside the change's own list, as entries of that one list.

import { basename } from '../../../base/paths.ts';
import type { LocatedTask, Task } from '../../../markdown/tasks.ts';
import { readPlan } from '../../../review/rules/task-plan.ts';
import type { Schema } from '../../../schema/rules/definition.ts';
import { fieldPaths, type State } from '../state.ts';

/** A task, with every box that a tick of it marks. */
export interface ListedTask extends Task {
  boxes: LocatedTask[];
}

/** What the ids of a plan's tasks begin with: the field that names its file, or else the file's name. */
export const listName = ({ schema, state }: { schema: Schema; state: State }, path: string): string =>
  fieldPaths(schema, state).find(([, named]) => named === path)?.[0] ?? basename(path).replace(/\.\w+$/, '');

/** The steps under a task's heading count as that one task. Any other box is a task of its own. */
export function planTasks({ path, text }: { path: string; text: string }, name: string): ListedTask[] {
  const plan = readPlan(text, path);
  const sections = plan.form === 'headings' ? plan.tasks : [];
  const tasks: ListedTask[] = [];
  const ids = new Set<string>();
  let at = 0;
  for (const box of plan.boxes) {
    while ((sections[at]?.end ?? Infinity) <= box.box.start) at++;
    const section = (sections[at]?.start ?? Infinity) <= box.box.start ? sections[at] : undefined;
    const last = tasks.at(-1);
    if (section && last?.line === section.line) {
      // An optional step neither holds its task up nor is ticked with it.
      if (last.optional && !box.optional) Object.assign(last, { boxes: [], done: true, optional: undefined });
      if (box.optional && !last.optional) continue;
      last.boxes.push(box);
      last.done &&= box.done;
      continue;
    }
    const own = section?.id ?? box.id;
    const id = `${name}:${ids.has(own) ? `line-${box.line}` : own}`;
    ids.add(own);
    const heading = section && { text: section.title || `Task ${section.id}`, line: section.line, verify: [] };
    tasks.push({ ...box, ...heading, id, boxes: [box] });
  }
  return tasks;
}
