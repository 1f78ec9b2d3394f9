// Reads the project's settings for workspaces.

import type { Result } from '@specrail/core';
import {
  asList,
  COMMAND_TIMEOUT_MS,
  checksOf,
  checkYaml,
  configOf,
  type Environment,
  filledText,
  orRefuse,
  projectPath,
  read,
  type Session,
} from '@specrail/core/internal';
import * as z from 'zod/mini';

export const SETTINGS_FILES = ['.specrail/worktree.yaml', '.superharness/worktree.yaml'];

const list = z.optional(z.union([z.array(filledText), filledText]));
const shape = z.object({ worktree_dir: z.optional(filledText), copy: list, post_create: list, verify: list });

export interface WorkspaceSettings {
  file: string;
  /** Holds the worktrees. */
  folder: string;
  copy: string[];
  postCreate: string[];
  verify: string[] | 'none';
  timeoutMs: number;
}

export const readSettings = (env: Environment): Promise<Result<WorkspaceSettings>> =>
  read(env, async (session) => {
    const { files } = session;
    const { file, given } = await readFile(session);
    const checks = (await checksOf(session)) ?? [];
    const inside = (path: string): Promise<string> => files.realPath(projectPath(path, file));
    const usual = !(await files.kind('.worktrees')) && (await files.kind('worktrees')) === 'directory';
    const verify = asList(given.verify);
    return {
      file,
      folder: await inside(given.worktree_dir ?? (usual ? 'worktrees' : '.worktrees')),
      copy: await Promise.all(asList(given.copy).map(inside)),
      postCreate: asList(given.post_create),
      verify: verify.length > 0 ? verify : checks === 'none' ? checks : checks.map(({ command }) => command),
      timeoutMs: (await configOf(session)).checkTimeoutMs ?? COMMAND_TIMEOUT_MS,
    };
  });

async function readFile(session: Session): Promise<{ file: string; given: z.infer<typeof shape> }> {
  for (const file of SETTINGS_FILES) {
    const source = await session.files.text(file);
    if (source === null) continue;
    return { file, given: orRefuse(checkYaml(shape, source, file), session.notes) };
  }
  return { file: SETTINGS_FILES[0] as string, given: {} };
}
