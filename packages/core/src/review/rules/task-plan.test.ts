import { describe, expect, test } from 'vitest';
import { unwrap } from '../../base/error.ts';
import { lintPlan } from './lint.ts';
import { briefOf, readPlan, wordingOf } from './task-plan.ts';

const brief = (text, id, options?) => briefOf(readPlan(text, 'plan.md', options), id);
const codesOf = (outcome) => outcome.diagnostics.map(({ code }) => code);

describe('a brief', () => {
  const plans = {
    'Task 1 beside Task 10': { 10: '### Task 10: Ten\nten\n\n', 1: '### Task 1: One\none\n' },
    'a heading in a tilde fence': { 1: '### Task 1\n~~~\n### Task 2\n~~~\nrest\n', 2: '### Task 2\ntwo\n' },
    'three backticks in four': { 1: '### Task 1\n````md\n```\n### Task 2\n```\n````\nrest\n', 2: '### Task 2\ntwo\n' },
    'a heading in a comment': { 1: '### Task 1\n<!--\n### Task 2\n-->\nrest\n', 2: '### Task 2\ntwo\n' },
    'a lettered id': { 6: '### Task 6: A\nsix\n', '6b': '### Task 6b: B\nsix b\n' },
    'a dotted id': { 1: '### Task 1\none\n', 1.1: '### Task 1.1\nmore\n' },
    'a dotted id one level down': { 1: '### Task 1\none\n', 1.1: '#### Task 1.1\nmore\n' },
    'deeper headings': { 1: '## Task 1\n### Steps\nstep\n', 2: '## Task 2\n' },
    'a divider straight below text': { 1: '### Task 1\n\nlast line\n---\n', 2: '### Task 2\n' },
    Chinese: { 1: '### 任务 1：登录\n一\n', 2: '### 任务２ 登出\n二\n' },
    decoration: { 1: '### **Task 1: A**\na\n', 2: '### ✅ TASK 02 — B\nb\n', 3: '### Task #3.\nc\n' },
    'an OpenSpec list': { 1.1: '- [ ] 1.1 A\n  - Verify: a\n  - [ ] inner\n', '1.10': '- [x] 1.10 B\n\n' },
  };
  for (const [name, tasks] of Object.entries(plans)) {
    test.each(['\n', '\r\n'])(`is exact with ${name} (%j)`, (lineEnd) => {
      const saved = (text) => text.replaceAll('\n', lineEnd);
      const text = saved(`\ufeff${Object.values(tasks).join('')}## Release notes\nnotes\n`);
      for (const [id, expected] of Object.entries(tasks)) expect(unwrap(brief(text, id)).text).toBe(saved(expected));
    });
  }

  test('takes a number, and keeps the constraints apart', () => {
    const text = '# P\n## Global Constraints\n- Node 20\n\n### Task 1: Parse it\nbody\n';
    expect(unwrap(brief(text, 1))).toEqual({
      id: '1',
      title: 'Parse it',
      text: '### Task 1: Parse it\nbody\n',
      file: 'plan.md',
      line: 5,
      constraints: '## Global Constraints\n- Node 20\n\n',
    });
  });

  test('is refused for a repeated or unknown id', () => {
    const text = '### Task 1\na\n### Task 1\nb\n### Task 2\nc\n';
    expect(brief(text, 1).diagnostics).toMatchObject([{ code: 'plan-task-repeated', line: 3 }]);
    expect(codesOf(brief(text, 3))).toEqual(['task-unknown']);
    expect(brief(text, 2).ok).toBe(true);
  });

  test('reads other heading words on request', () => {
    expect(unwrap(brief('## Tarea 1\nuno\n## Tarea 2\n', 1, { taskWords: ['Tarea'] })).text).toBe('## Tarea 1\nuno\n');
  });
});

test('groups and inner checkboxes do not run by themselves', () => {
  const running = (text) =>
    readPlan(text, 'p.md').tasks.flatMap(({ id, runs, ticked }) => (runs ? [[id, ticked]] : []));
  expect(running('## Task 1\n\n### Task 1.1\na\n### Task 1.2\nb\n')).toEqual([
    ['1.1', false],
    ['1.2', false],
  ]);
  expect(running('- [x] 1.1 a\n  - [ ] 1.1.1 b\n## 2. Next\n  - [x] 2.1 c\n')).toEqual([
    ['1.1', false],
    ['2.1', true],
  ]);
});

describe('lint', () => {
  const lint = (text) => lintPlan(readPlan(text, 'p.md')).map(({ code, line }) => `${code}:${line}`);
  const sound = '**Goal:** x\n### Task 1: A\n**Files:** a.ts\n- [ ] **Step 1: do**\n';

  test('passes a sound plan, whatever its code holds', () => {
    expect(lint(`${sound}\n\`\`\`\n// TODO\n\`\`\`\nRemove the \`TODO\` comment.\n`)).toEqual([]);
  });

  test.each([
    ['# Notes\n', ['plan-empty:undefined']],
    ['### Task 1\ntext\n', ['plan-header:1', 'plan-task-thin:1', 'plan-task-thin:1']],
    [`${sound}\nLimit: TBD\nSimilar to Task 3.\n`, ['plan-placeholder:6', 'plan-placeholder:7']],
    [`${sound}\n\`\`\`\ncode\n`, ['unclosed-block:6']],
    [`${sound}## Oops\n- [ ] lost\n${sound.replace('1: A', '2: B')}`, ['plan-stray-step:6']],
    ['- [ ] no number\n', ['plan-task-thin:1']],
  ])('reports %j', (text, expected) => expect(lint(text)).toEqual(expected));
});

const LIMIT = '### Task 1: Limit\n\n- [ ] Allow *100* rows of a_b\n';
const LISTED = '- [ ] 1. Allow 100 rows\n  - Verify: n < 101\n';

test.each([
  [LIMIT, '\ufeff## Task 1: Limit\r\n* [x] Allow _100_\r\n  rows of a\\_b\r\n\r\n---\r\n', true],
  [LIMIT, `### Task 2: Docs\nText\n${LIMIT}### Task 3: More\nText\n`, true],
  [LIMIT, LIMIT.replace('100', '5'), false],
  [LIMIT, `${LIMIT}- [ ] Refuse the rest\n`, false],
  [`${LISTED}\nNotes on all tasks.\n`, `${LISTED}- [ ] 2. Docs\n\nNotes on all tasks.\n`, true],
  [LISTED, LISTED.replace('<', '>'), false],
])('%# a task keeps its wording', (before, after, isSame) => {
  const [a, b] = [before, after].map((text) => {
    const plan = readPlan(text, 'plan.md');
    return plan.tasks.filter(({ id }) => id === '1').map((task) => wordingOf(plan, task))[0];
  });
  expect(a).toBeDefined();
  expect(a === b).toBe(isSame);
});
