// The values that a state field can hold.

import { normalizePath } from '../../base/paths.ts';
import { quoteAll } from '../../base/text.ts';
import type { Field, FieldValue } from './definition.ts';

/** The value in the field's own type, or undefined when it does not fit. `typed` is how it was written. */
export function coerce(field: Field, value: unknown, typed = String(value)): FieldValue | undefined {
  if (value === null || value === undefined || value === '') return null;
  if (typeof value === 'object') return undefined;
  const text = typeof value === 'string' ? value : typed;
  const word = text.trim().toLowerCase();
  if (field.values) return field.values.find((choice) => String(choice).toLowerCase() === word);
  if (field.type === 'boolean') return word === 'true' ? true : word === 'false' ? false : undefined;
  if (field.type === 'integer') return /^-?\d{1,15}$/.test(word) ? Number(word) : undefined;
  return field.type === 'path' ? normalizePath(text) || undefined : text;
}

export function expected({ values, type }: Field): string {
  if (values) return `one of ${quoteAll(values.map(String))}`;
  return { boolean: 'true or false', integer: 'a whole number', path: 'a path inside the project', string: 'text' }[
    type ?? 'string'
  ];
}

/** The words that `initial` and `set` can hold in place of a value, each with values that it may stand for. */
export const VARIABLES: Record<string, FieldValue[]> = {
  $today: ['2000-01-01'],
  $head: ['a'.repeat(40)],
  $increment: [1, 1000],
  $scale: ['light', 'full'],
};
