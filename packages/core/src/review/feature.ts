// The task loop: each task of a plan is implemented and reviewed by agents that start afresh.

import type { OptionKinds } from '../base/arguments.ts';
import type { Feature } from '../store/feature.ts';
import type { ReviewMethods } from './methods.ts';
import type { PlanOptions } from './rules/task-plan.ts';
import type { ReviewOptions } from './start.ts';

const PLAN_OPTIONS: OptionKinds<PlanOptions> = { taskWords: 'texts' };

// The settings are checked as data, since an agent's tool call supplies them.
const REVIEW_OPTIONS: OptionKinds<ReviewOptions> = {
  ...PLAN_OPTIONS,
  models: 'any',
  implementerModel: 'any',
  reviewerModel: 'any',
  reviewers: 'any',
  context: 'any',
  base: 'text',
  change: 'text',
};

export const reviewFeature = {
  load: () => import('./methods.ts'),
  methods: {
    lintPlan: ['text', PLAN_OPTIONS],
    taskBrief: ['text', 'any', PLAN_OPTIONS],
    reviewPackage: ['text', 'text?'],
    changePackage: ['text'],
    startReview: ['text', REVIEW_OPTIONS],
    nextReviewStep: ['text'],
    recordReply: ['text', 'any', 'any'],
    recordDecision: ['text', 'any', { choice: 'any', reason: 'any', model: 'any' }],
    reviewStatus: ['text'],
    runPlan: [
      'text',
      {
        ...REVIEW_OPTIONS,
        agent: 'function',
        decide: 'function',
        onProgress: 'function',
        signal: 'object',
        timeoutMs: 'number',
      },
    ],
  },
  loadGuards: async () => (await import('./rules/guards.ts')).reviewGuards,
  guards: ['review-complete'],
  facts: ['taskLoops'],
  contributions: ['resumeLines', 'unfinished', 'findRun'],
} satisfies Feature<ReviewMethods>;

/** The tools need this code only for a change that has a loop. */
export const taskLoops = () => import('./waiting.ts');
