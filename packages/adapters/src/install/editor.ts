// What an editor of settings files can do, whatever their syntax.

import { byCodeUnit, isRecord, refuse } from '@specrail/core/internal';
import { error } from './codes.ts';

export type Keys = readonly (string | number)[];
type Container = Record<string | number, unknown>;

/** Edits the text of a settings file. `remove` undoes `add` byte for byte, once the padding is put back. */
export interface Editor {
  /** What a new file starts as, where that is not empty. */
  blank?: string;
  /** Refuses broken text. Undefined for text with no value in it. */
  parse(text: string): unknown;
  /** Adds a key or a last item to a container that exists. With no keys, it adds the root. */
  add(text: string, keys: Keys, value: unknown): string;
  remove(text: string, keys: Keys): string;
  /** The white space in an empty container, which `add` replaces. */
  padding?(text: string, keys: Keys): string;
  pad?(text: string, keys: Keys, padding: string): string;
  /** Whether an empty container has a comment in it, which `remove` would lose. */
  hasComment?(text: string, keys: Keys): boolean;
}

export const valueAt = (data: unknown, keys: Keys): unknown =>
  keys.reduce<unknown>(
    (inner, key) =>
      typeof inner === 'object' && inner !== null && Object.hasOwn(inner, key) ? (inner as Container)[key] : undefined,
    data,
  );

/** Sets a value in parsed data, or removes it when given undefined. */
export function withValue(data: unknown, keys: Keys, value: unknown): unknown {
  const key = keys.at(-1);
  if (key === undefined) return value;
  const parent = valueAt(data, keys.slice(0, -1)) as Container;
  if (value !== undefined) parent[key] = value;
  else if (Array.isArray(parent)) parent.splice(Number(key), 1);
  else delete parent[key];
  return data;
}

export function sortedJson(data: unknown): string {
  const sorted = (_: string, value: unknown): unknown => {
    if (typeof value === 'bigint') return `${value}n`;
    return isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([x], [y]) => byCodeUnit(x, y))) : value;
  };
  return JSON.stringify(data, sorted);
}

/** Whether two values are the same, whatever the order of their keys. */
export const isSame = (a: unknown, b: unknown): boolean => sortedJson(a) === sortedJson(b);

export function refuseSettings(message: string, line?: number): never {
  return refuse(error('file-skipped', message, { line, fix: 'Correct the file, then make the call again.' }));
}
