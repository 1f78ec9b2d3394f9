// Marks every module-level value in the built files as pure, so that a consumer's bundler drops those it does not use.

import { type Plugin, RolldownMagicString } from 'rolldown';
import type { ESTree } from 'rolldown/utils';

const INERT = new Set(['ArrowFunctionExpression', 'FunctionExpression', 'ClassExpression', 'Identifier', 'Literal']);

/** The parts of a value that is pure if they are. Undefined for any other, such as one with a spread or a property read. */
function partsOf(node: ESTree.Node): ESTree.Node[] | undefined {
  if (INERT.has(node.type) || (node.type === 'TemplateLiteral' && node.expressions.length === 0)) return [];
  if (node.type === 'UnaryExpression' && node.argument.type === 'Literal') return [];
  const parts = listedIn(node);
  return parts?.some(({ type }) => type === 'SpreadElement') ? undefined : parts;
}

const isCall = (node: ESTree.Node): node is ESTree.CallExpression | ESTree.NewExpression =>
  node.type === 'CallExpression' || node.type === 'NewExpression';

function listedIn(node: ESTree.Node): ESTree.Node[] | undefined {
  if (node.type === 'ArrayExpression') return node.elements.filter((element) => element !== null);
  if (isCall(node) && INERT.has(node.callee.type)) return node.arguments;
  if (node.type !== 'ObjectExpression' || node.properties.some((one) => 'computed' in one && one.computed))
    return undefined;
  return node.properties.map((one) => (one.type === 'Property' ? one.value : one));
}

function markPure(text: RolldownMagicString, node: ESTree.Node): void {
  const parts = partsOf(node);
  // A function around a value covers all of it, but is one more for a fresh process to compile.
  if (!parts) text.appendLeft(node.start, '/*@__PURE__*/(()=>(').appendRight(node.end, '))()');
  else if (isCall(node)) text.appendLeft(node.start, '/*@__PURE__*/');
  for (const part of parts ?? []) markPure(text, part);
}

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
      .flatMap(({ init }) => init ?? []);
    for (const value of values) markPure(text, value);
    return text.hasChanged()
      ? { code: text.toString(), map: text.generateMap({ hires: 'boundary' }).toString() }
      : null;
  },
};
