// The write policy: who may write what, and which change decides.

import type { Feature } from '../store/feature.ts';
import type { PolicyMethods } from './methods.ts';
import { policyGuards } from './rules/guards.ts';

export const policyFeature = {
  load: () => import('./methods.ts'),
  methods: { canWrite: ['text', { change: 'text', role: 'text' }], select: ['text?'], park: ['text'] },
  guards: policyGuards,
  contributions: ['noteChange'],
  facts: ['source', 'branch', 'worktree'],
} satisfies Feature<PolicyMethods>;
