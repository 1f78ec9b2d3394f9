// The write policy: who may write what, and which change decides.

import type { Feature } from '../store/feature.ts';
import type { PolicyMethods } from './methods.ts';

export const policyFeature = {
  load: () => import('./methods.ts'),
  methods: { canWrite: ['text', { change: 'text', role: 'text' }], select: ['text?'], park: ['text'] },
  loadGuards: async () => (await import('./rules/guards.ts')).policyGuards,
  guards: ['source-unchanged', 'isolated'],
  contributions: ['noteChange'],
  facts: ['source', 'branch', 'worktree'],
} satisfies Feature<PolicyMethods>;
