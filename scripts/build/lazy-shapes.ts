// Makes zod schemas build on first use. The MCP SDK defines some 500 and core about 100, and a call needs a few.

import { fileURLToPath } from 'node:url';
import { type Plugin, RolldownMagicString } from 'rolldown';
import type { ESTree } from 'rolldown/utils';

const HELPER = fileURLToPath(new URL('../../packages/adapters/src/runtime/on-first-use.ts', import.meta.url));

const isSchemaName = (name: string): boolean => /^[A-Z]\w*Schema(?:\$\d+)?$/.test(name);

/** Whether this is a chain of calls that starts at zod or at another schema, and so only makes a value. */
function isBuilt(node: ESTree.Node): boolean {
  if (node.type === 'CallExpression') return isBuilt(node.callee);
  if (node.type === 'MemberExpression') return isBuilt(node.object);
  return node.type === 'Identifier' && (node.name === 'z' || isSchemaName(node.name));
}

const SDK = /node_modules[\\/]@modelcontextprotocol[\\/]/;
const CORE = /packages[\\/]core[\\/]src[\\/]/;

export const lazyShapes: Plugin = {
  name: 'lazy-shapes',
  transform: {
    filter: { id: [SDK, CORE], code: /zod\/(?:v4|mini)/ },
    handler(code, id) {
      const text = new RolldownMagicString(code);
      const values = this.parse(code, { lang: id.endsWith('.ts') ? 'ts' : 'js' })
        .body.map((node) => (node.type === 'ExportNamedDeclaration' ? node.declaration : node))
        .flatMap((node) => (node?.type === 'VariableDeclaration' ? node.declarations : []))
        .filter(({ id: name }) => CORE.test(id) || (name.type === 'Identifier' && isSchemaName(name.name)));
      for (const { init } of values)
        if (init?.type === 'CallExpression' && isBuilt(init))
          text.appendLeft(init.start, '/* @__PURE__ */ onFirstUse(() => ').appendRight(init.end, ')');
      text.append(`\nimport { onFirstUse } from ${JSON.stringify(HELPER)};\n`);
      return { code: text.toString(), map: text.generateMap({ hires: 'boundary' }).toString() };
    },
  },
};
