// Escapes the characters that a minifier can leave as they are: those in patterns and in `String.raw`.
// One such character makes Node decode a whole file slowly, into a string of twice the size.

import { type Plugin, RolldownMagicString } from 'rolldown';
import { type ESTree, Visitor } from 'rolldown/utils';

export const WIDE = /[^\0-\x7f]/;

const escaped = (text: string): string =>
  text.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

export const asciiPatterns: Plugin = {
  name: 'ascii-patterns',
  transform: {
    filter: { id: /\.[cm]?[jt]s$/, code: WIDE },
    handler(code, id) {
      const text = new RolldownMagicString(code);
      // A character after a backslash stays, since an escape there would mean something else.
      const rewrite = ({ start, end }: ESTree.Span, spell: (wide: string) => string): void => {
        for (const { 0: wide, index } of code.slice(start, end).matchAll(/(?<!\\)[^\0-\x7f]+/g))
          text.update(start + index, start + index + wide.length, spell(wide));
      };
      new Visitor({
        Literal: (node) => 'regex' in node && rewrite(node, escaped),
        TaggedTemplateExpression({ tag, quasi }) {
          if (code.slice(tag.start, tag.end) !== 'String.raw') return;
          for (const part of quasi.quasis) rewrite(part, (wide) => `\${'${escaped(wide)}'}`);
        },
      }).visit(this.parse(code, { lang: id.endsWith('ts') ? 'ts' : 'js' }));
      return text.hasChanged()
        ? { code: text.toString(), map: text.generateMap({ hires: 'boundary' }).toString() }
        : null;
    },
  },
};
