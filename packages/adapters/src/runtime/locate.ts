// Finds the project that an installed program serves, and what `install` left there.

import fs from 'node:fs';
import path from 'node:path';
import url from 'node:url';
import type { ProjectOptions } from '@specrail/core';
import { INSTALLED_FILE, isRecord, stripBom } from '@specrail/core/internal';
import { GUARDS_FILE, type Installed } from '../hooks/installed.ts';
import { loadAdvice } from '../hooks/load-advice.ts';
import { comparablePath } from '../node/fs.ts';
import { importModule } from '../node/import-module.ts';
import { sendConsoleToStderr } from './stdio.ts';

/** The project that holds the running program. */
export const OWN_ROOT = comparablePath(path.dirname(path.dirname(import.meta.dirname)));

/** The install that serves an absolute path: ours, or that of a worktree or package inside ours. */
export function rootOf(file: string): string {
  for (let folder = comparablePath(file); folder.startsWith(OWN_ROOT + path.sep); folder = path.dirname(folder)) {
    if (fs.existsSync(path.join(folder, INSTALLED_FILE))) return folder;
  }
  return OWN_ROOT;
}

export function readInstalled(root: string): Installed {
  const installed = JSON.parse(stripBom(fs.readFileSync(path.join(root, INSTALLED_FILE), 'utf8')));
  if (installed.version !== 1) throw new Error(`${INSTALLED_FILE} is from another version of specrail`);
  return installed;
}

/** The guards in the project's guards file. */
export async function fileGuards(root: string): Promise<ProjectOptions['guards']> {
  const file = path.join(root, GUARDS_FILE);
  if (!fs.existsSync(file)) return undefined;
  sendConsoleToStderr();
  const guards = await importModule(url.pathToFileURL(file).href).then(
    (module) => module.default,
    (cause) => Promise.reject(new Error(`${GUARDS_FILE} does not load: ${cause}. ${loadAdvice(cause)}`)),
  );
  if (!isRecord(guards)) throw new Error(`${GUARDS_FILE} must export a record of guard functions as its default`);
  return guards as ProjectOptions['guards'];
}
