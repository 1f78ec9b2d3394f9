// Diagnostics and results, and the refusal that travels up to become one.

/** One finding about the project. `code` is stable; `fix` is an action that the reader can take. */
export interface Diagnostic {
  code: string;
  severity: 'error' | 'warning' | 'info';
  message: string;
  /** Project-relative, with forward slashes. */
  file?: string;
  /** Counted from 1. */
  line?: number;
  fix?: string;
}

/** What every call gives back. Bad input and refusals are results, not exceptions. */
export type Result<T> = { ok: true; value: T; diagnostics: Diagnostic[] } | { ok: false; diagnostics: Diagnostic[] };

export type Place = Pick<Diagnostic, 'file' | 'line' | 'fix'>;
type Report<Code> = (code: Code, message: string, place?: Place) => Diagnostic;

export const diagnosticOf = (
  severity: Diagnostic['severity'],
  code: string,
  message: string,
  place?: Place,
): Diagnostic => ({ code, severity, message, ...(place && defined(place)) });

/** Makes the three constructors for an area outside core, which accept only the codes in that area's `codes.ts`. */
export function reporter<Code extends string>(): Record<Diagnostic['severity'], Report<Code>> {
  const at =
    (severity: Diagnostic['severity']): Report<Code> =>
    (code, message, place) =>
      diagnosticOf(severity, code, message, place);
  return { error: at('error'), warning: at('warning'), info: at('info') };
}

/** Drops keys whose value is undefined, so that a value survives a JSON round trip unchanged. */
export function defined<T extends object>(value: T): T {
  const kept: Partial<T> = {};
  for (const key in value) if (value[key] !== undefined) kept[key] = value[key];
  return kept as T;
}

export const isError = (diagnostic: Diagnostic): boolean => diagnostic.severity === 'error';

export const errorsFirst = (all: readonly Diagnostic[]): Diagnostic[] => [
  ...all.filter(isError),
  ...all.filter((one) => !isError(one)),
];

export const fail = (diagnostics: Diagnostic[]): Result<never> => ({ ok: false, diagnostics });

/** A success, unless one of the diagnostics is an error. */
export function result<T>(value: T, diagnostics: Diagnostic[] = []): Result<T> {
  return diagnostics.some(isError) ? fail(diagnostics) : { ok: true, value, diagnostics };
}

/** Appends without spreading into arguments, which overflows the stack on long lists. */
export function pushAll<T>(target: T[], items: Iterable<T>): void {
  for (const item of items) target.push(item);
}

/** Carries a refusal up to the nearest `attempt`. It never leaves the library. */
class Refusal {
  constructor(readonly diagnostics: Diagnostic[]) {}
}

export function refuse(diagnostics: Diagnostic | Diagnostic[]): never {
  throw new Refusal(asList(diagnostics));
}

/** The value of a success, with its diagnostics added to `notes`. A failure becomes a refusal. */
export function orRefuse<T>(outcome: Result<T>, notes?: Diagnostic[]): T {
  if (!outcome.ok) refuse(outcome.diagnostics);
  if (notes) pushAll(notes, outcome.diagnostics);
  return outcome.value;
}

export async function attempt<T>(work: () => Promise<T>): Promise<Result<T>> {
  try {
    return { ok: true, value: await work(), diagnostics: [] };
  } catch (thrown) {
    if (thrown instanceof Refusal) return fail(thrown.diagnostics);
    throw thrown;
  }
}

/** The diagnostics of a refusal that was caught. Undefined for anything else that was thrown. */
export const refusalIn = (thrown: unknown): Diagnostic[] | undefined =>
  thrown instanceof Refusal ? thrown.diagnostics : undefined;

/** For work that gives its own result. A refusal inside it becomes a failed one. */
export async function catchRefusal<T>(work: () => Promise<T>): Promise<T | Result<never>> {
  const outcome = await attempt(work);
  return outcome.ok ? outcome.value : outcome;
}

/** Turns the accepted errors into warnings that say so. */
export function waive(diagnostics: Diagnostic[], accept: readonly string[]): Diagnostic[] {
  if (accept.length === 0) return diagnostics;
  return diagnostics.map(({ fix, ...rest }) =>
    isError(rest) && accept.includes(rest.code)
      ? { ...rest, severity: 'warning', message: `Accepted by the caller: ${rest.message}` }
      : defined({ ...rest, fix }),
  );
}

/** One line per diagnostic, and one more for its fix: `file:line: severity code: message`. */
export function formatDiagnostics(diagnostics: readonly Diagnostic[]): string {
  return diagnostics
    .map(({ file, line, severity, code, message, fix }) => {
      const place = file ? `${file}${line ? `:${line}` : ''}: ` : '';
      return `${place}${severity} ${code}: ${message}${fix ? `\n  Fix: ${fix}` : ''}`;
    })
    .join('\n');
}

/** Many changes can meet one fault of a spec or schema. It is reported once, at its gravest. */
export function distinct<T extends Diagnostic>(diagnostics: readonly T[]): T[] {
  const kept = new Map<string, T>();
  for (const diagnostic of diagnostics) {
    const key = `${diagnostic.file}\n${diagnostic.line}\n${diagnostic.code}\n${diagnostic.message}`;
    if (!kept.has(key) || isError(diagnostic)) kept.set(key, diagnostic);
  }
  return [...kept.values()];
}

/** For faults that are worth knowing and do not stop this call. */
export const asWarnings = (diagnostics: readonly Diagnostic[]): Diagnostic[] =>
  diagnostics.map((diagnostic) => (isError(diagnostic) ? { ...diagnostic, severity: 'warning' } : diagnostic));

/** A value that may be given alone, as a list or not at all. */
export const asList = <T>(value: T | readonly T[] | undefined): T[] =>
  value === undefined ? [] : Array.isArray(value) ? value : [value as T];

export const asErrors = (diagnostics: readonly Diagnostic[]): Diagnostic[] =>
  diagnostics.map((diagnostic) => ({ ...diagnostic, severity: 'error' }));

/** One item for each key: the last, at the place of the first. */
export const laterWins = <T>(items: T[], keyOf: (item: T) => string): T[] => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];
