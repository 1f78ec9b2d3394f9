// Decides which modules share a built file.

import { resolve } from 'node:path';
import { type CodeSplittingGroup, type InputOptions, type OutputChunk, type Plugin, rolldown } from 'rolldown';
import { entries } from './manifest.ts';
import { isBuiltIn } from './quick-built-ins.ts';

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

/** These run statements as they load, so a consumer's bundler can drop them only as whole files. */
const APART = ['yaml', 'minimatch'];

const inCore = (module: string): string => resolve(`packages/core/src/${module}.ts`);

/** The code that a feature loads on first use, on top of `specrail/node`. */
const methodsOf = (feature: string): string => inCore(`${feature}/methods`);

/** The commonest paths, by the modules that they start at. A module goes with the first path that loads it. */
const PATHS = {
  core: [`${FACADE}node`, methodsOf('changes/status')],
  hash: [inCore('base/hash')],
  specs: [methodsOf('validation')],
  git: [resolve('packages/adapters/src/node/git-on-disk.ts')],
  'own-schemas': [inCore('schema/rules/parse')],
  'content-checks': [inCore('changes/rules/content-checks'), inCore('changes/rules/tasks/plan-tasks')],
  'schema-checks': [inCore('validation/check-schema')],
  rules: [`${FACADE}index`],
  changes: [methodsOf('changes'), inCore('store/write/writing')],
  workflow: ['workflow', 'policy', 'proofs'].map(methodsOf),
};

/**
 * Left alone, a bundler makes a file for each set of features that share code, and a first `status` loads dozens.
 * Node pays for each file, so a trial build finds the code on the commonest paths, to be gathered. The rest is cut by use.
 */
export async function chunkGroups(options: InputOptions): Promise<CodeSplittingGroup[]> {
  const trial = await rolldown(options);
  const chunks = (await trial.generate()).output.filter((file) => file.type === 'chunk');
  await trial.close();

  /** The chunks that load with one, itself included. */
  function closureOf(start: OutputChunk): OutputChunk[] {
    const loaded = new Set([start]);
    for (const { imports } of loaded)
      for (const chunk of chunks) if (imports.includes(chunk.fileName)) loaded.add(chunk);
    return [...loaded];
  }

  const isPortable = (chunk: OutputChunk): boolean =>
    !closureOf(chunk).some(({ moduleIds }) => moduleIds.some(isBuiltIn));

  /** The modules that load with these. Those that need Node are kept apart, since every entry shares the others. */
  function gathered([name, ids]: [string, string[]]): CodeSplittingGroup[] {
    const loaded = ids.flatMap((id) => closureOf(chunkOf(chunks, id))).filter(({ isEntry }) => !isEntry);
    return [true, false].map((portable) => {
      const own = loaded.filter((chunk) => isPortable(chunk) === portable);
      const modules = new Set(own.flatMap(({ moduleIds }) => moduleIds));
      return { name: portable ? name : `${name}-node`, test: (id) => modules.has(id) };
    });
  }

  return [
    ...APART.map((name) => ({ name, test: new RegExp(`node_modules[\\\\/]${name}[\\\\/]`) })),
    ...Object.entries(PATHS).flatMap(gathered),
  ];
}

function chunkOf(chunks: OutputChunk[], id: string): OutputChunk {
  const chunk = chunks.find(({ facadeModuleId, moduleIds }) => facadeModuleId === id || moduleIds.includes(id));
  if (!chunk) throw new Error(`${id} is not in the build.`);
  return chunk;
}
