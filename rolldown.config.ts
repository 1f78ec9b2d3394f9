// Builds the published package into dist/. `--environment TYPES:no` leaves out the declarations, which are slow.

import { defineConfig } from 'rolldown';
import { chunkGroups, entryFacades } from './scripts/build/chunks.ts';
import { declarations } from './scripts/build/declarations.ts';
import { embeddedText } from './scripts/build/embedded-text.ts';
import { isExternal } from './scripts/build/manifest.ts';
import { notices } from './scripts/build/notices.ts';
import { pureDeclarations } from './scripts/build/pure-declarations.ts';
import { leanMaps } from './scripts/build/source-maps.ts';

export default defineConfig({
  external: isExternal,
  // Picks the portable ES modules of each bundled package, so that the same files run in a browser and in any bundle.
  platform: 'neutral',
  // The main entry of minimatch is a bundle itself, which would hide its dependencies from the notices.
  resolve: { mainFields: ['module', 'main'], alias: { minimatch$: 'minimatch/raw' } },
  transform: { target: 'es2023' },
  preserveEntrySignatures: 'strict',
  checks: { bundlerTimings: false },
  plugins: [
    entryFacades,
    embeddedText,
    pureDeclarations,
    leanMaps,
    notices,
    process.env.TYPES !== 'no' && declarations,
  ],
  output: {
    dir: 'dist',
    cleanDir: true,
    codeSplitting: { groups: chunkGroups },
    sourcemap: true,
    // V8 reads ASCII source faster.
    charset: 'ascii',
    // Minifying saves 3% of a cold start, but Node prints the whole line of an uncaught error, and traces lose their names.
    minify: 'dce-only',
    comments: { legal: false, jsdoc: false, annotation: true },
  },
});
