// Splits a requirement into its statement and scenarios, and compares texts whatever their layout.

import { entryOf, memoByText } from '../../../base/memo.ts';
import { scan } from '../../../markdown/scan.ts';
import type { Dialect } from './dialect.ts';
import { type Block, contentEnd, keyOf, scenarioName } from './document.ts';
import { locateUnits, plainForm } from './units.ts';

/** The statement of a block, or one of its scenarios. Joining `gap + heading + body` of all gives the block's body. */
export interface Part {
  /** Unique in the block. The statement's is empty. */
  key: string;
  name: string;
  gap: string;
  heading: string;
  body: string;
}

/** The form in which scenario titles are matched. */
export const titleKey = (name: string): string => plainForm(name).toLowerCase();

/** The statement comes first. */
export function partsOf(body: string, dialect: Dialect): Part[] {
  const headings = scan(body).headings.filter(({ level }) => level === 4);
  let end = contentEnd(body, headings[0]?.start ?? body.length);
  const parts: Part[] = [{ key: '', name: '', gap: '', heading: '', body: body.slice(0, end) }];
  const seen = new Map<string, number>();
  for (const [i, heading] of headings.entries()) {
    const name = scenarioName(dialect, heading.title);
    const title = titleKey(name);
    const count = (seen.get(title) ?? 0) + 1;
    seen.set(title, count);
    const gap = body.slice(end, heading.start);
    end = contentEnd(body, headings[i + 1]?.start ?? body.length);
    parts.push({
      key: `${count}:${title}`,
      name,
      gap,
      heading: body.slice(heading.start, heading.end),
      body: body.slice(heading.end, end),
    });
  }
  return parts;
}

export const joinParts = (parts: readonly Part[]): string =>
  parts.map(({ gap, heading, body }) => gap + heading + body).join('');

/** Whether a formatter leaves this character alone: a letter, or a digit that cannot be a list's number. */
function isFirm(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  if (code >= 48 && code <= 57) return !/^\d*\\?[.)]/.test(text.slice(at, at + 11));
  return (code | 32) >= 97 && (code | 32) <= 122;
}

/** Most texts that are compared differ, and nearly all of those in a plain character, which needs no parsing to see. */
function plainlyDiffer(a: string, b: string): boolean {
  for (let i = a.length - 1, j = b.length - 1; i >= 0 && j >= 0; ) {
    const left = a.charCodeAt(i);
    const right = b.charCodeAt(j);
    if (left === right) {
      i--;
      j--;
    } else if (left > 127 || right > 127) return false;
    else if (!isFirm(a, i)) i--;
    else if (!isFirm(b, j)) j--;
    else return true;
  }
  return false;
}

/** Nesting, numbering or quoting a step is an edit, though it alters no unit. */
const contentOf = memoByText((text) =>
  locateUnits(text)
    .map(({ key, start, passage }) =>
      start === passage.start ? `\n${passage.depth}${passage.marks ?? ''} ${key}` : ` ${key}`,
    )
    .join(''),
);

export const sameText = (a: string, b: string): boolean =>
  a === b || (!plainlyDiffer(a, b) && contentOf(a) === contentOf(b));

export const sameTitle = (a: Part, b: Part): boolean => a.name === b.name || plainForm(a.name) === plainForm(b.name);

export const sameName = (a: string | null, b: string | null): boolean =>
  a === b || (a !== null && b !== null && keyOf(a) === keyOf(b));

export const sameBlock = (a: Block | null, b: Block | null): boolean =>
  a && b ? sameName(a.name, b.name) && sameText(a.body, b.body) : a === b;

/** Gives each new part the key of the old part that it continues: by name, else by having the same steps. */
export function alignParts(before: readonly Part[], after: readonly Part[]): Part[] {
  const stepsOf = ({ body }: Part): string => contentOf(body);
  const old = new Set(before.map(({ key }) => key));
  const kept = new Set(after.map(({ key }) => key));
  const vanished = new Map<string, string[]>();
  for (const part of before) if (!kept.has(part.key)) entryOf(vanished, stepsOf(part), () => []).push(part.key);
  if (vanished.size === 0) return [...after];
  return after.map((part) => {
    const key = old.has(part.key) ? undefined : vanished.get(stepsOf(part))?.shift();
    return key === undefined ? part : { ...part, key };
  });
}

/** Completes a partial block with the statement and scenarios that it does not mention. */
export function withUnmentioned(base: string, partial: string, dialect: Dialect): string {
  const old = partsOf(base, dialect);
  const given = new Map(alignParts(old, partsOf(partial, dialect)).map((part) => [part.key, part]));
  const kept = old.map((part) => {
    const own = given.get(part.key);
    given.delete(part.key);
    return own?.body.trim() ? { ...own, gap: part.gap } : part;
  });
  return joinParts([...kept, ...Array.from(given.values(), (part) => ({ ...part, gap: '\n\n' }))]);
}
