// Coverage: scenarios are bound to the tests that the checks report.

import type { Feature } from '../store/feature.ts';
import type { CoverageMethods } from './methods.ts';

const SCENARIO = { capability: 'text', requirement: 'text', scenario: 'text', reason: 'text' } as const;

export const coverageFeature = {
  load: () => import('./methods.ts'),
  methods: {
    coverage: [{ change: 'text', readReports: 'flag' }],
    linkTest: ['text', { ...SCENARIO, test: 'text', unlink: 'flag' }],
    exemptScenario: ['text', { ...SCENARIO, by: 'text' }],
  },
  loadGuards: async () => (await import('./rules/guards.ts')).coverageGuards,
  guards: ['scenarios-tested', 'test-first'],
  facts: ['coverage', 'testNotes'],
  contributions: ['watchChecks', 'archiving', 'briefing'],
} satisfies Feature<CoverageMethods>;

/** For the tools, which need it only to put a question about a scenario. */
export const coverageCode = () => import('./code.ts');
