// Checks data against a zod shape, and words what is wrong with it.

import * as z from 'zod/mini';
import { conflictMarkers } from './conflict-markers.ts';
import { isRecord, parseJson } from './json.ts';
import { error, warning } from './report.ts';
import { type Diagnostic, fail, pushAll, type Result, result } from './result.ts';
import { closest } from './suggest.ts';
import { quoteAll } from './text.ts';
import type { KeyPath } from './yaml/parse.ts';

export interface DataSource {
  file?: string;
  lineOf?(path: KeyPath): number | undefined;
}

// These two are marked as pure, or a hook that imports this file would load zod.
export const filledText = /* @__PURE__ */ (() => z.string().check(z.regex(/\S/, 'text that is not empty')))();

export const count = /* @__PURE__ */ (() => z.int().check(z.gte(0)))();

export const pathText = (path: KeyPath): string =>
  path.map((step, i) => (typeof step === 'number' ? `[${step}]` : `${i ? '.' : ''}${String(step)}`)).join('');

/**
 * Checks data that a person typed. A key with no value counts as absent. An unknown key is a warning,
 * unless its object is a `z.looseObject`. A near miss of a key that `isVital` is an error.
 */
export function checkShape<T>(
  shape: z.ZodMiniType<T>,
  data: unknown,
  origin: DataSource = {},
  isVital?: (path: KeyPath) => boolean,
): Result<T> {
  const diagnostics: Diagnostic[] = [];
  const tidied = tidy(shape, data, [], (path, known) => {
    const likely = closest(String(path.at(-1)), known);
    const fix = likely
      ? `Did you mean "${likely}"?`
      : `Remove it.${known.length > 0 ? ` The keys here are ${quoteAll(known)}.` : ''}`;
    const place = { file: origin.file, line: origin.lineOf?.(path), fix };
    const report = likely && isVital?.([...path.slice(0, -1), likely]) ? error : warning;
    diagnostics.push(report('unknown-key', `The key "${pathText(path)}" is unknown.`, place));
  });
  const parsed = shape.safeParse(tidied, { reportInput: true });
  if (parsed.success) return result(parsed.data, diagnostics);
  pushAll(
    diagnostics,
    parsed.error.issues.map((issue) => {
      const name = issue.path.length > 0 ? `"${pathText(issue.path)}"` : 'The content';
      const wanted = expectation(issue);
      const message = issue.input === undefined ? `${name} is missing.` : `${name} must be ${wanted}.`;
      const keys = issue.code === 'invalid_type' ? keysAt(shape, issue.path) : [];
      const listed = keys.length > 0 ? ` Its keys are ${quoteAll(keys)}.` : '';
      const isMissing = issue.input === undefined && typeof issue.path.at(-1) === 'string';
      const todo = isMissing ? `Add the key "${String(issue.path.at(-1))}", with ${wanted}.` : `Write ${wanted} there.`;
      return error('field-invalid', message, {
        file: origin.file,
        line: origin.lineOf?.(issue.path),
        fix: todo + listed,
      });
    }),
  );
  return fail(diagnostics);
}

/** The keys of the mapping that belongs at a path. Empty where something else does. */
export function keysAt(shape: z.core.$ZodType | undefined, path: KeyPath): string[] {
  if (!shape) return [];
  const { def } = (shape as z.core.$ZodTypes)._zod;
  const [step, ...rest] = path;
  if ('innerType' in def) return keysAt(def.innerType, path);
  if (def.type === 'pipe') return keysAt(def.in, path);
  if (step === undefined) return def.type === 'object' ? Object.keys(def.shape) : [];
  if (def.type === 'object') return keysAt(def.shape[String(step)], rest);
  if (def.type === 'array') return keysAt(def.element, rest);
  return def.type === 'record' ? keysAt(def.valueType, rest) : [];
}

const KINDS: Record<string, string> = {
  string: 'text',
  array: 'a list',
  object: 'a mapping of keys to values',
  record: 'a mapping of keys to values',
  boolean: 'true or false',
  number: 'a number',
  int: 'a whole number',
};

function expectation(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return KINDS[issue.expected] ?? issue.expected;
    case 'invalid_value':
      return `one of ${quoteAll(issue.values.map(String))}`;
    case 'too_small':
      return issue.origin === 'number' ? `at least ${issue.minimum}` : 'a value that is not empty';
    case 'too_big':
      return `at most ${issue.maximum}${issue.origin === 'number' ? '' : ' long'}`;
    case 'invalid_union':
      return (
        [...new Set(issue.errors.flatMap((issues) => issues.slice(0, 1).map(expectation)))].join(', or ') ||
        'a known form'
      );
    default:
      // A refinement's message is a noun phrase that says what is wanted.
      return issue.message;
  }
}

type OnUnknown = (path: KeyPath, known: string[]) => void;

function tidy(shape: z.core.$ZodType, data: unknown, path: KeyPath, onUnknown: OnUnknown): unknown {
  if (typeof data !== 'object' || data === null) return data;
  const { def } = (shape as z.core.$ZodTypes)._zod;
  const within = (inner: z.core.$ZodType, key: PropertyKey, value: unknown): unknown =>
    tidy(inner, value, [...path, key], onUnknown);
  if ('innerType' in def) return tidy(def.innerType, data, path, onUnknown);
  if (def.type === 'lazy') return tidy(def.getter(), data, path, onUnknown);
  if (def.type === 'pipe') return tidy(def.in, data, path, onUnknown);
  if (def.type === 'union') {
    const kinds = Array.isArray(data) ? ['array'] : ['object', 'record'];
    const [only, other] = def.options.filter((option) => kinds.includes(option._zod.def.type));
    return only && !other ? tidy(only, data, path, onUnknown) : data;
  }
  if (Array.isArray(data)) return def.type === 'array' ? data.map((item, i) => within(def.element, i, item)) : data;
  const entries = Object.entries(data);
  if (def.type === 'record')
    return Object.fromEntries(entries.map(([key, value]) => [key, within(def.valueType, key, value)]));
  if (def.type !== 'object') return data;
  return Object.fromEntries(
    entries.flatMap(([key, value]) => {
      const field = Object.hasOwn(def.shape, key) ? def.shape[key] : undefined;
      if (field) return value === null && !z.safeParse(field, null).success ? [] : [[key, within(field, key, value)]];
      if (!def.catchall) onUnknown([...path, key], Object.keys(def.shape));
      return [[key, value]];
    }),
  );
}

/** Reads one of the library's own JSON files, whose shape holds its format `version`. */
export function parseStored<T>(shape: z.ZodMiniType<T>, text: string, file: string, fix: string): Result<T> {
  const data = parseJson(text);
  if (data === undefined) {
    const [markers] = conflictMarkers(text, 'data-unreadable', { file, fix });
    return fail([markers ?? error('data-unreadable', 'This file is not valid JSON.', { file, fix })]);
  }
  const parsed = shape.safeParse(data);
  if (parsed.success) return result(parsed.data);
  const paths = parsed.error.issues.map((issue) => pathText(issue.path));
  return fail([
    paths.includes('version') && isRecord(data) && typeof data.version === 'number'
      ? error('data-newer', `This file has format version ${data.version}.`, { file, fix: 'Upgrade specrail.' })
      : error('data-unreadable', `This file is damaged at "${paths[0]}".`, { file, fix }),
  ]);
}

export const storedText = (data: { version: number }): string => `${JSON.stringify(data, null, 2)}\n`;

// zod's own signature maps over the keys, and the compiler then leaves their comments out of the `.d.ts` files.
export const object = z.object as <Shape extends z.core.$ZodShape>(
  shape: Shape,
) => z.ZodMiniObject<Shape, z.core.$strip>;
