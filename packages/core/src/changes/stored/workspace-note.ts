// This checkout's note of the branch or worktree that a change was moved to.

import * as z from 'zod/mini';
import { LOCAL_FOLDER } from '../../base/paths.ts';
import { attempt } from '../../base/result.ts';
import type { Session } from '../../store/session.ts';

const FOLDER = `${LOCAL_FOLDER}/workspaces`;
const noteShape = z.object({ version: z.literal(1), branch: z.string(), folder: z.optional(z.string()) });

/** `folder` is that of a worktree. */
export type WorkspaceNote = Omit<z.infer<typeof noteShape>, 'version'>;

/** Null also where the worktree is gone, or the note is damaged. */
export async function workspaceOf(session: Session, id: string): Promise<WorkspaceNote | null> {
  const found = await attempt(async () => {
    const note = await session.readStored(noteShape, `${FOLDER}/${id}.json`, '');
    return note?.folder && !(await session.files.kind(`${note.folder}/${session.env.dir}`)) ? null : note;
  });
  return found.ok ? found.value : null;
}

/** By the change's id. */
export async function allWorkspaces(session: Session): Promise<Map<string, WorkspaceNote>> {
  const notes = new Map<string, WorkspaceNote>();
  for (const { name } of await session.files.list(FOLDER)) {
    const id = name.replace(/\.json$/, '');
    const note = await workspaceOf(session, id);
    if (note) notes.set(id, note);
  }
  return notes;
}

export const noteWorkspace = (session: Session, id: string, note: WorkspaceNote | null): Promise<void> =>
  session.writeStored(`${FOLDER}/${id}.json`, note && { version: 1, ...note });
