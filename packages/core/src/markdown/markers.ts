// Finds git conflict markers in Markdown, where a code fence may show them.

import { conflictMarkers, mayHaveMarkers } from '../base/conflict-markers.ts';
import type { Diagnostic } from '../base/result.ts';
import { splitLines } from '../base/text.ts';
import { scan } from './scan.ts';

export function markersInMarkdown(text: string, file?: string): Diagnostic[] {
  if (!mayHaveMarkers(text)) return [];
  const fenced = new Set<number>();
  for (const { kind, start, end, line } of scan(text).verbatim)
    if (kind === 'fence') for (const i of splitLines(text.slice(start, end)).keys()) fenced.add(line + i);
  return conflictMarkers(text, 'conflict-markers', { file, isExempt: (line) => fenced.has(line) });
}
