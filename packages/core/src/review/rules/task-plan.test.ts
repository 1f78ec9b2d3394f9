import { describe, expect, test } from 'vitest';
import { unwrap } from '../../base/error.ts';
import { lintPlan, planErrors } from './lint.ts';
import { asPlanned, briefOf, readPlan, withTaskTicked, wordingOf } from './task-plan.ts';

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

/** Lines are parted by `|`, and `@` is a fence. */
const written = (text) => `${text.replaceAll('@', '```').replaceAll('|', '\n')}\n`;
const errorsOf = (text) => planErrors(readPlan(text, 'p.md')).map(({ code, line }) => `${code}:${line}`);
const idsOf = (plan) => plan.tasks.flatMap(({ id, runs }) => (runs ? id : []));

describe('a fence inside a fence', () => {
  const second = written('### Task 2: Next||Run:|@|make|@');

  test.each([
    ['has a language', '@markdown|# Guide||@sh|setup|@||## Running||@sh|run|@|@'],
    ['is bare', '@md|# Guide||@|# a comment|@||## Running|@'],
    ['is bare, after a colon', '@md|Run:|@|# a comment|@|## Running|@'],
    ['stands in a bare fence', '@|# Guide|@sh|setup|@|## Running|@'],
    ['stands in a script', '@bash|cat <<EOF|@js|a()|@|## Usage|EOF|@'],
    ['is longer', '@md|@`js|@|@`|## Usage|@'],
    ['holds a third', '@md|@md|@sh|a|@|## Inner|@|## Outer|@'],
    ['stands in a list', '- Write:|  @md|  @sh|  a|  @|  ## Usage|  @'],
    ['starts a quoted item', '@md|- @sh|  a|  @|## Usage|@'],
    ['is of tildes', '~~~md|~~~sh|a|~~~|## Usage|~~~'],
    ['comes before a quoted task', '@md|@sh|a|@|### Task 2: An example|@'],
    ['is only mentioned', '@js|const fence = `|@`;|@'],
  ])('cuts and hides nothing when it %s', (_, quote) => {
    for (const lineEnd of ['\n', '\r\n']) {
      const tasks = [written(`### Task 1: Guide||${quote}||- [ ] Step 2||@sh|commit|@|`), second].map((task) =>
        task.replaceAll('\n', lineEnd),
      );
      const text = tasks.join('');
      expect([1, 2].map((id) => unwrap(brief(text, id)).text)).toEqual(tasks);
      expect(errorsOf(text)).toEqual([]);
    }
  });

  test.each([
    ['a forgotten closer hides a task', '### Task 1|@ts|a||### Task 2|@ts|b|@', 2],
    ['two do', '### Task 1|@ts|a|### Task 2|@ts|b|@|### Task 3|@ts|c|@ts|d|@||@|e|@', 2],
    ['a quote has no end', '### Task 1|@md|@sh|a|@|## Usage|more', 2],
    ['only blank lines tell that a task is quoted', '### Task 1|@md|a||@|### Task 2|@|@', 2],
    ['nothing sets a bare one off', '### Task 1|@md|a|@|# comment|@|b|@|Step 2', 4],
    ['a forgotten closer hides a box', '- [ ] 1.1 A||@sh|a|- [ ] 1.2 B||@sh|b|@', 3],
  ])('is refused when %s', (_, text, line) => {
    expect(errorsOf(written(text))).toEqual([`fence-ambiguous:${line}`]);
    expect(codesOf(brief(written(text), text.startsWith('#') ? 1 : '1.1'))).toEqual(['fence-ambiguous']);
  });

  test('is reported when it quotes a task that the plan lacks', () => {
    const text = written('### Task 1|@md|@sh|a|@|### Task 9: An example|@');
    expect(brief(text, 1)).toMatchObject({ value: { text }, diagnostics: [{ code: 'fence-ambiguous' }] });
    expect(errorsOf(text)).toEqual([]);
  });

  test.each(['@md|@sh|a|@|', '@md||@|a|', '- @md|', 'Task list|---|', '### Task Odd: a|'])(
    'takes linear time on many of %j',
    (part) => expect(readPlan(`# Plan\n${written(part).repeat(20_000)}`, 'p.md').tasks).toEqual([]),
  );
});

describe('a heading', () => {
  const planOf = (...titles) => titles.map((title) => `### ${title}\n**Files:** a.ts\n- [ ] Step 1\n`).join('');

  test.each([
    ['Task A-1: Name', 'A-1'],
    ['Task T001 Name', 'T001'],
    ['**Task us2: Name**', 'US2'],
    ['Task B — Name', 'B'],
    ['Task IV. Name', 'IV'],
    ['Task Final: Name', 'FINAL'],
    ['TASK-007: Name', '7'],
    ['任务一：Name', '一'],
    ['任務十二 Name', '十二'],
    ['任务A：Name', 'A'],
    ['T1: Name', 'T1'],
    ['**T001** Name', 'T001'],
  ])('%j is a task', (title, id) => {
    expect(readPlan(planOf(title), 'p.md').tasks).toMatchObject([{ id, title: 'Name' }]);
    expect(brief(planOf(title), id.toLowerCase())).toMatchObject({ ok: true, diagnostics: [] });
  });

  test.each(['Task Cleanup: Name', 'Task: Name', 'Final Task', 'Task Clean the cache', '最终任务：迁移', 'T2: Name'])(
    '%j is refused',
    (title) => expect(errorsOf(planOf('Task 1', title))).toEqual(['plan-task-unread:4']),
  );

  test('with no id is not split into its steps', () =>
    expect(errorsOf(planOf('Task: Form', 'Task: Store'))).toEqual(['plan-task-unread:1', 'plan-task-unread:4']));

  test.each([
    ['# Task Manager: a plan|Files: many|## Task List|- [ ] Task 1|### Task 1|#### Task notes|Step 1', ['1']],
    ['## 任务一览|表|## 任务 1|a|## Task dependencies|None|## Tasks1', ['1']],
    ['# Task: Log in|Files: a.ts|- [ ] Add it', ['#1']],
    ['## Task group: Form|Files: a.ts|- [ ] 1.1 Add it|## R1: A risk|Text', ['1.1']],
  ])('is no task in %j', (text, ids) => {
    expect(idsOf(readPlan(written(text), 'p.md'))).toEqual(ids);
    expect(errorsOf(written(text))).toEqual([]);
  });
});

test('an optional box runs only for a required one inside it, and is not ticked', () => {
  const text = written('- [ ] 1. A|  - [ ]* 1.1 B|- [ ]* 2. C|- [ ]* 3. D|  - [ ] 3.1 E');
  expect(idsOf(readPlan(text, 'p.md'))).toEqual(['1', '3']);
  expect(withTaskTicked(readPlan(text, 'p.md'), '1')).toBe(text.replace('[ ]', '[x]'));
});

test.each([
  ['- [x] T001 A|- [ ] T002 B|- [ ] 3. C', ['#1', '#2', '3']],
  ['- [x] T001 A|- [ ] T002 B', ['T001', 'T002']],
  ['### Task A-1|- [x] Step 1|- [ ] Step 2', ['#1', '#2']],
  ['### Task A-1|- [x] Step 1|- [ ] Step 2', ['A-1']],
])('a loop on %j keeps the ids %j', (text, planned) =>
  expect(idsOf(asPlanned(readPlan(written(text), 'p.md'), planned))).toEqual(planned),
);
