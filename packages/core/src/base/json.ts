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

/** Whether two values would be the same JSON, whatever the order of their keys. */
export function isSameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || Array.isArray(a) !== Array.isArray(b)) return false;
  const [left, right] = [a, b] as Record<string, unknown>[] as [Record<string, unknown>, Record<string, unknown>];
  for (const key of Object.keys(left)) if (!isSameJson(left[key], right[key])) return false;
  return Object.keys(right).every((key) => Object.hasOwn(left, key) || isSameJson(left[key], right[key]));
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
