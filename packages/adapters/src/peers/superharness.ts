// Reads what Superharness left in a project: its tasks, their traces, and its QA settings. Nothing there is written.

import type { Result } from '@specrail/core';
import {
  basename,
  type Contributions,
  checkYaml,
  type Environment,
  eventsIn,
  leniently,
  qaShape,
  read,
  result,
  type Session,
  stripBom,
} from '@specrail/core/internal';
import * as z from 'zod/mini';
import {
  parseSuperharnessTask,
  SUPERHARNESS_PATH,
  SUPERHARNESS_TASKS,
  type SuperharnessTask,
  superharnessLines,
  traceLineInOurForm,
} from './superharness-task.ts';

export interface SuperharnessMethods {
  /** The folders of `.superharness/tasks/`, which are only ever read. */
  superharnessTasks(): Promise<Result<SuperharnessTask[]>>;
}

export const methods = (env: Environment): SuperharnessMethods => ({
  superharnessTasks: () => read(env, superharnessTasks),
});

async function superharnessTasks(session: Session): Promise<SuperharnessTask[]> {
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

const CONFIG_FILE = '.superharness/config.yaml';
const configShape = z.looseObject({ qa: z.optional(qaShape) });

export const contributions: Partial<Contributions> = {
  conventionsFolder: '.superharness/spec',

  async qaSettings({ files }) {
    const text = await files.text(CONFIG_FILE);
    if (text === null) return result(undefined);
    const config = checkYaml(configShape, text, CONFIG_FILE);
    return config.ok ? { ...config, value: config.value.qa } : config;
  },

  unfinished: async (session) =>
    (await superharnessTasks(session))
      .filter(({ finished }) => !finished)
      .map(({ id, current, status, phase }) => ({
        id,
        about: ['Superharness task', current && 'current', status, phase && `phase ${phase}`],
      })),

  async findRun(session, id) {
    const { files, changesFolder } = session;
    // An active change of the same name comes first.
    if (!(await files.folders(SUPERHARNESS_TASKS)).includes(id) || (await files.kind(`${changesFolder}/${id}`)))
      return undefined;
    const folder = `${SUPERHARNESS_TASKS}/${id}`;
    return {
      id,
      title: `Superharness task ${id}`,
      folder,
      path: SUPERHARNESS_PATH,
      // Superharness logs every stop check under one name, so only a second one shows that the first failed.
      stopEvents: ['ralph_loop'],
      events: () => eventsIn(session, `${folder}/trace.jsonl`, traceLineInOurForm),
      resumeLines: async () =>
        (await superharnessTasks(session)).filter((task) => task.id === id).flatMap(superharnessLines),
    };
  },
};
