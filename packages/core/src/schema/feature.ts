// Schemas: workflows as data, and the catalog in which they are found.

import type { Feature } from '../store/feature.ts';
import type { SchemaMethods } from './methods.ts';

export const schemaFeature = {
  load: () => import('./methods.ts'),
  methods: { listSchemas: [], showSchema: ['text'], exportSchema: ['text'] },
} satisfies Feature<SchemaMethods>;
