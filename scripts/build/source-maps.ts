// Keeps the source maps small: they hold our own text alone, and tell lines apart but not columns.

import { decode, encode, type SourceMapSegment } from '@jridgewell/sourcemap-codec';
import type { Plugin } from 'rolldown';
import { packageFolder } from './manifest.ts';

const startsOfLines = (segments: SourceMapSegment[]): SourceMapSegment[] =>
  segments
    .filter(([, source, line], i) => source !== segments[i - 1]?.[1] || line !== segments[i - 1]?.[2])
    .map((segment) => segment.slice(0, 4) as SourceMapSegment);

/** A stack trace needs only the lines, since functions keep their names. Our own text stays, for a debugger to show. */
export const leanMaps: Plugin = {
  name: 'lean-maps',
  generateBundle(_, bundle) {
    for (const file of Object.values(bundle)) {
      if (file.type !== 'asset' || !file.fileName.endsWith('.map')) continue;
      const map: { sources: string[]; sourcesContent?: string[]; mappings: string } = JSON.parse(String(file.source));
      const sourcesContent = map.sources.map((source, i) => (packageFolder(source) ? null : map.sourcesContent?.[i]));
      const mappings = encode(decode(map.mappings).map(startsOfLines));
      file.source = JSON.stringify({ ...map, sourcesContent, mappings, names: [] });
    }
  },
};
