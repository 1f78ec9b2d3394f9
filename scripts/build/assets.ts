// Puts the assets into the build, as text and, for the built-in schemas, also as checked data.

import { readdirSync, readFileSync } from 'node:fs';
import type { Plugin, SourceDescription } from 'rolldown';
import { orRefuse } from '../../packages/core/src/base/result.ts';
import { readDefinition } from '../../packages/core/src/schema/rules/parse.ts';
import { parseSchema } from '../../packages/core/src/standalone.ts';

/** No stack trace points into text, and a source map would hold a second copy of it. */
export const unmapped = (code: string): SourceDescription => ({ code, map: { mappings: '' }, moduleType: 'js' });

export const assetText: Plugin = {
  name: 'asset-text',
  load: {
    filter: { id: /\?raw$/ },
    handler: (id) => unmapped(`export default ${JSON.stringify(readFileSync(id.slice(0, -'?raw'.length), 'utf8'))};`),
  },
};

/** A schema of which the checks have anything to say fails the build, since they are not run on it again. */
function definitions(): Record<string, string> {
  const folder = new URL('../../packages/schemas/assets/schemas/', import.meta.url);
  const schemas = readdirSync(folder)
    .sort()
    .map((name) => ({ name, yaml: readFileSync(new URL(`${name}/schema.yaml`, folder), 'utf8') }));
  return Object.fromEntries(
    schemas.map((schema) => {
      const [fault] = parseSchema(schema, { schemas }).diagnostics;
      if (fault) throw new Error(`The schema ${schema.name} has a fault: ${fault.message}`);
      return [schema.name, JSON.stringify(orRefuse(readDefinition(schema)).definition)];
    }),
  );
}

export const preparedSchemas: Plugin = {
  name: 'prepared-schemas',
  load: {
    filter: { id: /schemas[\\/]src[\\/]prepared\.ts$/ },
    handler: () => unmapped(`export const PREPARED = ${JSON.stringify(definitions())};`),
  },
};
