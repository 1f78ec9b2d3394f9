// Workflows: phases, events, the guards on them, and the next step.

import type { Feature } from '../store/feature.ts';
import type { WorkflowMethods } from './methods.ts';
import { TRANSITION_OPTIONS } from './rules/assignments.ts';

export const workflowFeature = {
  load: () => import('./methods.ts'),
  methods: {
    next: ['text', { schema: 'text', by: ['host', 'agent'] }],
    set: ['text', 'object', { by: ['host', 'agent'] }],
    transition: ['text', 'text', TRANSITION_OPTIONS],
    rebindBranch: ['text'],
    diagnose: ['text'],
    scale: ['text'],
    repairState: ['text', { adopt: 'flag', keep: 'object' }],
  },
  loadGuards: async () => (await import('./rules/guards.ts')).workflowGuards,
  guards: ['touches', 'field', 'scale-within', 'reworks-below'],
  facts: ['counts', 'fieldErrors'],
} satisfies Feature<WorkflowMethods>;

/** Only the tool `archive` asks this, so it loads apart. */
export const dueChecks = () => import('./due-checks.ts');
