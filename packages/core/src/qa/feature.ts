// QA: outside services test the work, and their issues are followed through rounds of fixing.

import type { Feature } from '../store/feature.ts';
import type { QaMethods } from './methods.ts';

export const qaFeature = {
  load: () => import('./methods.ts'),
  methods: {
    runQa: ['text', { signal: 'object' }],
    qaStatus: ['text'],
    markQaFixed: ['text', 'text'],
    decideQa: ['text', 'text', { decision: 'any', by: 'any', reason: 'any' }],
  },
  loadGuards: async () => (await import('./rules/guards.ts')).qaGuards,
  guards: ['qa-clean'],
  facts: ['qaServices', 'lastQaRun'],
  contributions: ['resumeLines'],
} satisfies Feature<QaMethods>;
