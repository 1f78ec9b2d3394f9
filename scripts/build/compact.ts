// Minifies the built files, which a fresh process then compiles faster, and keeps what a stack trace needs.

import { type Plugin, RolldownMagicString } from 'rolldown';
import { type ESTree, minifySync, Visitor } from 'rolldown/utils';

const minified: Plugin = {
  name: 'minified',
  renderChunk(code, { fileName }) {
    const { errors, ...output } = minifySync(fileName, code, {
      module: true,
      sourcemap: true,
      mangle: { keepNames: true },
      compress: { keepNames: { function: true, class: true }, joinVars: false, sequences: false },
      // V8 reads ASCII source faster.
      codegen: { asciiOnly: true },
    });
    return errors[0] ? this.error(errors[0].message) : output;
  },
};

/** Node prints the whole line of an uncaught error. */
const statementLines: Plugin = {
  name: 'statement-lines',
  renderChunk(code) {
    const text = new RolldownMagicString(code);
    const breakLines = ({ body }: { body: ESTree.Span[] }): void => {
      for (const { start } of body) if (start > 0) text.appendLeft(start, '\n');
    };
    new Visitor({ Program: breakLines, BlockStatement: breakLines, ClassBody: breakLines }).visit(this.parse(code));
    return { code: text.toString(), map: text.generateMap({ hires: 'boundary' }).toString() };
  },
};

export const compact: Plugin[] = [minified, statementLines];
