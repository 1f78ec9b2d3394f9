// Reads JSON and JSON Lines that may be damaged.

import { splitLines, stripBom } from './text.ts';

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(stripBom(text));
  } catch {
    return undefined;
  }
}

/** Each line that is not blank, with its number. `data` is undefined where the line is not JSON. */
export const jsonLines = (text: string): { line: number; data: unknown }[] =>
  splitLines(text).flatMap((content, i) => (content.trim() ? { line: i + 1, data: parseJson(content) } : []));

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
