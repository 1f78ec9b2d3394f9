// The one error class, and the ways to throw it.

import { type Diagnostic, formatDiagnostics, type Result } from './result.ts';

const MARK = Symbol.for('specrail.error');

/** The one error class: `io` when a port failed, `misuse` for a wrong call, `refused` from `unwrap`. */
export class SpecrailError extends Error {
  override readonly name = 'SpecrailError';
  readonly diagnostics: Diagnostic[];

  constructor(
    readonly kind: 'io' | 'misuse' | 'refused',
    message: string,
    options: { cause?: unknown; diagnostics?: Diagnostic[] } = {},
  ) {
    super(message, options);
    this.diagnostics = options.diagnostics ?? [];
    Object.defineProperty(this, MARK, { value: true });
  }

  /** Like `instanceof`, and also true for an error from another installed copy of the library. */
  static isInstance(value: unknown): value is SpecrailError {
    return typeof value === 'object' && value !== null && MARK in value;
  }
}

export const messageOf = (thrown: unknown): string => (thrown instanceof Error ? thrown.message : String(thrown));

/** A promise in place of a value is nearly always a forgotten `await`. */
export const wrongValue = (wanted: string, given: unknown): SpecrailError =>
  new SpecrailError('misuse', given instanceof Promise ? `${wanted} This is a promise, so await it first.` : wanted);

/** The value of a result. Throws a `SpecrailError` that lists the diagnostics when it failed. */
export function unwrap<T>(outcome: Result<T>): T {
  if (outcome?.ok) return outcome.value;
  if (!Array.isArray(outcome?.diagnostics)) throw wrongValue('unwrap takes the result of a call.', outcome);
  throw new SpecrailError('refused', formatDiagnostics(outcome.diagnostics), { diagnostics: outcome.diagnostics });
}

export function expectString(value: unknown, what: string): asserts value is string {
  if (typeof value !== 'string') throw new SpecrailError('misuse', `${what} must be a string.`);
}

export function expectList(value: unknown, what: string): asserts value is unknown[] {
  if (!Array.isArray(value)) throw new SpecrailError('misuse', `${what} must be a list.`);
}

/** Throws whatever a port or a caller's function threw as the library's one error class. */
export function rethrow(thrown: unknown): never {
  if (SpecrailError.isInstance(thrown)) throw thrown;
  throw new SpecrailError('io', messageOf(thrown), { cause: thrown });
}

/** Calls a port or a caller's function, which may throw at once or reject later. */
export const callPort = <T>(call: () => T | Promise<T>): Promise<T> => (async () => call())().catch(rethrow);
