// Keeps every answer of a tool within a size that a model can afford.

import type { Diagnostic, Result } from '@specrail/core';
import { errorsFirst, isRecord } from '@specrail/core/internal';
import { info } from './codes.ts';

/** For the value as JSON, and again for the diagnostics. */
export const MOST_CHARACTERS = 16_000;

const MOST_DIAGNOSTICS = 40;

function cut(value: unknown, most: number): unknown {
  if (typeof value === 'string')
    return value.length > most
      ? `${value.slice(0, most).replace(/\p{Surrogate}$/u, '')}… [${value.length - most} more characters]`
      : value;
  const items = Math.ceil(most / 80);
  if (Array.isArray(value))
    return [
      ...value.slice(0, items).map((item) => cut(item, most)),
      ...(value.length > items ? [`[${value.length - items} more]`] : []),
    ];
  // A call must stay one that can be made.
  return isRecord(value)
    ? Object.fromEntries(Object.entries(value).map(([key, one]) => [key, key === 'call' ? one : cut(one, most)]))
    : value;
}

const sizeOf = (value: unknown): number => (typeof value === 'string' ? value : (JSON.stringify(value) ?? '')).length;

/** Shortens the longest texts and lists first. */
function fitted(value: unknown): unknown {
  let short = value;
  for (let most = MOST_CHARACTERS - 100; sizeOf(short) > MOST_CHARACTERS && most > 50; most >>= 1)
    short = cut(value, most);
  return short;
}

/** Errors come first where some must go. */
function fewer(all: Diagnostic[]): Diagnostic[] {
  if (all.length <= MOST_DIAGNOSTICS && sizeOf(all) <= MOST_CHARACTERS) return all;
  const ordered = errorsFirst(all).slice(0, MOST_DIAGNOSTICS);
  let room = MOST_CHARACTERS;
  const kept = ordered.filter((one, i) => {
    room -= sizeOf(one);
    return i === 0 || room > 0;
  });
  const rest = info('diagnostics-omitted', `${all.length - kept.length} more diagnostics are left out.`, {
    fix: 'Mend these and call again, or name one change or spec.',
  });
  return [...kept.map((one) => fitted(one) as Diagnostic), ...(kept.length < all.length ? [rest] : [])];
}

export function withinSize(outcome: Result<unknown>): Result<unknown> {
  const diagnostics = fewer(outcome.diagnostics);
  if (!outcome.ok) return { ...outcome, diagnostics };
  const value = fitted(outcome.value);
  const fix = 'Ask for one part, or read the files that it comes from.';
  const note =
    value === outcome.value
      ? []
      : [info('answer-cut', 'This answer was too long, and is cut where it says so.', { fix })];
  return { ok: true, value, diagnostics: [...diagnostics, ...note] };
}
