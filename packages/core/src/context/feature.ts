// Context for agents as they start, stop and come back: handoff packs, role manifests, the stop check and resume.

import type { Feature } from '../store/feature.ts';
import type { ContextMethods } from './methods.ts';
import { CHECKING_ROLE, SHARED_ROLE } from './rules/standing-roles.ts';

export const contextFeature = {
  load: () => import('./methods.ts'),
  methods: {
    resume: ['text?'],
    roleContext: ['text', { change: 'text', maxBytes: 'number' }],
    manifest: ['text', 'text'],
    addToManifest: ['text', 'text', 'objects'],
    stopCheck: [{ role: 'text', output: 'text', outputUnknown: 'flag', agent: 'text', change: 'text' }],
    handoff: ['text', { mode: ['off', 'beta'], task: 'text', preview: 'flag' }],
  },
  loadGuards: async () => (await import('./rules/guards.ts')).contextGuards,
  guards: ['handoff-fresh'],
  contributions: ['reading'],
  facts: ['isHandoffFresh'],
  roles: [CHECKING_ROLE, SHARED_ROLE] as const,
} satisfies Feature<ContextMethods>;
