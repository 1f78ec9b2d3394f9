// Keeps the files of one checkout out of git.

import { basename, LOCAL_FOLDER, SCRATCH_FOLDER } from '../base/paths.ts';
import { undated } from '../changes/rules/uid.ts';
import type { Session } from './session.ts';

export const SCRATCH_IGNORE_FILE = `${SCRATCH_FOLDER}/.gitignore`;

/** Workspace events stay out of git, where they would be uncommitted edits in the way of the merge that they record. */
export const WORKSPACE_TRACE = `${SCRATCH_FOLDER}/workspaces.jsonl`;

export const ignoreScratch = (session: Session): Promise<void> => session.files.write(SCRATCH_IGNORE_FILE, '*\n');

export const SELECTION_FILE = `${LOCAL_FOLDER}/selection.json`;

/** Not in the change's own folder, which an ignored file would keep alive after a teammate's archive. */
export const localFolderOf = (changeFolder: string): string =>
  `${LOCAL_FOLDER}/changes/${undated(basename(changeFolder))}`;
