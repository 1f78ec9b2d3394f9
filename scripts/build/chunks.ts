// Decides which modules share a built file.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { CodeSplittingGroup, Plugin } from 'rolldown';
import { entries } from './manifest.ts';

const FACADE = '\0entry:';

/**
 * Rolldown sees through a file of re-exports unless that file is an entry. With a facade as the entry, an import of
 * one name from `@specrail/schemas` does not load every skill.
 */
export const entryFacades: Plugin = {
  name: 'entry-facades',
  options: (options) => ({
    ...options,
    input: Object.fromEntries(Object.keys(entries).map((name) => [name, FACADE + name])),
  }),
  resolveId: (id) => (id.startsWith(FACADE) ? id : null),
  load(id) {
    const source = id.startsWith(FACADE) && entries[id.slice(FACADE.length)];
    return source ? `export * from ${JSON.stringify(resolve(source))};` : null;
  },
};

/** One file for these modules and all that they import, less what an earlier group has taken. */
function startingAt(name: string, ...files: string[]): CodeSplittingGroup {
  const ids = files.map((file) => resolve(file));
  for (const id of ids) if (!existsSync(id)) throw new Error(`The chunk "${name}" starts at ${id}, which is gone.`);
  return { name, test: (id) => ids.includes(id) };
}

/** These run statements as they load, so a bundler can drop them only as whole files. */
const APART = ['yaml', 'minimatch'];

/**
 * Left alone, a bundler makes a file for each set of features that share code, and a first `status` loads dozens.
 * Node pays for each file, so the code on that path is gathered. The rest is cut by use.
 */
export const chunkGroups: CodeSplittingGroup[] = [
  ...APART.map((name) => ({ name, test: new RegExp(`node_modules[\\\\/]${name}[\\\\/]`) })),
  startingAt('project', 'packages/core/src/project.ts', 'packages/adapters/src/built-ins.ts'),
  startingAt('status', 'packages/core/src/changes/methods.ts'),
  { name: 'main', test: (id: string) => id === `${FACADE}index` },
].map((group, place) => ({ ...group, priority: 100 - place }));
