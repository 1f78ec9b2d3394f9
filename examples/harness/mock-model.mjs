// Plays each agent from a script. The implementer makes a mistake, and the reviewer sends it back.
import { MockLanguageModelV3 } from 'ai/test';
import { buildDelta } from 'specrail/testing';

const change = 'add-due-date';
const requirement = {
  name: 'Due date',
  statement: 'The system SHALL make a book due 21 days after its loan starts.',
  scenarios: { 'New loan': ['a loan starts on 1 March', 'the book is due on 22 March'] },
};
const DRAFTS = {
  proposal: ['proposal.md', '## Why\nMembers need to know when a book is due.\n'],
  specs: [
    'specs/loans/spec.md',
    buildDelta({ purpose: 'Describes how long members of the library may keep a book.', added: [requirement] }),
  ],
  design: ['design.md', '## Decisions\nCount days in UTC.\n'],
  tasks: ['tasks.md', '- [ ] 1.1 Export dueDate(start) from src/due.mjs: 21 days later\n'],
};

const code = (days) => `export const dueDate = (start) => new Date(start.getTime() + ${days} * 86_400_000);\n`;
const check = (days) => `import assert from 'node:assert';
import { dueDate } from './due.mjs';
assert.equal(dueDate(new Date('2030-03-01')).getUTCDate(), ${1 + days});
`;

const work = ({ report }, days, message) => [
  ['write', { path: 'src/due.mjs', text: code(days) }],
  ['write', { path: 'src/due.test.mjs', text: check(days) }],
  ['test', {}],
  ['commit', { message }],
  [
    'write',
    {
      path: report,
      text: `${message}\nTests: src/due.test.mjs\nCommand: node --test\nOutput: passed at ${days} days\n`,
    },
  ],
  'Status: DONE',
];
const review = (inputs, reply) => [['read', { path: inputs.package }], reply];

/** The model's turns: tool calls as `[name, input]`, and then its last message. */
function scriptFor({ kind, artifact, role, inputs, summary }) {
  if (kind === 'artifact') {
    const [file, text] = DRAFTS[artifact];
    return [
      ['instructions', { change, step: artifact }],
      ['write', { path: `openspec/changes/${change}/${file}`, text }],
      'Written.',
    ];
  }
  if (kind === 'archive') return [['validate', { change }], ['archive', { change }], 'Archived.'];
  switch (role) {
    case 'implementer':
      return work(inputs, 14, 'Add dueDate');
    case 'task-review':
      return review(
        inputs,
        '### Spec Compliance\n❌\n### Issues\n#### Important\n- src/due.mjs:1 adds 14 days, not 21\n### Assessment\nTask quality: Needs fixes',
      );
    case 'fixer':
      return work(inputs, 21, 'Lend for 21 days');
    case 're-review':
      return review(inputs, '- F1: ADDRESSED\nVerdict: Approved');
    case 'final-review':
      return review(inputs, '### Issues\nNone\n### Assessment\nReady to merge: Yes');
    default:
      throw new Error(`The mock has no script for: ${summary ?? role}`);
  }
}

/** A model for one step of the change, or one job of the review loop. */
export function mockModel(step) {
  const turns = scriptFor(step);
  return new MockLanguageModelV3({
    async doGenerate() {
      const turn = turns.shift();
      const isLast = typeof turn === 'string';
      const part = isLast
        ? { type: 'text', text: turn }
        : { type: 'tool-call', toolCallId: `call-${turns.length}`, toolName: turn[0], input: JSON.stringify(turn[1]) };
      const usage = { inputTokens: {}, outputTokens: {} };
      return { content: [part], finishReason: { unified: isLast ? 'stop' : 'tool-calls' }, usage, warnings: [] };
    },
  });
}
