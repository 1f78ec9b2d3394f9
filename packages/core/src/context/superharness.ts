import { basename } from '../base/paths.ts';
import { stripBom } from '../base/text.ts';
import { leniently } from '../store/lenient.ts';
import type { Session } from '../store/session.ts';
import { parseSuperharnessTask, SUPERHARNESS_TASKS, type SuperharnessTask } from './rules/resume-superharness.ts';

export async function superharnessTasks(session: Session): Promise<SuperharnessTask[]> {
  const textOf = async (path: string): Promise<string | null> =>
    (await leniently(session, () => session.files.text(path))) ?? null;
  const pointer = stripBom((await textOf(`${SUPERHARNESS_TASKS}/.current-task`)) ?? '').trim();
  const current = basename(pointer.replaceAll('\\', '/').replace(/\/$/, '')).normalize();
  const tasks: SuperharnessTask[] = [];
  for (const id of await session.files.folders(SUPERHARNESS_TASKS)) {
    const folder = `${SUPERHARNESS_TASKS}/${id}`;
    const files = { task: await textOf(`${folder}/task.json`), issues: await textOf(`${folder}/qa-issues.json`) };
    const { task, diagnostics } = parseSuperharnessTask({ id, folder, current: id.normalize() === current }, files);
    session.note(diagnostics);
    tasks.push(task);
  }
  return tasks;
}

/** The folder of the Superharness task with this name, unless an active change has the name. */
export async function superharnessFolder(session: Session, id: string): Promise<string | undefined> {
  const isTask = (await session.files.folders(SUPERHARNESS_TASKS)).includes(id);
  return isTask && !(await session.files.kind(`${session.changesFolder}/${id}`))
    ? `${SUPERHARNESS_TASKS}/${id}`
    : undefined;
}
