// Builds the published package into dist/. `--environment TYPES:no` leaves out the declarations, which are slow.

import { defineConfig, type InputOptions, type RolldownOptions } from 'rolldown';
import { asciiPatterns } from './scripts/build/ascii.ts';
import { assetText, preparedSchemas } from './scripts/build/assets.ts';
import { chunkGroups, entryFacades } from './scripts/build/chunks.ts';
import { compact } from './scripts/build/compact.ts';
import { declarations } from './scripts/build/declarations.ts';
import { embeddedPrograms } from './scripts/build/embedded-programs.ts';
import { lazyShapes } from './scripts/build/lazy-shapes.ts';
import { RAW_MINIMATCH } from './scripts/build/licences.ts';
import { isExternal } from './scripts/build/manifest.ts';
import { notices } from './scripts/build/notices.ts';
import { pureDeclarations } from './scripts/build/pure-declarations.ts';
import { quickBuiltIns } from './scripts/build/quick-built-ins.ts';
import { leanMaps } from './scripts/build/source-maps.ts';

const input: InputOptions = {
  external: (id) => !id.startsWith('node:') && isExternal(id),
  // Picks the portable ES modules of each bundled package, so that the same files run in a browser and in any bundle.
  platform: 'neutral',
  resolve: { mainFields: ['module', 'main'], alias: { minimatch$: RAW_MINIMATCH } },
  transform: { target: 'es2023' },
  preserveEntrySignatures: 'strict',
  checks: { bundlerTimings: false },
};

const loaders = [entryFacades, quickBuiltIns, assetText, preparedSchemas, embeddedPrograms, lazyShapes];

export default defineConfig(
  async (): Promise<RolldownOptions> => ({
    ...input,
    plugins: [
      loaders,
      asciiPatterns,
      compact,
      pureDeclarations,
      leanMaps,
      notices,
      process.env.TYPES !== 'no' && declarations,
    ],
    output: {
      dir: 'dist',
      cleanDir: true,
      codeSplitting: { groups: await chunkGroups({ ...input, plugins: loaders }) },
      sourcemap: true,
      // `compact` does it earlier, since minifying would undo the marks of `pureDeclarations`.
      minify: false,
      comments: { legal: false, jsdoc: false, annotation: true },
    },
  }),
);
