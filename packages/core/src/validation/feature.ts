// Validation: one call that checks the config, the schemas, the specs and the changes.

import type { Feature } from '../store/feature.ts';
import type { ValidationMethods } from './methods.ts';

export const validationFeature = {
  load: () => import('./methods.ts'),
  methods: { validate: [{ change: 'text', spec: 'text', schema: 'text', archived: 'flag', strict: 'flag' }] },
} satisfies Feature<ValidationMethods>;
