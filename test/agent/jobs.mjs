// The built-in workflows, each with the user's choices.

const comet = (build_mode, isolation = 'branch') => ({
  schema: 'comet-full',
  choices: { build_mode, isolation, tdd_mode: 'tdd', review_mode: 'standard' },
});

export const WORKFLOWS = {
  'spec-driven': { schema: 'spec-driven' },
  'research-first': { schema: 'research-first' },
  'agent-openspec': { schema: 'agent-openspec' },
  superharness: { schema: 'superharness' },
  'comet-hotfix': { schema: 'comet-hotfix', keepsSpecs: true },
  'comet-tweak': { schema: 'comet-tweak', keepsSpecs: true },
  'comet-full with subagents': comet('subagent-driven-development'),
  'comet-full by itself': comet('executing-plans'),
  'comet-full, autonomous': comet('autonomous', 'current'),
};

/** The jobs whose cost the manual gives. */
export const JOBS = {
  'A hotfix of two tasks': WORKFLOWS['comet-hotfix'],
  '`comet-full`, with four tasks in the loop': { ...WORKFLOWS['comet-full with subagents'], tasks: 4 },
  '`superharness`, with one failed review': { ...WORKFLOWS.superharness, troubles: ['report'] },
};
