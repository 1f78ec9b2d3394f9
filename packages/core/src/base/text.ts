// Encodings, line ends, edits, and lists for messages.

const encoder = new TextEncoder();
// The byte-order mark stays in the text, so that writing the text back keeps it.
const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export const encode = (text: string): Uint8Array => encoder.encode(text);

/** Gives null for bytes that are not UTF-8. */
export function decode(bytes: Uint8Array): string | null {
  try {
    return decoder.decode(bytes);
  } catch {
    return null;
  }
}

export const stripBom = (text: string): string => (text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);

export const toLf = (text: string): string => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text);

/** The same text however it was saved: no byte-order mark, and LF line ends. */
export const plainText = (text: string): string => toLf(stripBom(text));

export const splitLines = (text: string): string[] => toLf(text).split('\n');

/** The line end in use at an offset: the next one, else the file's first. */
export function lineEndAt(text: string, offset = 0): string {
  const pattern = /\r\n?|\n/g;
  pattern.lastIndex = offset;
  return (pattern.exec(text) ?? pattern.exec(text))?.[0] ?? '\n';
}

export const withLineEnd = (text: string, lineEnd: string): string =>
  lineEnd === '\n' ? toLf(text) : toLf(text).replaceAll('\n', lineEnd);

/** The text with more lines at its end, in its own line ends. */
export function withLines(text: string, lines: readonly string[]): string {
  const end = lineEndAt(text);
  return `${text}${text === '' || text.endsWith(end) || text.endsWith('\n') ? '' : end}${lines.join(end)}${end}`;
}

/** The form in which typed names are compared: NFC, with each run of white space as one space. */
export function canonical(text: string): string {
  const trimmed = text.trim();
  return /[^ -~]| {2}/.test(trimmed) ? trimmed.normalize('NFC').replace(/\s+/g, ' ') : trimmed;
}

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export const quoteAll = (names: Iterable<string>): string => Array.from(names, (name) => `"${name}"`).join(', ');

export const clip = (text: string, length = 120): string => (text.length > length ? `${text.slice(0, length)}…` : text);

/** Replaces the span from `start` up to `end`. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** The edits must be in order and must not overlap. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let edited = '';
  let position = 0;
  for (const edit of edits) {
    edited += text.slice(position, edit.start) + edit.text;
    position = edit.end;
  }
  return edited + text.slice(position);
}

/** The first few of a long list, and then how many are left out. */
export function firstFew<T>(items: readonly T[], most: number, show: (item: T) => string = String): string[] {
  return [
    ...items.slice(0, most).map((item) => show(item)),
    ...(items.length > most ? [`and ${items.length - most} more`] : []),
  ];
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** The first few of a long list, in a sentence. */
export const someOf = (items: readonly string[], most = 10, separator = ', '): string =>
  items.slice(0, most).join(separator) + (items.length > most ? ` and ${items.length - most} more` : '');

export const oneLine = (text: string, length = 300): string => clip(canonical(text), length);

/** Lower-case letters and digits in groups joined by hyphens: the form of change ids and skill names. */
export const isSlug = (text: string, mostCharacters: number): boolean =>
  text.length <= mostCharacters && /^[a-z0-9]+(?:-[a-z0-9]+)*$/.test(text);

export const bullets = (lines: readonly string[] = []): string => lines.map((line) => `- ${line}`).join('\n');

export const quoteSome = (names: readonly string[], most?: number): string =>
  someOf(
    names.map((name) => `"${name}"`),
    most,
  );
