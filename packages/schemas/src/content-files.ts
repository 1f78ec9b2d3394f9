// Imports the text of the built-in skills, guides, commands and subagents.

import applyCommand from '../assets/commands/apply.md?raw';
import archiveCommand from '../assets/commands/archive.md?raw';
import continueCommand from '../assets/commands/continue.md?raw';
import exploreCommand from '../assets/commands/explore.md?raw';
import goCommand from '../assets/commands/go.md?raw';
import presetCommand from '../assets/commands/preset.md?raw';
import proposeCommand from '../assets/commands/propose.md?raw';
import resumeCommand from '../assets/commands/resume.md?raw';
import syncCommand from '../assets/commands/sync.md?raw';
import updateCommand from '../assets/commands/update.md?raw';
import verifyCommand from '../assets/commands/verify.md?raw';
import designingBoundaries from '../assets/guides/designing-boundaries.md?raw';
import findingACause from '../assets/guides/finding-a-cause.md?raw';
import flakyTests from '../assets/guides/flaky-tests.md?raw';
import goodTests from '../assets/guides/good-tests.md?raw';
import selfReview from '../assets/guides/self-review.md?raw';
import writingRequirements from '../assets/guides/writing-requirements.md?raw';
import checkRole from '../assets/roles/check.md?raw';
import debugRole from '../assets/roles/debug.md?raw';
import implementRole from '../assets/roles/implement.md?raw';
import qualityReviewerRole from '../assets/roles/quality-reviewer.md?raw';
import researchRole from '../assets/roles/research.md?raw';
import schemaRole from '../assets/roles/schema-role.md?raw';
import specReviewerRole from '../assets/roles/spec-reviewer.md?raw';
import loadEnText from '../assets/rules/load-en.md?raw';
import loadZhText from '../assets/rules/load-zh.md?raw';
import ruleText from '../assets/rules/rule.md?raw';
import brainstorming from '../assets/skills/brainstorming.md?raw';
import discoveringConventions from '../assets/skills/discovering-conventions.md?raw';
import dispatchingParallelAgents from '../assets/skills/dispatching-parallel-agents.md?raw';
import drawingMindMaps from '../assets/skills/drawing-mind-maps.md?raw';
import drivingAChange from '../assets/skills/driving-a-change.md?raw';
import engineeringGuides from '../assets/skills/engineering-guides.md?raw';
import executingPlans from '../assets/skills/executing-plans.md?raw';
import finishingADevelopmentBranch from '../assets/skills/finishing-a-development-branch.md?raw';
import fixingQaIssues from '../assets/skills/fixing-qa-issues.md?raw';
import receivingCodeReview from '../assets/skills/receiving-code-review.md?raw';
import recordingConventions from '../assets/skills/recording-conventions.md?raw';
import requestingCodeReview from '../assets/skills/requesting-code-review.md?raw';
import runningQa from '../assets/skills/running-qa.md?raw';
import subagentDrivenDevelopment from '../assets/skills/subagent-driven-development.md?raw';
import systematicDebugging from '../assets/skills/systematic-debugging.md?raw';
import testDrivenDevelopment from '../assets/skills/test-driven-development.md?raw';
import usingGitWorktrees from '../assets/skills/using-git-worktrees.md?raw';
import usingSpecrail from '../assets/skills/using-specrail.md?raw';
import verificationBeforeCompletion from '../assets/skills/verification-before-completion.md?raw';
import workflowSkill from '../assets/skills/workflow.md?raw';
import writingPlans from '../assets/skills/writing-plans.md?raw';
import writingSkills from '../assets/skills/writing-skills.md?raw';

/** These have the names of Superpowers' skills, so that either set can serve. */
export const METHOD_SKILLS = {
  brainstorming: brainstorming,
  'using-git-worktrees': usingGitWorktrees,
  'writing-plans': writingPlans,
  'subagent-driven-development': subagentDrivenDevelopment,
  'executing-plans': executingPlans,
  'test-driven-development': testDrivenDevelopment,
  'systematic-debugging': systematicDebugging,
  'verification-before-completion': verificationBeforeCompletion,
  'requesting-code-review': requestingCodeReview,
  'receiving-code-review': receivingCodeReview,
  'dispatching-parallel-agents': dispatchingParallelAgents,
  'finishing-a-development-branch': finishingADevelopmentBranch,
  'writing-skills': writingSkills,
};

export const OWN_SKILLS = {
  'using-specrail': usingSpecrail,
  'driving-a-change': drivingAChange,
  'running-qa': runningQa,
  'fixing-qa-issues': fixingQaIssues,
  'discovering-conventions': discoveringConventions,
  'recording-conventions': recordingConventions,
  'drawing-mind-maps': drawingMindMaps,
  'engineering-guides': engineeringGuides,
};

/** They are the files of one skill of our own, so that they stay when Superpowers' method skills serve. */
export const GUIDES = {
  'designing-boundaries': designingBoundaries,
  'finding-a-cause': findingACause,
  'flaky-tests': flakyTests,
  'good-tests': goodTests,
  'self-review': selfReview,
  'writing-requirements': writingRequirements,
};

export const COMMANDS = {
  explore: exploreCommand,
  propose: proposeCommand,
  continue: continueCommand,
  apply: applyCommand,
  update: updateCommand,
  verify: verifyCommand,
  sync: syncCommand,
  archive: archiveCommand,
  resume: resumeCommand,
  go: goCommand,
};

export const ROLES = {
  implement: implementRole,
  check: checkRole,
  debug: debugRole,
  research: researchRole,
  'spec-reviewer': specReviewerRole,
  'quality-reviewer': qualityReviewerRole,
};

export const LOAD_SENTENCES = { en: loadEnText, zh: loadZhText };

/** Filled in from schemas. */
export const TEMPLATES = { workflow: workflowSkill, preset: presetCommand, role: schemaRole, rule: ruleText };
