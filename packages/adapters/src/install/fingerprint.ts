// Tells our own text, also after a formatter, from text that someone edited.

import { type Environment, meaningOf, parseJson, plainText } from '@specrail/core/internal';
import { sortedJson } from './editor.ts';

export type Hash = (text: string) => string;

/** A checkout that changes the line ends leaves this hash as it was. */
export const textHash =
  (env: Environment): Hash =>
  (text) =>
    env.sha256(plainText(text));

/** Prettier also formats fenced Markdown, and puts brackets round a returned value that it wraps. */
const unwrapped = (text: string): string =>
  text
    .replace(/^(`{3,})(?:md|markdown)\n([\s\S]*?)^\1$/gm, '\n$2')
    .replace(/^([ \t]*)return \(\n([\s\S]*?)\n\1\)/gm, 'return $2');

/** What a file says, apart from what a formatter chooses. In a language that is not known here, all of it counts. */
function gistOf(path: string, given: string): string {
  const text = plainText(given);
  // `meaningOf` drops comments, but an agent reads them, so they count here.
  if (/\.mdc?$/.test(path))
    return JSON.stringify([meaningOf('a.md', unwrapped(text), []), text.match(/<!--[\s\S]*?-->/g)]);
  if (/\.[cm]?js$/.test(path)) return gistOf('a.md', `\`\`\`js\n${text}\n\`\`\`\n`);
  const data = path.endsWith('.json') ? parseJson(text) : undefined;
  return data === undefined ? text : sortedJson(data);
}

const gistHash = (path: string, text: string, hash: Hash): string => hash(gistOf(path, text)).slice(0, 16);

/** The hash of the text, and after a space that of its gist. A record from release 0.1 has only the first. */
export const fingerprint = (path: string, text: string, hash: Hash): string =>
  `${hash(text)} ${gistHash(path, text, hash)}`;

/** `current` text needs no write, and `ours` may be replaced or removed. */
export function ownershipOf(
  path: string,
  found: string,
  wanted: string | undefined,
  written: string | undefined,
  hash: Hash,
): 'current' | 'ours' | 'edited' {
  const [exact, gist] = written?.split(' ') ?? [];
  const [foundHash, wantedHash] = [hash(found), wanted === undefined ? undefined : hash(wanted)];
  if (foundHash === wantedHash) return 'current';
  if (foundHash === exact) return 'ours';
  const foundGist = gistHash(path, found, hash);
  // To write the same text again would only undo the formatter's work.
  if (wanted !== undefined && foundGist === gistHash(path, wanted, hash))
    return exact === undefined || exact === wantedHash ? 'current' : 'ours';
  return foundGist === gist ? 'ours' : 'edited';
}
