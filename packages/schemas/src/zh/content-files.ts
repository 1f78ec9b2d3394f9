// Imports the Chinese skills, guides, commands, subagents and rule. `npm run generate` writes this file.
// biome-ignore-all assist/source/organizeImports: It is generated.

import guidesDesigningBoundariesMd from '../../assets/zh/guides/designing-boundaries.md?raw';
import guidesFindingACauseMd from '../../assets/zh/guides/finding-a-cause.md?raw';
import guidesFlakyTestsMd from '../../assets/zh/guides/flaky-tests.md?raw';
import guidesGoodTestsMd from '../../assets/zh/guides/good-tests.md?raw';
import guidesSelfReviewMd from '../../assets/zh/guides/self-review.md?raw';
import guidesWritingRequirementsMd from '../../assets/zh/guides/writing-requirements.md?raw';
import rolesCheckMd from '../../assets/zh/roles/check.md?raw';
import rolesDebugMd from '../../assets/zh/roles/debug.md?raw';
import rolesImplementMd from '../../assets/zh/roles/implement.md?raw';
import rolesQualityReviewerMd from '../../assets/zh/roles/quality-reviewer.md?raw';
import rolesResearchMd from '../../assets/zh/roles/research.md?raw';
import rolesSpecReviewerMd from '../../assets/zh/roles/spec-reviewer.md?raw';
import skillsBrainstormingMd from '../../assets/zh/skills/brainstorming.md?raw';
import skillsDispatchingParallelAgentsMd from '../../assets/zh/skills/dispatching-parallel-agents.md?raw';
import skillsDrawingMindMapsMd from '../../assets/zh/skills/drawing-mind-maps.md?raw';
import skillsEngineeringGuidesMd from '../../assets/zh/skills/engineering-guides.md?raw';
import skillsReceivingCodeReviewMd from '../../assets/zh/skills/receiving-code-review.md?raw';
import skillsSystematicDebuggingMd from '../../assets/zh/skills/systematic-debugging.md?raw';
import skillsTestDrivenDevelopmentMd from '../../assets/zh/skills/test-driven-development.md?raw';
import skillsVerificationBeforeCompletionMd from '../../assets/zh/skills/verification-before-completion.md?raw';
import skillsWritingPlansMd from '../../assets/zh/skills/writing-plans.md?raw';
import skillsWritingSkillsMd from '../../assets/zh/skills/writing-skills.md?raw';

/** By the path of the English asset. */
// biome-ignore format: It is generated.
export const FILES: Readonly<Record<string, string>> = {
  'guides/designing-boundaries.md': guidesDesigningBoundariesMd,
  'guides/finding-a-cause.md': guidesFindingACauseMd,
  'guides/flaky-tests.md': guidesFlakyTestsMd,
  'guides/good-tests.md': guidesGoodTestsMd,
  'guides/self-review.md': guidesSelfReviewMd,
  'guides/writing-requirements.md': guidesWritingRequirementsMd,
  'roles/check.md': rolesCheckMd,
  'roles/debug.md': rolesDebugMd,
  'roles/implement.md': rolesImplementMd,
  'roles/quality-reviewer.md': rolesQualityReviewerMd,
  'roles/research.md': rolesResearchMd,
  'roles/spec-reviewer.md': rolesSpecReviewerMd,
  'skills/brainstorming.md': skillsBrainstormingMd,
  'skills/dispatching-parallel-agents.md': skillsDispatchingParallelAgentsMd,
  'skills/drawing-mind-maps.md': skillsDrawingMindMapsMd,
  'skills/engineering-guides.md': skillsEngineeringGuidesMd,
  'skills/receiving-code-review.md': skillsReceivingCodeReviewMd,
  'skills/systematic-debugging.md': skillsSystematicDebuggingMd,
  'skills/test-driven-development.md': skillsTestDrivenDevelopmentMd,
  'skills/verification-before-completion.md': skillsVerificationBeforeCompletionMd,
  'skills/writing-plans.md': skillsWritingPlansMd,
  'skills/writing-skills.md': skillsWritingSkillsMd,
};
