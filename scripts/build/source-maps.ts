// Keeps the text of bundled packages out of the source maps.

import type { Plugin } from 'rolldown';
import { packageFolder } from './manifest.ts';

/** A stack trace needs only the mappings. Our own text stays, so that a debugger can show it. */
export const leanMaps: Plugin = {
  name: 'lean-maps',
  generateBundle(_, bundle) {
    for (const file of Object.values(bundle)) {
      if (file.type !== 'asset' || !file.fileName.endsWith('.map')) continue;
      const map: { sources: string[]; sourcesContent?: string[] } = JSON.parse(String(file.source));
      const sourcesContent = map.sources.map((source, i) => (packageFolder(source) ? null : map.sourcesContent?.[i]));
      file.source = JSON.stringify({ ...map, sourcesContent });
    }
  },
};
