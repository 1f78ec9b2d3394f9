// The diagnostic codes of all of core's features.

import { baseCodes } from './base/codes.ts';
import { changesCodes } from './changes/codes.ts';
import { configCodes } from './config/codes.ts';
import { contextCodes } from './context/codes.ts';
import { conventionsCodes } from './conventions/codes.ts';
import { coverageCodes } from './coverage/codes.ts';
import { gateCodes } from './gate/codes.ts';
import { markdownCodes } from './markdown/codes.ts';
import { policyCodes } from './policy/codes.ts';
import { proofsCodes } from './proofs/codes.ts';
import { qaCodes } from './qa/codes.ts';
import { requirementsCodes } from './requirements/codes.ts';
import { reviewCodes } from './review/codes.ts';
import { schemaCodes } from './schema/codes.ts';
import { storeCodes } from './store/codes.ts';
import { traceCodes } from './trace/codes.ts';
import { validationCodes } from './validation/codes.ts';
import { workflowCodes } from './workflow/codes.ts';

/** Each code with its meaning, under the manual's titles. */
export const CORE_CODES = {
  Input: baseCodes,
  'Markdown and tasks': markdownCodes,
  'Reading and writing': storeCodes,
  Configuration: configCodes,
  Schemas: schemaCodes,
  Changes: changesCodes,
  'Write policy': policyCodes,
  'Checks and approvals': proofsCodes,
  Workflows: workflowCodes,
  'Specs and merging': requirementsCodes,
  Coverage: coverageCodes,
  Validation: validationCodes,
  Conventions: conventionsCodes,
  Trace: traceCodes,
  Context: contextCodes,
  Review: reviewCodes,
  QA: qaCodes,
  Gate: gateCodes,
};

/** The codes in tables such as `CORE_CODES`. */
export type CodeIn<Tables> = { [Title in keyof Tables]: keyof Tables[Title] }[keyof Tables];

export type CoreCode = CodeIn<typeof CORE_CODES>;
