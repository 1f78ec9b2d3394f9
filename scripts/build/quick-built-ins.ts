// Gives the same object as a default import of one of Node's modules, which would also load all its lazy exports.

import type { Plugin } from 'rolldown';

const PREFIX = '\0built-in:';

export const isBuiltIn = (id: string): boolean => id.startsWith(PREFIX);

export const quickBuiltIns: Plugin = {
  name: 'quick-built-ins',
  resolveId: {
    filter: { id: /^node:/ },
    // Other packages take names from these modules.
    handler: (id, importer) => (importer?.includes('node_modules') ? { id, external: true } : PREFIX + id),
  },
  load: {
    filter: { id: new RegExp(`^${PREFIX}`) },
    handler: (id) => `export default /* @__PURE__ */ process.getBuiltinModule('${id.slice(PREFIX.length)}');`,
  },
};
