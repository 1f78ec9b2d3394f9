// Keeps the files of one checkout out of git.

import { LOCAL_FOLDER, SCRATCH_FOLDER } from '../base/paths.ts';
import type { Session } from './session.ts';

export const SCRATCH_IGNORE_FILE = `${SCRATCH_FOLDER}/.gitignore`;

/** Workspace events stay out of git, where they would be uncommitted edits in the way of the merge that they record. */
export const WORKSPACE_TRACE = `${SCRATCH_FOLDER}/workspaces.jsonl`;

export const ignoreScratch = (session: Session): Promise<void> => session.files.write(SCRATCH_IGNORE_FILE, '*\n');

export const SELECTION_FILE = `${LOCAL_FOLDER}/selection.json`;
