// Writes each entry's type declarations, with the types that they need from bundled packages inlined.

import type { Plugin } from 'rolldown';
import { rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';
import { entries, isExternal } from './manifest.ts';

export const declarations: Plugin = {
  name: 'declarations',
  async writeBundle({ dir }) {
    // Rolldown's own plugin for this needs Node 22.
    const types = await rollup({
      input: entries,
      // zod's types stay private on purpose. The package check compiles a consumer that exports values which use them.
      onwarn: (warning, warn) => void (warning.message.includes('private shared type exports') || warn(warning)),
      external: isExternal,
      plugins: [dts({ respectExternal: true, tsconfig: 'tsconfig.json' })],
    });
    await types.write({ dir, entryFileNames: '[name].d.ts', chunkFileNames: '[name]-[hash].d.ts' });
    await types.close();
  },
};
