// Tells from a folder's files whether it is a project, and where it keeps its specs and changes.

import fs from 'node:fs';
import path from 'node:path';
import { DEFAULT_DIR, DIR_SIGNS, DOCS_DIR, DOCS_PROJECT_SIGNS, INSTALLED_FILE } from '@specrail/core/internal';

export const has = (...parts: string[]): boolean => fs.existsSync(path.join(...parts));

/** Empty where there is no file to read. */
export function textAt(...parts: string[]): string {
  try {
    return has(...parts) ? fs.readFileSync(path.join(...parts), 'utf8') : '';
  } catch {
    return '';
  }
}

export const isSetUp = (folder: string, dir: string): boolean =>
  has(folder, dir) && DIR_SIGNS.some((name) => has(folder, dir, name));

/** The write hook has no YAML parser. Comet has had this key both at the top and under `classic`. */
const cometSaysDocs = (folder: string): boolean =>
  /^[^#\n]*\bartifact_layout["']?:\s*["']?docs\b/m.test(textAt(folder, '.comet/config.yaml'));

/** Whether there is more than `init` makes. */
const holdsWork = (folder: string): boolean =>
  ['specs', 'changes', 'changes/archive'].some((name) => {
    const inner = path.join(folder, DEFAULT_DIR, name);
    return has(inner, '/') && fs.readdirSync(inner).some((entry) => !/^\.|^archive$/.test(entry));
  });

/** The folder of specs and changes that a project has, or that `init` should make for it. */
export function dirOf(folder: string): string {
  const inDocs = isSetUp(folder, DOCS_DIR);
  // An empty root that was started beside Comet's must not hide it, and one with work in it must still open.
  if (isSetUp(folder, DEFAULT_DIR))
    return inDocs && cometSaysDocs(folder) && !holdsWork(folder) ? DOCS_DIR : DEFAULT_DIR;
  const installed = /"dir": *"([^"]+)"/.exec(textAt(folder, INSTALLED_FILE))?.[1];
  if (installed && isSetUp(folder, installed)) return installed;
  return cometSaysDocs(folder) || (inDocs && !DOCS_PROJECT_SIGNS.some((sign) => has(folder, sign)))
    ? DOCS_DIR
    : DEFAULT_DIR;
}

/** The same, but undefined where the folder is no project, or is only the `docs` of its parent. */
export function projectDirOf(folder: string): string | undefined {
  const dir = dirOf(folder);
  const isParents = path.basename(folder) === 'docs' && dirOf(path.dirname(folder)) === DOCS_DIR;
  return !isParents && isSetUp(folder, dir) ? dir : undefined;
}

/** A folder and each one above it. */
export const upFrom = (folder: string): string[] =>
  path.dirname(folder) === folder ? [folder] : [folder, ...upFrom(path.dirname(folder))];

/** The way from one folder on disk to another, with forward slashes. */
export const folderFrom = (root: string, to: string): string => path.relative(root, to).replaceAll(path.sep, '/');
