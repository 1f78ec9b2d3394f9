// Builds valid specs and deltas for tests.

import { expectOptions } from '@specrail/core/internal';

/**
 * A requirement by its name alone, as a finished block, or with the parts that matter to a test. The rest is filled
 * in. `scenarios` lists titles, or maps each to its WHEN and THEN steps or to the THEN step alone.
 */
export type RequirementInput =
  | string
  | {
      name: string;
      statement?: string;
      scenarios?: readonly string[] | Record<string, [when: string, then: string] | string>;
    };

/** The text of one valid requirement block. */
export function buildRequirement(input: RequirementInput): string {
  if (typeof input === 'string' && input.startsWith('### ')) return input;
  if (typeof input !== 'string') expectOptions(input, { name: 'text', statement: 'text', scenarios: 'any' });
  const {
    name,
    statement = `The system SHALL provide ${name}.`,
    scenarios = { 'Usual case': `${name} holds` },
  } = typeof input === 'string' ? { name: input } : input;
  const blocks = Object.entries(scenarios).map(([key, given]) => {
    const [title, steps] = Array.isArray(scenarios) ? [given, `${given} holds`] : [key, given];
    const [trigger, outcome] = typeof steps === 'string' ? ['it is used', steps] : steps;
    return `#### Scenario: ${title}\n- **WHEN** ${trigger}\n- **THEN** ${outcome}\n`;
  });
  return [`### Requirement: ${name}\n${statement}\n`, ...blocks].join('\n');
}

const PURPOSE = 'Describes one capability, in enough words to pass strict validation.';

/** The text of a valid main spec. */
export function buildSpec(
  requirements: readonly RequirementInput[],
  options: { title?: string; purpose?: string } = {},
): string {
  expectOptions(options, { title: 'text', purpose: 'text' });
  const { title = 'Example', purpose = PURPOSE } = options;
  return [
    `# ${title} Specification\n`,
    `## Purpose\n${purpose}\n`,
    '## Requirements\n',
    ...requirements.map(buildRequirement),
  ].join('\n');
}

/** The parts of a delta. `renamed` maps old names to new. */
export interface DeltaInput {
  purpose?: string;
  added?: readonly RequirementInput[];
  modified?: readonly RequirementInput[];
  removed?: readonly string[];
  renamed?: Record<string, string>;
  /** By requirement, the titles of the scenarios and the starts of the lines that go on purpose. */
  dropped?: Record<string, { scenarios?: readonly string[]; text?: readonly string[] }>;
}

/** The text of a valid delta. */
export function buildDelta(input: DeltaInput): string {
  expectOptions(input, {
    purpose: 'text',
    added: 'list',
    modified: 'list',
    removed: 'texts',
    renamed: 'object',
    dropped: 'object',
  });
  const { purpose, added = [], modified = [], removed = [], renamed = {}, dropped = {} } = input;
  const sections = {
    ADDED: added.map(buildRequirement),
    MODIFIED: modified.map(buildRequirement),
    REMOVED: removed.map((name) => `### Requirement: ${name}\n**Reason**: No longer needed.\n`),
    RENAMED: Object.entries(renamed).map(
      ([from, to]) => `- FROM: \`### Requirement: ${from}\`\n- TO: \`### Requirement: ${to}\`\n`,
    ),
  };
  const written = Object.entries(sections).flatMap(([kind, entries]) =>
    entries.length > 0 ? [`## ${kind} Requirements\n`, ...entries] : [],
  );
  const drops = Object.entries(dropped).flatMap(([name, { scenarios = [], text = [] }]) => [
    `- Requirement: ${name}\n`,
    ...scenarios.map((title) => `  - Scenario: ${title}\n`),
    ...text.map((start) => `  - Text: ${start}\n`),
  ]);
  if (drops.length > 0) written.push(`## DROPPED\n${drops.join('')}`);
  return [...(purpose ? [`## Purpose\n${purpose}\n`] : []), ...written].join('\n');
}
