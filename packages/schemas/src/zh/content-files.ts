// Imports the Chinese skills, guides, commands, subagents and rule. `npm run generate` writes this file.
// biome-ignore-all assist/source/organizeImports: It is generated.

import commandsApplyMd from '../../assets/zh/commands/apply.md?raw';
import commandsArchiveMd from '../../assets/zh/commands/archive.md?raw';
import commandsContinueMd from '../../assets/zh/commands/continue.md?raw';
import commandsExploreMd from '../../assets/zh/commands/explore.md?raw';
import commandsGoMd from '../../assets/zh/commands/go.md?raw';
import commandsPresetMd from '../../assets/zh/commands/preset.md?raw';
import commandsProposeMd from '../../assets/zh/commands/propose.md?raw';
import commandsResumeMd from '../../assets/zh/commands/resume.md?raw';
import commandsSyncMd from '../../assets/zh/commands/sync.md?raw';
import commandsUpdateMd from '../../assets/zh/commands/update.md?raw';
import commandsVerifyMd from '../../assets/zh/commands/verify.md?raw';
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
import rolesSchemaRoleMd from '../../assets/zh/roles/schema-role.md?raw';
import rolesSpecReviewerMd from '../../assets/zh/roles/spec-reviewer.md?raw';
import rulesRuleMd from '../../assets/zh/rules/rule.md?raw';
import skillsBrainstormingMd from '../../assets/zh/skills/brainstorming.md?raw';
import skillsDiscoveringConventionsMd from '../../assets/zh/skills/discovering-conventions.md?raw';
import skillsDispatchingParallelAgentsMd from '../../assets/zh/skills/dispatching-parallel-agents.md?raw';
import skillsDrawingMindMapsMd from '../../assets/zh/skills/drawing-mind-maps.md?raw';
import skillsDrivingAChangeMd from '../../assets/zh/skills/driving-a-change.md?raw';
import skillsEngineeringGuidesMd from '../../assets/zh/skills/engineering-guides.md?raw';
import skillsExecutingPlansMd from '../../assets/zh/skills/executing-plans.md?raw';
import skillsFinishingADevelopmentBranchMd from '../../assets/zh/skills/finishing-a-development-branch.md?raw';
import skillsFixingQaIssuesMd from '../../assets/zh/skills/fixing-qa-issues.md?raw';
import skillsReceivingCodeReviewMd from '../../assets/zh/skills/receiving-code-review.md?raw';
import skillsRecordingConventionsMd from '../../assets/zh/skills/recording-conventions.md?raw';
import skillsRequestingCodeReviewMd from '../../assets/zh/skills/requesting-code-review.md?raw';
import skillsRunningQaMd from '../../assets/zh/skills/running-qa.md?raw';
import skillsSubagentDrivenDevelopmentMd from '../../assets/zh/skills/subagent-driven-development.md?raw';
import skillsSystematicDebuggingMd from '../../assets/zh/skills/systematic-debugging.md?raw';
import skillsTestDrivenDevelopmentMd from '../../assets/zh/skills/test-driven-development.md?raw';
import skillsUsingGitWorktreesMd from '../../assets/zh/skills/using-git-worktrees.md?raw';
import skillsUsingSpecrailMd from '../../assets/zh/skills/using-specrail.md?raw';
import skillsVerificationBeforeCompletionMd from '../../assets/zh/skills/verification-before-completion.md?raw';
import skillsWorkflowMd from '../../assets/zh/skills/workflow.md?raw';
import skillsWritingPlansMd from '../../assets/zh/skills/writing-plans.md?raw';
import skillsWritingSkillsMd from '../../assets/zh/skills/writing-skills.md?raw';

/** By the path of the English asset. */
// biome-ignore format: It is generated.
export const FILES: Readonly<Record<string, string>> = {
  'commands/apply.md': commandsApplyMd,
  'commands/archive.md': commandsArchiveMd,
  'commands/continue.md': commandsContinueMd,
  'commands/explore.md': commandsExploreMd,
  'commands/go.md': commandsGoMd,
  'commands/preset.md': commandsPresetMd,
  'commands/propose.md': commandsProposeMd,
  'commands/resume.md': commandsResumeMd,
  'commands/sync.md': commandsSyncMd,
  'commands/update.md': commandsUpdateMd,
  'commands/verify.md': commandsVerifyMd,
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
  'roles/schema-role.md': rolesSchemaRoleMd,
  'roles/spec-reviewer.md': rolesSpecReviewerMd,
  'rules/rule.md': rulesRuleMd,
  'skills/brainstorming.md': skillsBrainstormingMd,
  'skills/discovering-conventions.md': skillsDiscoveringConventionsMd,
  'skills/dispatching-parallel-agents.md': skillsDispatchingParallelAgentsMd,
  'skills/drawing-mind-maps.md': skillsDrawingMindMapsMd,
  'skills/driving-a-change.md': skillsDrivingAChangeMd,
  'skills/engineering-guides.md': skillsEngineeringGuidesMd,
  'skills/executing-plans.md': skillsExecutingPlansMd,
  'skills/finishing-a-development-branch.md': skillsFinishingADevelopmentBranchMd,
  'skills/fixing-qa-issues.md': skillsFixingQaIssuesMd,
  'skills/receiving-code-review.md': skillsReceivingCodeReviewMd,
  'skills/recording-conventions.md': skillsRecordingConventionsMd,
  'skills/requesting-code-review.md': skillsRequestingCodeReviewMd,
  'skills/running-qa.md': skillsRunningQaMd,
  'skills/subagent-driven-development.md': skillsSubagentDrivenDevelopmentMd,
  'skills/systematic-debugging.md': skillsSystematicDebuggingMd,
  'skills/test-driven-development.md': skillsTestDrivenDevelopmentMd,
  'skills/using-git-worktrees.md': skillsUsingGitWorktreesMd,
  'skills/using-specrail.md': skillsUsingSpecrailMd,
  'skills/verification-before-completion.md': skillsVerificationBeforeCompletionMd,
  'skills/workflow.md': skillsWorkflowMd,
  'skills/writing-plans.md': skillsWritingPlansMd,
  'skills/writing-skills.md': skillsWritingSkillsMd,
};
