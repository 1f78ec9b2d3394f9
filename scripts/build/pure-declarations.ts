// Marks every module-level value in the built files as pure, so that a consumer's bundler drops those it does not use.

import { type Plugin, RolldownMagicString } from 'rolldown';

const INERT = new Set(['ArrowFunctionExpression', 'FunctionExpression', 'ClassExpression', 'Identifier', 'Literal']);

/**
 * `sideEffects: false` makes this promise for a whole file, but a built file joins many modules. A bundler would keep
 * every shape and memo in it, since it cannot tell that `z.object(...)` only makes a value.
 */
export const pureDeclarations: Plugin = {
  name: 'pure-declarations',
  renderChunk(code) {
    const text = new RolldownMagicString(code);
    const { body } = this.parse(code);
    // By the same promise, an import of no names does nothing, and esbuild would warn of it.
    for (const node of body)
      if (node.type === 'ImportDeclaration' && node.specifiers.length === 0) text.remove(node.start, node.end);
    const values = body
      .map((node) => (node.type === 'ExportNamedDeclaration' ? node.declaration : node))
      .flatMap((node) => (node?.type === 'VariableDeclaration' ? node.declarations : []))
      .flatMap(({ init }) => (init && !INERT.has(init.type) ? init : []));
    // A mark on the outer call alone would not cover its arguments, a spread or a property read.
    for (const { start, end } of values) text.appendLeft(start, '/* @__PURE__ */ (() => (').appendRight(end, '))()');
    return text.hasChanged()
      ? { code: text.toString(), map: text.generateMap({ hires: 'boundary' }).toString() }
      : null;
  },
};
