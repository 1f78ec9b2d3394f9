// Paths inside a project, and the folders that are the library's own.

import { error } from './report.ts';
import { refuse } from './result.ts';

// Every path in the library is project-relative with forward slashes. The root is ''.

export const join = (folder: string, name: string): string => (folder && name ? `${folder}/${name}` : folder || name);

export const dirname = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

export const basename = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const isWithin = (folder: string, path: string): boolean =>
  folder === '' || path === folder || (path[folder.length] === '/' && path.startsWith(folder));

export const isAbsolute = (path: string): boolean => /^(?:[\\/]|[a-z]:|~[\\/])/i.test(path);

export const isWindowsRoot = (root: string | undefined): boolean => /^(?:[a-z]:|\\\\)/i.test(root ?? '');

/** Undoes the ways in which programs wrap a path of Windows: `/c:/` and `/c%3A/` from a URI, and `\\?\`. */
export const windowsPath = (path: string): string =>
  path
    .replace(/^[\\/]{2}[?.][\\/]UNC[\\/]/i, '\\\\')
    .replace(
      /^(?:[\\/]{2}[?.][\\/]|[\\/])?([a-z])(?::|%3A)(?:([\\/])|$)/i,
      (_, drive: string, slash = '/') => `${drive.toUpperCase()}:${slash}`,
    );

export const byCodeUnit = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** Resolves `.`, `..` and both kinds of slash. Gives null for a path that leaves its starting folder. */
export function normalizePath(path: string): string | null {
  if (isAbsolute(path) || path.includes('\0')) return null;
  const segments: string[] = [];
  for (const segment of path.split(/[\\/]/)) {
    if (segment === '..') {
      if (segments.pop() === undefined) return null;
    } else if (segment !== '' && segment !== '.') segments.push(segment);
  }
  return segments.join('/');
}

/** Normalises a path that came from an argument or a file, and refuses one that leaves the project. */
export function projectPath(path: string, file?: string): string {
  const fix = 'Give a path relative to the project root that stays inside it.';
  return normalizePath(path) ?? refuse(error('path-outside', `"${path}" leads outside the project.`, { file, fix }));
}

/** The folder for the library's own data, in a change and at the project root. */
export const DATA_FOLDER = '.specrail';

/** Holds the logs that a team shares. `dir` is the folder of specs and changes. */
export const sharedFolder = (dir: string): string => `${dir}/${DATA_FOLDER}`;

export const isInGitFolder = (path: string): boolean => /(?:^|\/)\.git(?:\/|$)/i.test(path);

/** What `install` leaves for its programs and the write policy. It also marks the project's root. */
export const INSTALLED_FILE = `${DATA_FOLDER}/bin/settings.json`;

/** Exists at the project root only while a write runs, or after one was killed. */
export const WORK_FOLDER = '.specrail.lock';

/** Holds what belongs to one checkout and to no commit, such as agents' reports. Agents may write there. */
export const SCRATCH_FOLDER = `${DATA_FOLDER}/work`;

/** Holds what is personal or derived. Git ignores it as it does the scratch folder, but agents may not write there. */
export const LOCAL_FOLDER = `${DATA_FOLDER}/local`;

/** A path and each folder above it, less the root. */
export const withFolders = (path: string): string[] => [
  path,
  ...Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index)),
];

/** A rule of an ignore file that matches this path from the file's folder, and no other. */
export const ignoreRuleFor = (path: string): string => `/${path.replace(/[\\*?[]/g, '\\$&')}`;
