// Proofs: check runs and approvals, each bound to the content that it was given for.

import type { Feature } from '../store/feature.ts';
import type { ProofMethods } from './methods.ts';

export const proofsFeature = {
  load: () => import('./methods.ts'),
  methods: {
    runChecks: ['text', { checks: 'texts', signal: 'object' }],
    approve: ['text', 'text', { by: 'text', via: ['host', 'user', 'agent'], also: 'texts' }],
  },
  loadGuards: async () => (await import('./rules/guards.ts')).proofGuards,
  guards: [
    'evidence',
    'checks-fresh',
    'checks-agreed',
    'gates-agreed',
    'writes-agreed',
    'approved',
    'report-fresh',
    'findings-mended',
  ],
  contributions: ['noteChange'],
  facts: [
    'checks',
    'checksDue',
    'approvals',
    'reports',
    'changedPaths',
    'alteredChecks',
    'alteredGates',
    'liftedChoices',
  ],
} satisfies Feature<ProofMethods>;

/** Few calls look at an archived change's proofs, so that code loads apart. */
export const archivedProofs = () => import('./archived.ts');
