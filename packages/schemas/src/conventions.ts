// The starter files for a project's conventions.

import type { ConventionTemplate } from '@specrail/core';
import agentCoreContextStrategy from '../assets/conventions/agent-core/context-strategy.md?raw';
import agentCore from '../assets/conventions/agent-core/index.md?raw';
import agentCorePromptManagement from '../assets/conventions/agent-core/prompt-management.md?raw';
import agentCoreToolDefinition from '../assets/conventions/agent-core/tool-definition.md?raw';
import apiDesign from '../assets/conventions/api/design.md?raw';
import api from '../assets/conventions/api/index.md?raw';
import apiSecurity from '../assets/conventions/api/security.md?raw';
import architecture from '../assets/conventions/architecture/index.md?raw';
import architectureLayering from '../assets/conventions/architecture/layering.md?raw';
import componentsConventions from '../assets/conventions/components/conventions.md?raw';
import components from '../assets/conventions/components/index.md?raw';
import componentsStateManagement from '../assets/conventions/components/state-management.md?raw';
import dataDatabase from '../assets/conventions/data/database.md?raw';
import data from '../assets/conventions/data/index.md?raw';
import evaluation from '../assets/conventions/evaluation/index.md?raw';
import evaluationMetrics from '../assets/conventions/evaluation/metrics.md?raw';
import evaluationTestCases from '../assets/conventions/evaluation/test-cases.md?raw';
import guides from '../assets/conventions/guides/index.md?raw';
import integrationErrorHandling from '../assets/conventions/integration/error-handling.md?raw';
import integration from '../assets/conventions/integration/index.md?raw';
import styling from '../assets/conventions/styling/index.md?raw';
import stylingResponsive from '../assets/conventions/styling/responsive.md?raw';
import testing from '../assets/conventions/testing/index.md?raw';

const FILES = {
  'agent-core/context-strategy.md': agentCoreContextStrategy,
  'agent-core/index.md': agentCore,
  'agent-core/prompt-management.md': agentCorePromptManagement,
  'agent-core/tool-definition.md': agentCoreToolDefinition,
  'api/design.md': apiDesign,
  'api/index.md': api,
  'api/security.md': apiSecurity,
  'architecture/index.md': architecture,
  'architecture/layering.md': architectureLayering,
  'components/conventions.md': componentsConventions,
  'components/index.md': components,
  'components/state-management.md': componentsStateManagement,
  'data/database.md': dataDatabase,
  'data/index.md': data,
  'evaluation/index.md': evaluation,
  'evaluation/metrics.md': evaluationMetrics,
  'evaluation/test-cases.md': evaluationTestCases,
  'guides/index.md': guides,
  'integration/error-handling.md': integrationErrorHandling,
  'integration/index.md': integration,
  'styling/index.md': styling,
  'styling/responsive.md': stylingResponsive,
  'testing/index.md': testing,
};

/** A folder may be given with a parent, as in `backend/api`. Every template has `guides`. */
function template(name: string, folders: string[]): ConventionTemplate {
  const files = ['guides', ...folders].flatMap((folder) => {
    const parent = folder.slice(0, folder.indexOf('/') + 1);
    return Object.entries(FILES)
      .map(([path, text]) => [parent + path, text] as const)
      .filter(([path]) => path.startsWith(`${folder}/`));
  });
  return { name, files: Object.fromEntries(files) };
}

/** Starters for `project.initConventions`. They hold headings and TODO comments, and no rule. */
export const conventionTemplates = {
  frontend: /* @__PURE__ */ template('frontend', ['components', 'styling', 'testing']),
  backend: /* @__PURE__ */ template('backend', ['api', 'architecture', 'data']),
  'ai-agent': /* @__PURE__ */ template('ai-agent', ['agent-core', 'evaluation', 'integration']),
  fullstack: /* @__PURE__ */ template('fullstack', [
    'backend/api',
    'backend/architecture',
    'frontend/components',
    'frontend/styling',
  ]),
  blank: /* @__PURE__ */ template('blank', []),
};
