// Puts the assets, and the programs that `install` writes, into the package as text.

import { readFileSync } from 'node:fs';
import type { Plugin, SourceDescription } from 'rolldown';
import { loadBundles } from '../../packages/adapters/src/runtime/bundles.ts';

/** No stack trace points into text, and a source map would hold a second copy of it. */
const unmapped = (code: string): SourceDescription => ({ code, map: { mappings: '' }, moduleType: 'js' });

export const embeddedText: Plugin = {
  name: 'embedded-text',
  async load(id) {
    if (id.endsWith('?raw'))
      return unmapped(`export default ${JSON.stringify(readFileSync(id.slice(0, -'?raw'.length), 'utf8'))};`);
    if (/runtime[\\/]bundles\.ts$/.test(id))
      return unmapped(`export const loadBundles = async () => (${JSON.stringify(await loadBundles())});`);
    return null;
  },
};
