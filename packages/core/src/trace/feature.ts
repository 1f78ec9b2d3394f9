// Traces: what happened in a run, summed up, compared and drawn.

import type { Feature } from '../store/feature.ts';
import type { TraceMethods } from './methods.ts';

export const traceFeature = {
  load: () => import('./methods.ts'),
  methods: {
    trace: ['text', { events: 'texts' }],
    traceSummary: ['text'],
    traceDiff: ['text', 'text'],
    mindMap: [{ change: 'text', plan: 'text', trace: 'text' }],
  },
} satisfies Feature<TraceMethods>;
