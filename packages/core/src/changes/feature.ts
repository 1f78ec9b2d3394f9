// Changes: their folders, artifacts, tasks and stored state.

import type { Feature } from '../store/feature.ts';
import type { ChangeMethods } from './methods.ts';
import type { StatusMethods } from './status/methods.ts';

export const statusFeature = {
  load: () => import('./status/methods.ts'),
  methods: { listChanges: [{ archived: 'flag' }], status: ['text', { schema: 'text' }], overview: [] },
} satisfies Feature<StatusMethods>;

export const changesFeature = {
  load: () => import('./methods.ts'),
  methods: {
    init: [{ schema: 'text' }],
    createChange: ['text', { schema: 'text', request: 'text' }],
    instructions: ['text', 'text', { schema: 'text' }],
    tasks: ['text'],
    // As a number, 1.10 would be task 1.1.
    tick: ['text', 'text', { done: 'flag' }],
  },
  loadGuards: async () => (await import('./rules/guards.ts')).changeGuards,
  guards: ['artifacts-done', 'tasks-exist', 'tasks-done', 'file', 'file-rewritten', 'file-tasks-done'],
  facts: ['config', 'artifacts', 'tasks', 'deletedTasks', 'agreed', 'files', 'spentFiles'],
} satisfies Feature<ChangeMethods>;
