// The neighbours of a project on disk.

import fs from 'node:fs';
import path from 'node:path';
import { type Environment, INSTALLED_FILE, type Neighbours, parseJson, stripBom } from '@specrail/core/internal';
import { type CarriedRules, GUARDS_FILE, type Installed } from '../hooks/installed.ts';
import { nodeFileSystem } from '../node/fs.ts';
import { nodeGit } from '../node/git.ts';
import { folderFrom, textAt } from './layout.ts';
import { nestedIn } from './nested.ts';
import { ownersOf } from './owners.ts';

const rulesAt = (root: string): CarriedRules[] =>
  (parseJson(stripBom(textAt(root, INSTALLED_FILE))) as Installed | undefined)?.rules ?? [];

/** Names the code that an install runs. A module's path starts at its project, so it names the same only in a twin. */
const codeAt = (root: string, place: string): string[] =>
  [
    textAt(root, GUARDS_FILE),
    ...rulesAt(root).map(({ module, export: name }) => module && `${module[0] === '.' ? place : ''} ${module} ${name}`),
  ].filter((one) => typeof one === 'string' && one !== '') as string[];

export function neighboursOf({ fs: files, dir }: Environment): Neighbours {
  const own = { root: files.root as string, dir };
  return {
    own,
    ownersOf: (given) => ownersOf(own, files, given),
    nestedIn,
    folderOf: ({ root }) => folderFrom(own.root, root),
    rulesOf: ({ root, isTwin }) => ({
      schemas: rulesAt(root).flatMap(({ schemas }) => schemas),
      isSame: codeAt(root, isTwin ? '' : root).every((one) => codeAt(own.root, '').includes(one)),
    }),
    open(folder) {
      const root = path.resolve(own.root, folder);
      return fs.existsSync(root) && fs.statSync(root).isDirectory()
        ? { fs: nodeFileSystem(root), git: nodeGit(root) }
        : null;
    },
  };
}
