// The features that read other tools' folders.

import { basename, type Feature } from '@specrail/core/internal';
import type { SuperharnessMethods } from './superharness.ts';

export const superharnessFeature = {
  load: () => import('./superharness.ts'),
  methods: { superharnessTasks: [] },
  contributions: ['conventionsFolder', 'qaSettings', 'unfinished', 'findRun'],
} satisfies Feature<SuperharnessMethods>;

/** Its ledgers have the same lines as ours, so all that is needed is where they lie. */
export const superpowersFeature: Feature = {
  load: async () => ({
    contributions: {
      stateFolder: '.superpowers',
      ledgerOf(plan) {
        const folder = `.superpowers/sdd/${basename(plan).replace(/\.md$/, '')}`;
        return { file: `${folder}/progress.md`, reportsFolder: folder };
      },
    },
  }),
  contributions: ['stateFolder', 'ledgerOf'],
};
