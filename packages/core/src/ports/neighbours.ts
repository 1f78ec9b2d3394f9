// How a project on disk sees the projects and folders around it. `openProject` supplies it.

import type { SchemaSource } from '../schema/rules/source.ts';
import type { FileSystem } from './fs.ts';
import type { Git } from './git.ts';

/** A project on disk. */
export interface Home {
  /** Its real, absolute folder. */
  root: string;
  /** Its folder of specs and changes. */
  dir: string;
  /** It is the asking project itself, in another checkout. */
  isTwin?: boolean;
}

export interface Neighbours {
  own: Home;
  /** For a path as it is spelled, and as its links resolve: the projects that hold it, innermost first. */
  ownersOf(path: string): Promise<Home[][]>;
  /** The projects that a quick search finds below one. It may miss some. */
  nestedIn(home: Home): Promise<Home[]>;
  /** The way to a project from the asking one, which may begin with `..`. */
  folderOf(home: Home): string;
  /** The rules of a project's own install. `isSame` when the asking project's code can stand for theirs. */
  rulesOf(home: Home): { schemas: SchemaSource[]; isSame: boolean };
  /** The ports of any folder. Null where there is no such folder. */
  open(folder: string): { fs: FileSystem; git: Git } | null;
}
