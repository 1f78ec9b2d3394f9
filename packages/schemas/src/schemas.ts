// The built-in schemas and their templates.

import type { SchemaFiles } from '@specrail/core';
import { withPrepared } from '@specrail/core/internal';
import agentOpenspec from '../assets/schemas/agent-openspec/schema.yaml?raw';
import agentClarificationTemplate from '../assets/schemas/agent-openspec/templates/clarification.md?raw';
import agentDesignTemplate from '../assets/schemas/agent-openspec/templates/design.md?raw';
import agentReviewTemplate from '../assets/schemas/agent-openspec/templates/review.md?raw';
import agentTasksTemplate from '../assets/schemas/agent-openspec/templates/tasks.md?raw';
import cometFull from '../assets/schemas/comet-full/schema.yaml?raw';
import cometHotfix from '../assets/schemas/comet-hotfix/schema.yaml?raw';
import hotfixProposalTemplate from '../assets/schemas/comet-hotfix/templates/proposal.md?raw';
import cometTweak from '../assets/schemas/comet-tweak/schema.yaml?raw';
import tweakProposalTemplate from '../assets/schemas/comet-tweak/templates/proposal.md?raw';
import researchFirst from '../assets/schemas/research-first/schema.yaml?raw';
import researchProposalTemplate from '../assets/schemas/research-first/templates/proposal.md?raw';
import researchResearchTemplate from '../assets/schemas/research-first/templates/research.md?raw';
import specDriven from '../assets/schemas/spec-driven/schema.yaml?raw';
import specDesignTemplate from '../assets/schemas/spec-driven/templates/design.md?raw';
import specProposalTemplate from '../assets/schemas/spec-driven/templates/proposal.md?raw';
import specSpecTemplate from '../assets/schemas/spec-driven/templates/spec.md?raw';
import specTasksTemplate from '../assets/schemas/spec-driven/templates/tasks.md?raw';
import superharness from '../assets/schemas/superharness/schema.yaml?raw';
import superharnessContract from '../assets/schemas/superharness/templates/contract.md?raw';
import superharnessPlan from '../assets/schemas/superharness/templates/plan.md?raw';
import superharnessPrd from '../assets/schemas/superharness/templates/prd.md?raw';
import superharnessReview from '../assets/schemas/superharness/templates/review.md?raw';
import { PREPARED } from './prepared.ts';

const ENGLISH: SchemaFiles[] = [
  {
    name: 'spec-driven',
    yaml: specDriven,
    templates: {
      'design.md': specDesignTemplate,
      'proposal.md': specProposalTemplate,
      'spec.md': specSpecTemplate,
      'tasks.md': specTasksTemplate,
    },
  },
  {
    name: 'research-first',
    yaml: researchFirst,
    templates: { 'proposal.md': researchProposalTemplate, 'research.md': researchResearchTemplate },
  },
  {
    name: 'agent-openspec',
    yaml: agentOpenspec,
    templates: {
      'clarification.md': agentClarificationTemplate,
      'design.md': agentDesignTemplate,
      'review.md': agentReviewTemplate,
      'tasks.md': agentTasksTemplate,
    },
  },
  { name: 'comet-full', yaml: cometFull },
  { name: 'comet-hotfix', yaml: cometHotfix, templates: { 'proposal.md': hotfixProposalTemplate } },
  { name: 'comet-tweak', yaml: cometTweak, templates: { 'proposal.md': tweakProposalTemplate } },
  {
    name: 'superharness',
    yaml: superharness,
    templates: {
      'contract.md': superharnessContract,
      'plan.md': superharnessPlan,
      'prd.md': superharnessPrd,
      'review.md': superharnessReview,
    },
  },
];

/** The schemas that `openProject` and `memoryProject` know. Each is parsed only when a change uses it. */
export const builtInSchemas: readonly SchemaFiles[] = ENGLISH.map((schema) =>
  withPrepared(
    {
      ...schema,
      translations: { zh: async () => (await import('./zh/schemas.ts')).translationOf(schema.name) },
    },
    PREPARED[schema.name],
  ),
);
