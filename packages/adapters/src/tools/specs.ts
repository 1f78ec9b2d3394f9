// The tool that reads the main specs.

import { fold, oneLine, orRefuse, refuse, result, suggest } from '@specrail/core/internal';
import * as z from 'zod/mini';
import { error } from './codes.ts';
import { define, maybeText, need, trimmed } from './definition.ts';

export const specs = define({
  description:
    'Reads the main specs. search: the requirements and scenarios that hold some words, best first. list: every ' +
    "capability. show: one's requirements, or the text of one. history: the archived changes that made a requirement.",
  readOnly: true,
  forRoles: true,
  input: {
    action: z.enum(['search', 'list', 'show', 'history']),
    text: maybeText('search'),
    capability: maybeText('show, history'),
    requirement: maybeText('show, history'),
  },
  async run(input, { project }) {
    const { action, requirement } = input;
    if (action === 'search') return project.search(need(input, 'text'));
    if (action === 'list')
      return trimmed(project.listSpecs(), (all) =>
        all.map(
          ({ id, requirements, purpose }) =>
            `${id} (${requirements}): ${oneLine(purpose, all.length > 100 ? 40 : 160)}`,
        ),
      );
    const capability = need(input, 'capability');
    if (action === 'history') return project.requirementHistory(capability, need(input, 'requirement'));
    const { path, purpose, requirements } = orRefuse(await project.showSpec(capability));
    if (!requirement)
      return result({ path, purpose, requirements: requirements.map(({ name, line }) => `${name} (line ${line})`) });
    const found = requirements.find(({ name }) => fold(name) === fold(requirement));
    const fix = suggest(
      requirement,
      requirements.map(({ name }) => name),
    );
    return found
      ? result({ path, line: found.line, text: found.text })
      : refuse(error('tool-input', `There is no requirement "${requirement}".`, { file: path, fix }));
  },
});
