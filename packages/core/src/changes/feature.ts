// Changes: their folders, artifacts, tasks and stored state.

import type { Feature } from '../store/feature.ts';
import type { ChangeMethods } from './methods.ts';
import { changeGuards } from './rules/guards.ts';

export const changesFeature = {
  load: () => import('./methods.ts'),
  methods: {
    init: [{ schema: 'text' }],
    createChange: ['text', { schema: 'text', request: 'text' }],
    listChanges: [{ archived: 'flag' }],
    status: ['text', { schema: 'text' }],
    overview: [],
    instructions: ['text', 'text', { schema: 'text' }],
    tasks: ['text'],
    // As a number, 1.10 would be task 1.1.
    tick: ['text', 'text', { done: 'flag' }],
  },
  guards: changeGuards,
  facts: ['config', 'artifacts', 'tasks', 'deletedTasks', 'agreed', 'files', 'spentFiles'],
} satisfies Feature<ChangeMethods>;
