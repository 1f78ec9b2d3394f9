// Puts the programs that `install` writes into the package as text.

import type { Plugin } from 'rolldown';
import { loadBundles } from '../../packages/adapters/src/runtime/bundles.ts';
import { unmapped } from './assets.ts';

export const embeddedPrograms: Plugin = {
  name: 'embedded-programs',
  load: {
    filter: { id: /runtime[\\/]bundles\.ts$/ },
    handler: async () => unmapped(`export const loadBundles = async () => (${JSON.stringify(await loadBundles())});`),
  },
};
