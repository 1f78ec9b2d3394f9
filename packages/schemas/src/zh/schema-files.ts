// Imports the Chinese instructions and templates. `npm run generate` writes this file.
// biome-ignore-all assist/source/organizeImports: It is generated.

import schemasAgentOpenspecSchemaYaml from '../../assets/zh/schemas/agent-openspec/schema.yaml?raw';
import schemasAgentOpenspecTemplatesClarificationMd from '../../assets/zh/schemas/agent-openspec/templates/clarification.md?raw';
import schemasAgentOpenspecTemplatesDesignMd from '../../assets/zh/schemas/agent-openspec/templates/design.md?raw';
import schemasAgentOpenspecTemplatesReviewMd from '../../assets/zh/schemas/agent-openspec/templates/review.md?raw';
import schemasAgentOpenspecTemplatesTasksMd from '../../assets/zh/schemas/agent-openspec/templates/tasks.md?raw';
import schemasCometFullSchemaYaml from '../../assets/zh/schemas/comet-full/schema.yaml?raw';
import schemasCometHotfixSchemaYaml from '../../assets/zh/schemas/comet-hotfix/schema.yaml?raw';
import schemasCometHotfixTemplatesProposalMd from '../../assets/zh/schemas/comet-hotfix/templates/proposal.md?raw';
import schemasCometTweakSchemaYaml from '../../assets/zh/schemas/comet-tweak/schema.yaml?raw';
import schemasCometTweakTemplatesProposalMd from '../../assets/zh/schemas/comet-tweak/templates/proposal.md?raw';
import schemasResearchFirstSchemaYaml from '../../assets/zh/schemas/research-first/schema.yaml?raw';
import schemasResearchFirstTemplatesProposalMd from '../../assets/zh/schemas/research-first/templates/proposal.md?raw';
import schemasResearchFirstTemplatesResearchMd from '../../assets/zh/schemas/research-first/templates/research.md?raw';
import schemasSpecDrivenSchemaYaml from '../../assets/zh/schemas/spec-driven/schema.yaml?raw';
import schemasSpecDrivenTemplatesDesignMd from '../../assets/zh/schemas/spec-driven/templates/design.md?raw';
import schemasSpecDrivenTemplatesProposalMd from '../../assets/zh/schemas/spec-driven/templates/proposal.md?raw';
import schemasSpecDrivenTemplatesSpecMd from '../../assets/zh/schemas/spec-driven/templates/spec.md?raw';
import schemasSpecDrivenTemplatesTasksMd from '../../assets/zh/schemas/spec-driven/templates/tasks.md?raw';
import schemasSuperharnessSchemaYaml from '../../assets/zh/schemas/superharness/schema.yaml?raw';
import schemasSuperharnessTemplatesContractMd from '../../assets/zh/schemas/superharness/templates/contract.md?raw';
import schemasSuperharnessTemplatesPlanMd from '../../assets/zh/schemas/superharness/templates/plan.md?raw';
import schemasSuperharnessTemplatesPrdMd from '../../assets/zh/schemas/superharness/templates/prd.md?raw';
import schemasSuperharnessTemplatesReviewMd from '../../assets/zh/schemas/superharness/templates/review.md?raw';

/** By the path of the English asset. */
// biome-ignore format: It is generated.
export const FILES: Readonly<Record<string, string>> = {
  'schemas/agent-openspec/schema.yaml': schemasAgentOpenspecSchemaYaml,
  'schemas/agent-openspec/templates/clarification.md': schemasAgentOpenspecTemplatesClarificationMd,
  'schemas/agent-openspec/templates/design.md': schemasAgentOpenspecTemplatesDesignMd,
  'schemas/agent-openspec/templates/review.md': schemasAgentOpenspecTemplatesReviewMd,
  'schemas/agent-openspec/templates/tasks.md': schemasAgentOpenspecTemplatesTasksMd,
  'schemas/comet-full/schema.yaml': schemasCometFullSchemaYaml,
  'schemas/comet-hotfix/schema.yaml': schemasCometHotfixSchemaYaml,
  'schemas/comet-hotfix/templates/proposal.md': schemasCometHotfixTemplatesProposalMd,
  'schemas/comet-tweak/schema.yaml': schemasCometTweakSchemaYaml,
  'schemas/comet-tweak/templates/proposal.md': schemasCometTweakTemplatesProposalMd,
  'schemas/research-first/schema.yaml': schemasResearchFirstSchemaYaml,
  'schemas/research-first/templates/proposal.md': schemasResearchFirstTemplatesProposalMd,
  'schemas/research-first/templates/research.md': schemasResearchFirstTemplatesResearchMd,
  'schemas/spec-driven/schema.yaml': schemasSpecDrivenSchemaYaml,
  'schemas/spec-driven/templates/design.md': schemasSpecDrivenTemplatesDesignMd,
  'schemas/spec-driven/templates/proposal.md': schemasSpecDrivenTemplatesProposalMd,
  'schemas/spec-driven/templates/spec.md': schemasSpecDrivenTemplatesSpecMd,
  'schemas/spec-driven/templates/tasks.md': schemasSpecDrivenTemplatesTasksMd,
  'schemas/superharness/schema.yaml': schemasSuperharnessSchemaYaml,
  'schemas/superharness/templates/contract.md': schemasSuperharnessTemplatesContractMd,
  'schemas/superharness/templates/plan.md': schemasSuperharnessTemplatesPlanMd,
  'schemas/superharness/templates/prd.md': schemasSuperharnessTemplatesPrdMd,
  'schemas/superharness/templates/review.md': schemasSuperharnessTemplatesReviewMd,
};
