// Checks a call's arguments and options, so that a slip is an error and never the default.

import { SpecrailError } from './error.ts';
import { isRecord } from './json.ts';
import { suggest } from './suggest.ts';
import { quoteAll } from './text.ts';

const isText = (value: unknown): boolean => typeof value === 'string';
const isFunction = (value: unknown): boolean => typeof value === 'function';
const isListOf = (fits: (item: unknown) => boolean, value: unknown): boolean =>
  Array.isArray(value) && value.every(fits);

const KINDS = {
  text: ['a string', isText],
  'text?': ['a string', (value) => value === undefined || value === null || isText(value)],
  texts: ['a list of strings', (value) => isListOf(isText, value)],
  flag: ['true or false', (value) => typeof value === 'boolean'],
  number: ['a number that is not negative', (value) => typeof value === 'number' && value >= 0],
  list: ['a list', Array.isArray],
  objects: ['a list of objects', (value) => value === undefined || isListOf(isRecord, value)],
  object: ['an object', (value) => isRecord(value) && !(value instanceof Promise)],
  function: ['a function', isFunction],
  functions: ['a list of functions', (value) => isListOf(isFunction, value)],
  /** The call checks the value itself. */
  any: ['', () => true],
} satisfies Record<string, [wanted: string, fits: (value: unknown) => boolean]>;

/** What a value must be: of a named kind, or one of a list of words. */
export type Kind = keyof typeof KINDS | readonly string[];

/** The kind of every option. A key that is missing here, or that the options lack, fails to compile. */
export type OptionKinds<Options> = { readonly [Key in Options extends unknown ? keyof Options : never]: Kind };

/** A function's parameters in order, each as a kind or as the kinds of its options. */
export type Signature<Parameters extends readonly unknown[] = unknown[]> = {
  readonly [I in keyof Parameters]-?:
    | Kind
    | (unknown extends Parameters[I] ? AnyOptions : OptionKinds<Parameters[I] & {}>);
};

type AnyOptions = Readonly<Record<string, Kind>>;

function expectKind(value: unknown, kind: Kind, what: string, place?: number): void {
  const fits = typeof kind === 'string' ? KINDS[kind][1](value) : kind.includes(value as string);
  if (!fits) {
    const wanted = typeof kind === 'string' ? KINDS[kind][0] : `one of ${quoteAll(kind)}`;
    throw new SpecrailError('misuse', `${place ? `Argument ${place} of ${what}` : `"${what}"`} must be ${wanted}.`);
  }
}

/** Throws for an unknown option, or one of the wrong kind. One that is undefined counts as left out. */
export function expectOptions<Options>(options: Options, kinds: NoInfer<OptionKinds<Options & {}>>): void {
  if (options === undefined) return;
  const known: AnyOptions = kinds;
  if (options instanceof Promise) throw new SpecrailError('misuse', 'This is a promise. Did you forget to await it?');
  if (!isRecord(options))
    throw new SpecrailError('misuse', `Give the options as an object, such as { ${Object.keys(known)[0]} }.`);
  for (const key of Object.keys(options)) {
    const value = options[key];
    if (!Object.hasOwn(known, key))
      throw new SpecrailError('misuse', `There is no option "${key}". ${suggest(key, Object.keys(known))}`);
    if (value !== undefined) expectKind(value, known[key] as Kind, key);
  }
}

export function expectArguments(name: string, given: readonly unknown[], signature: Signature): void {
  for (const [i, kind] of signature.entries()) {
    if (isRecord(kind)) expectOptions(given[i] as Record<string, unknown>, kind as AnyOptions);
    else expectKind(given[i], kind, name, i + 1);
  }
  if (isRecord(given[signature.length]) && Object.keys(given[signature.length] as object).length > 0)
    throw new SpecrailError('misuse', `${name} takes no options there.`);
}
