// Conventions: living notes on how the project is written.

import type { OptionKinds } from '../base/arguments.ts';
import type { Feature } from '../store/feature.ts';
import type { ConventionMethods } from './methods.ts';
import type { StatedConvention } from './rules/entries.ts';

const STATED: OptionKinds<StatedConvention> = {
  text: 'text',
  topic: 'text',
  package: 'text',
  replaces: 'text',
  migrating: 'flag',
};

export const conventionsFeature = {
  load: () => import('./methods.ts'),
  methods: {
    conventions: [{ maxBytes: 'number' }],
    initConventions: ['any', { package: 'text' }],
    discoverConventions: [{ only: 'texts' }],
    planConvention: [STATED],
    addConvention: [STATED],
  },
  contributions: ['reading'],
} satisfies Feature<ConventionMethods>;
