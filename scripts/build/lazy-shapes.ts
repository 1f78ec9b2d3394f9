// Makes the MCP SDK build each of its zod schemas on first use. It defines some 500, and a session needs a few dozen.

import { fileURLToPath } from 'node:url';
import { type Plugin, RolldownMagicString } from 'rolldown';
import { type ESTree, Visitor } from 'rolldown/utils';

const HELPER = fileURLToPath(new URL('../../packages/adapters/src/runtime/on-first-use.ts', import.meta.url));

const isSchemaName = (name: string): boolean => /^[A-Z]\w*Schema(?:\$\d+)?$/.test(name);

/** Whether this is a chain of calls that starts at zod or at another schema, and so only makes a value. */
function isBuilt(node: ESTree.Node): boolean {
  if (node.type === 'CallExpression') return isBuilt(node.callee);
  if (node.type === 'MemberExpression') return isBuilt(node.object);
  return node.type === 'Identifier' && (node.name === 'z' || isSchemaName(node.name));
}

export const lazyShapes: Plugin = {
  name: 'lazy-shapes',
  transform: {
    filter: { id: /node_modules[\\/]@modelcontextprotocol[\\/]/, code: 'zod/v4' },
    handler(code) {
      const text = new RolldownMagicString(code);
      new Visitor({
        VariableDeclarator({ id, init }) {
          if (id.type === 'Identifier' && isSchemaName(id.name) && init?.type === 'CallExpression' && isBuilt(init))
            text.appendLeft(init.start, '/* @__PURE__ */ onFirstUse(() => ').appendRight(init.end, ')');
        },
      }).visit(this.parse(code));
      return `import { onFirstUse } from ${JSON.stringify(HELPER)};\n${text}`;
    },
  },
};
