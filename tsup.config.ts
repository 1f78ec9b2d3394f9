import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { defineConfig } from 'tsup';
import { loadBundles } from './packages/adapters/src/runtime/bundles.ts';

// Every call path needs these, and they start several times faster as one tree-shaken file.
const BUNDLED = ['zod', 'yaml', 'minimatch', 'brace-expansion', 'balanced-match', 'node-diff3', '@noble/hashes'];

function writeNotices(folder: string): void {
  const notices = BUNDLED.map((name) => {
    const file = readdirSync(`node_modules/${name}`).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name}\n\n${readFileSync(`node_modules/${name}/${file}`, 'utf8')}`;
  });
  writeFileSync(`${folder}/THIRD-PARTY-NOTICES.txt`, notices.join('\n\n----\n\n'));
}

export default defineConfig(({ outDir = 'dist' }) => ({
  entry: {
    index: 'packages/core/src/index.ts',
    schemas: 'packages/schemas/src/index.ts',
    node: 'packages/adapters/src/node/index.ts',
    testing: 'packages/adapters/src/testing/index.ts',
    adapters: 'packages/adapters/src/index.ts',
    mcp: 'packages/adapters/src/mcp/index.ts',
  },
  format: 'esm',
  target: 'es2023',
  // Picks the portable build of each bundled dependency, so that the same files run in a browser.
  platform: 'neutral',
  external: [/^node:/],
  noExternal: BUNDLED,
  splitting: true,
  clean: true,
  removeNodeProtocol: false,
  dts: { compilerOptions: { ignoreDeprecations: '6.0' } },
  loader: { '.md': 'text', '.yaml': 'text' },
  esbuildPlugins: [
    {
      // The programs that `install` writes are built now, and travel as text in a chunk of their own.
      name: 'embed-programs',
      setup: (build) =>
        build.onLoad({ filter: /runtime[\\/]bundles\.ts$/ }, async () => ({
          contents: `export const loadBundles = async () => (${JSON.stringify(await loadBundles())});`,
        })),
    },
  ],
  onSuccess: async () => writeNotices(outDir),
}));
