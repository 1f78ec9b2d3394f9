// Requirements: specs, deltas, their merge and the archive.

import type { OptionKinds } from '../base/arguments.ts';
import type { Feature } from '../store/feature.ts';
import type { RequirementMethods } from './methods.ts';
import type { ArchiveOptions } from './spec-updates.ts';

const MERGE_OPTIONS: OptionKinds<ArchiveOptions> = { accept: 'texts', keepUnmentioned: 'flag', by: ['host', 'agent'] };

export const requirementsFeature = {
  load: () => import('./methods.ts'),
  methods: {
    showChange: ['text'],
    listSpecs: [],
    showSpec: ['text'],
    diff: ['text', MERGE_OPTIONS],
    planArchive: ['text', MERGE_OPTIONS],
    apply: ['any'],
    archive: ['text', MERGE_OPTIONS],
    abandon: ['text', { reason: 'text', resolve: 'objects', preview: 'flag' }],
    search: ['text', { limit: 'number' }],
    unarchive: ['text', { resolve: 'objects', preview: 'flag' }],
    sync: ['text', MERGE_OPTIONS],
    rebase: ['text', { resolve: 'objects', keepUnmentioned: 'flag', preview: 'flag' }],
    recordBase: ['text', { preview: 'flag' }],
    modify: ['text', { capability: 'text', requirement: 'text' }],
    requirementHistory: ['text', 'text'],
    repair: ['text?'],
  },
  loadGuards: async () => (await import('./rules/guards.ts')).requirementGuards,
  guards: ['capabilities-specified', 'deltas-merge'],
  contributions: ['noteChange', 'specEdits'],
  facts: ['deltaErrors', 'unspecified'],
} satisfies Feature<RequirementMethods>;
