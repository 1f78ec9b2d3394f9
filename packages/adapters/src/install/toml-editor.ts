import { parse, patch } from '@decimalturn/toml-patch';
import { messageOf } from '@specrail/core/internal';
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

const edit = (text: string, keys: Keys, value?: unknown): string =>
  orSkip(() => patch(text, withValue(parse(text), keys, value)));

export const tomlEditor: Editor = { parse: (text) => orSkip(() => parse(text)), add: edit, remove: edit };
