// The built-in prompts of the review loop.

import type { ReviewPrompts } from '@specrail/core';
import finalReview from '../assets/review/final-review.md?raw';
import fixer from '../assets/review/fixer.md?raw';
import implementer from '../assets/review/implementer.md?raw';
import planReview from '../assets/review/plan-review.md?raw';
import qualityVerdict from '../assets/review/quality-verdict.md?raw';
import reReview from '../assets/review/re-review.md?raw';
import reviewer from '../assets/review/reviewer.md?raw';
import specReview from '../assets/review/spec-review.md?raw';
import specVerdict from '../assets/review/spec-verdict.md?raw';
import taskReview from '../assets/review/task-review.md?raw';

/** The built-in instructions for implementers and reviewers. Spread it to replace one. */
export const reviewPrompts: ReviewPrompts = {
  implementer,
  fixer,
  reviewer,
  'spec-review': specReview,
  'plan-review': planReview,
  'task-review': taskReview,
  'spec-verdict': specVerdict,
  'quality-verdict': qualityVerdict,
  're-review': reReview,
  'final-review': finalReview,
};
