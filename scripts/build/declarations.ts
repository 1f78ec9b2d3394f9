// Writes each entry's type declarations, with the types that they need from bundled packages inlined.

import type { Plugin } from 'rolldown';
import { type RollupLog, rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';
import { entries, isExternal } from './manifest.ts';

/** Types have no order of loading, and the package check compiles a consumer that exports values with private types. */
const isHarmless = ({ code, message }: RollupLog): boolean =>
  code === 'CYCLIC_CROSS_CHUNK_REEXPORT' || code === 'CIRCULAR_DEPENDENCY' || message.includes('private shared type');

export const declarations: Plugin = {
  name: 'declarations',
  async writeBundle({ dir }) {
    // Rolldown's own plugin for this needs Node 22.
    const types = await rollup({
      input: entries,
      onwarn: (warning, warn) => void (isHarmless(warning) || warn(warning)),
      external: isExternal,
      // A union's order would otherwise follow the order in which files happen to load, and two builds would differ.
      plugins: [
        dts({ respectExternal: true, tsconfig: 'tsconfig.json', compilerOptions: { stableTypeOrdering: true } }),
      ],
    });
    await types.write({ dir, entryFileNames: '[name].d.ts', chunkFileNames: '[name]-[hash].d.ts' });
    await types.close();
  },
};
