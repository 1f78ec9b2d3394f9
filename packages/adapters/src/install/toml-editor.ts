// Edits TOML settings in place, and keeps every other byte.

import { parse, patch } from '@decimalturn/toml-patch';
import { lineEndAt, linesOf, messageOf, toLf, withLineEnd } from '@specrail/core/internal';
import { type Editor, type Keys, refuseSettings, withValue } from './editor.ts';

function orSkip<T>(call: () => T): T {
  try {
    return call();
  } catch (thrown) {
    // The rest of the library's message quotes the file, which may hold secrets.
    const line = /\((\d+), \d+\)/.exec(messageOf(thrown))?.[1];
    return refuseSettings('This is not valid TOML.', line ? Number(line) : undefined);
  }
}

/** The library tidies white space and line ends all through a file, so only the lines that it really changed are taken. */
function edit(text: string, keys: Keys, value?: unknown): string {
  const old = linesOf(text);
  const made = linesOf(orSkip(() => patch(toLf(text), withValue(parse(toLf(text)), keys, value))));
  const lineEnd = lineEndAt(text);
  const most = Math.min(old.length, made.length);
  const isKept = (index: number): boolean => old.at(index)?.trimEnd() === made.at(index)?.trimEnd();
  let [head, tail] = [0, 0];
  while (head < most && isKept(head)) head++;
  while (head + tail < most && isKept(-tail - 1)) tail++;
  const lines = made.map((line, index) => {
    const kept = index < head ? old[index] : index >= made.length - tail ? old.at(index - made.length) : undefined;
    if (kept === undefined) return withLineEnd(line, lineEnd);
    // The last line may have gained or lost its end.
    if (!line.endsWith('\n')) return kept.replace(/\r?\n$/, '');
    return kept.endsWith('\n') ? kept : kept + lineEnd;
  });
  return lines.join('');
}

export const tomlEditor: Editor = { blank: '\n', parse: (text) => orSkip(() => parse(text)), add: edit, remove: edit };
