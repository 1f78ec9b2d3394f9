import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { unwrap } from '../../base/error.ts';
import { missingEvidence } from './prose-reply.ts';
import { parseImplementerReply, parseReviewReply } from './replies.ts';

const task = (text, scope?) => parseReviewReply(text, { role: 'task-review', scope });
const summary = (outcome) => unwrap(outcome).findings.map(({ severity, label }) => label ?? severity);
const review = (issues, quality = 'Approved', spec = '✅ Spec compliant') =>
  `### Spec Compliance\n${spec}\n\n### Strengths\n- Small (a.ts:1)\n\n### Issues\n${issues}\n\n### Assessment\n**Task quality:** ${quality}\n**Reasoning:** As above.`;

describe("an implementer's reply", () => {
  test.each([
    ['Status: DONE', 'DONE'],
    ['- **Status:** `DONE_WITH_CONCERNS`\n- **Concerns:** slow', 'DONE_WITH_CONCERNS'],
    ['## Status\n\nDone with concerns', 'DONE_WITH_CONCERNS'],
    ['Sure!\r\n\r\n**Status**: ✅ done\r\n', 'DONE'],
    ['```text\nStatus: NEEDS\\_CONTEXT\n```', 'NEEDS_CONTEXT'],
    ['**BLOCKED** — no database', 'BLOCKED'],
    ['状态：DONE', 'DONE'],
    ['| Status | DONE |', 'DONE'],
    ['{\n  "status": "DONE"\n}', 'DONE'],
    ['<think>Status: BLOCKED</think>\nStatus: DONE', 'DONE'],
  ])('%j', (text, status) => expect(unwrap(parseImplementerReply(text)).status).toBe(status));

  test.each([
    '',
    'Done.',
    'I am not DONE',
    'Status: not done',
    'Status: done except the tests',
    'Status: DONE | DONE_WITH_CONCERNS | BLOCKED | NEEDS_CONTEXT',
    'Status: DONE\nStatus: BLOCKED',
    'The format is:\n\n> Status: DONE',
    '<think>Status: DONE',
  ])('%j is refused', (text) => expect(parseImplementerReply(text).ok).toBe(false));

  test('keeps concerns, and knows when there are none', () => {
    const detail = (text) => unwrap(parseImplementerReply(text)).detail;
    expect(detail('Status: DONE\nConcerns: None.\nReport: r.md')).toBe('');
    expect(detail('Status: DONE\nConcerns:\n- a is slow\n- b is big\nReport: r.md')).toBe('a is slow\nb is big');
    expect(detail('Status: NEEDS_CONTEXT\nWhich port?')).toContain('Which port?');
  });

  test("names what a fix's evidence lacks", () => {
    expect(missingEvidence('**Tests:** a.test.ts\n**Command:** `npm test`\n**Output:**\n```\n3 passed\n```')).toEqual(
      [],
    );
    expect(missingEvidence('Tests: none\nOutput:\nCommand: x')).toEqual(['Tests', 'Output']);
  });
});

describe('a task review', () => {
  test.each([
    review('#### Critical (Must Fix)\nNone.\n#### Important (Should Fix)\n- _None_\n#### Minor\n(none)'),
    review(
      'No issues found.',
      '✅ Approved',
      '- ✅ Spec compliant, no issues found\n- Missing: none\n- ⚠️ Cannot verify from diff: none',
    ),
    review('I looked for these:\n#### Critical\nNone.\nThe code is sound.'),
    '**Spec Compliance:** PASS\n**Code Quality:** APPROVED',
    'Spec: ✅\r\nQuality: approved. Nothing to add',
    '## 1. Spec compliance ✅\n## 2. Verdict\n**Approved**',
    'Here is my review:\n```markdown\n### Spec Compliance\n✅\n### Assessment\nTask quality: Approved\n```',
    '| Check | Result |\n|---|---|\n| Spec compliance | ✅ |\n| Task quality | Approved |',
    '### 规格符合性\n通过\n### 问题\n无\n### 任务质量：通过',
  ])('passes: %j', (text) => expect(unwrap(task(text))).toEqual({ approved: true, findings: [], addressed: [] }));

  test.each([
    '',
    'LGTM',
    'Verdict: Approved',
    '### Spec Compliance\n✅',
    'Task quality: Approved',
    review('None', '[Approved | Needs fixes]'),
    review('None', 'Approved', '<✅ or ❌>'),
    review('None', 'Approved?'),
    review('None', 'Approved', 'I did not check this.\n- ✅ the file exists'),
    `I could not open the diff. The format would be\n\n\`\`\`\n${review('None')}\n\`\`\`\nSorry.`,
  ])('is refused: %j', (text) => expect(task(text).ok).toBe(false));

  test.each([
    [
      '#### Critical\n1. **Race** in `src/a.ts:12`\n   - Why: loses data\n   - Fix: lock\n2. Leak',
      ['critical', 'critical'],
    ],
    ['**Important:**\n- a\n\n**Minor:**\n- b', ['important', 'minor']],
    ['- [Critical] a\n- **Minor:** b\n- c (important)\n- d', ['critical', 'minor', 'important', 'important']],
    ['#### Minor\n- a\n- **Critical**: b\n- c', ['minor', 'critical', 'minor']],
    ['#### 🔴 Critical Issues (1)\n##### Injection\n- File: a.ts:3\n- It is raw\n##### Leak', ['critical', 'critical']],
    ['**1. Injection**\n- Severity: Critical\n- Fix: escape\n\n**2. Name**\n- Severity: Minor', ['critical', 'minor']],
    ['| # | Severity | Issue |\n|---|---|---|\n| 1 | Critical | a |\n| 2 | Minor | b |', ['critical', 'minor']],
    ['#### Important\nNone of the tests assert anything.', ['important']],
    ['#### Important\nNone, but a.ts:1 swallows errors.', ['important']],
    [
      '#### Critical\n#### Injection\nIt is raw.\n#### Leak\n#### Minor\nNone identified in this diff.',
      ['critical', 'critical'],
    ],
    [
      '#### Important\n**I1. Race.** It loses rows.\n\nTry it twice.\n\n**I2. Leak.** It grows.',
      ['important', 'important'],
    ],
    ['#### Important\n- No error handling', ['important']],
    ['#### Important\n- Status: the code is never set', ['important']],
    ['#### Important\n- Quality: copied block\n- Summary: wrong total', ['important', 'important']],
    ['#### Minor\n- Copied block (plan-mandated)', ['plan-mandated']],
    ['#### Critical\n```\nrm -rf $EMPTY/\n```', ['critical']],
    ['#### Critical\n> a.ts:1 drops rows', ['critical']],
    ['#### Minor\n- a\n### Security concerns\n- The token is logged', ['minor', 'important']],
  ])('finds %j, although the verdict approves', (issues, expected) => {
    expect(summary(task(review(issues)))).toEqual(expected);
    expect(unwrap(task(review(issues))).approved).toBe(false);
  });

  test('keeps a finding whole, with its place', () => {
    const { findings } = unwrap(
      task(review('#### Minor\n- `src/a.ts:12` is vague\n  ```ts\n  let x\n  ```\n  Rename it.')),
    );
    const message = '`src/a.ts:12` is vague\n  ```ts\n  let x\n  ```\nRename it.';
    expect(findings).toEqual([{ severity: 'minor', message, file: 'src/a.ts', line: 12 }]);
  });

  test.each([
    ['❌ Issues found:\n- Missing: the flag\n- The limit is 5, not 10', ['important', 'important']],
    ['- ❌ Issues found: no retry (a.ts:3)', ['important']],
    ['✅\n- ❌ no retry', ['important']],
    ['❌', ['important']],
    ['❌\n- ❌ no retry', ['important']],
    ['✅\n- Missing: none that I can see\n- Extra: a small helper', ['minor']],
    ['NON_COMPLIANT', ['important']],
    ['✅\n- ⚠️ Cannot verify from diff: the index', ['cannot-verify']],
    ['✅\n\n⚠️ **Cannot verify from diff:**\n- the index\n- the route', ['cannot-verify', 'cannot-verify']],
  ])('reads the spec section %j', (spec, expected) =>
    expect(summary(task(review('None', 'Approved', spec)))).toEqual(expected),
  );

  test.each(['Needs fixes', 'Not approved', 'Approved once the leak is fixed', '✅ Needs fixes', 'CHANGES_REQUESTED'])(
    'turns %j with no finding into one',
    (verdict) => expect(summary(task(review('None', verdict)))).toEqual(['important']),
  );

  test('asks one verdict of each of two reviewers', () => {
    expect(unwrap(task('### Spec Compliance\n✅', 'spec')).approved).toBe(true);
    expect(task('### Spec Compliance\n✅', 'quality').ok).toBe(false);
  });
});

describe('a re-review', () => {
  const judge = (text, open = ['F1', 'F2']) => parseReviewReply(text, { role: 're-review', open });

  test.each([
    ['### Finding Verdicts\n- F1: ADDRESSED — a.ts:1\n- F2: NOT ADDRESSED — a.ts:2', ['F1']],
    ['1. **F1** (the leak) — **Addressed**\n2. **F2** — partially addressed', ['F1']],
    ['| Id | Verdict |\n|--|--|\n| F1 | ✅ ADDRESSED |\n| F2 | ADDRESSED |', ['F1', 'F2']],
    ['### Finding Verdicts\n#### F1: leak\n**Verdict:** NOT ADDRESSED\n#### F2: race\n**Verdict:** ADDRESSED', ['F2']],
    ['F1: ADDRESSED\nF2: ADDRESSED\nF2: NOT_ADDRESSED', ['F1']],
    ['- F1 [Critical] leak: ADDRESSED\n- F2: ADDRESSED\n### Verdict\nAll findings addressed', ['F1', 'F2']],
  ])('%j', (text, addressed) => {
    expect(unwrap(judge(text))).toEqual({ approved: addressed.length === 2, findings: [], addressed });
  });

  test.each([
    'All findings addressed.',
    'F1: ADDRESSED\nF20: ADDRESSED',
    '### Finding Verdicts\n- F1: ADDRESSED\n- F2: unclear\n- Something else: ADDRESSED',
    'F1: ADDRESSED\nF2: I cannot tell whether it is addressed',
  ])('is refused: %j', (text) => expect(judge(text).ok).toBe(false));

  test('needs a verdict when it has no finding to judge', () => {
    expect(judge('Hello', []).ok).toBe(false);
    expect(judge('### Verdict\nApproved', []).ok).toBe(true);
  });

  test('keeps damage in the loop, and what is out of scope out of it', () => {
    const text =
      'F1: ADDRESSED\n### New Breakage in the Fix Diff\n- [Critical] a\n### Out-of-Scope Observations\n- Critical: b';
    expect(summary(judge(text, ['F1']))).toEqual(['critical', 'minor']);
  });
});

test.each([
  ['final-review', '**Ready to merge?** Yes\n### Recommendations\n- Add a changelog', true],
  ['final-review', '**Ready to merge: With fixes**', false],
  ['final-review', 'Ready to merge: Yes, with fixes', false],
  ['final-review', '### Ready to merge?\nNo.', false],
  ['spec-review', '## Spec Review\n\n**Status:** Approved\n\n**Recommendations (advisory):**\n- Shorter', true],
  ['plan-review', '**Status:** Issues Found\n\n**Issues (if any):**\n- Task 2, step 1: no code', false],
])('%s: %j', (role, text, approved) => expect(unwrap(parseReviewReply(text, { role })).approved).toBe(approved));

test('a Critical finding blocks wherever it stands', () => {
  const lines = review('#### Minor\n- a').split('\n');
  for (let at = 0; at <= lines.length; at++) {
    const outcome = task(lines.toSpliced(at, 0, '- **Critical:** a.ts:1 loses data').join('\n'));
    if (outcome.ok) expect(summary(outcome)).toContain('critical');
  }
});

test('junk never passes', () => {
  const kinds = [{ role: 'task-review' }, { role: 'final-review' }, { role: 're-review', open: ['F1'] }];
  const neverPasses = (junk, kind) => parseReviewReply(junk, kind).value?.approved !== true;
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: 'grapheme' }), fc.lorem()), fc.constantFrom(...kinds), neverPasses),
    { seed: 5 },
  );
});

describe('a qualified answer', () => {
  const isApproved = (reply, kind) => parseReviewReply(reply, kind).value?.approved;

  test.each([
    ['ADDRESSED in part', false],
    ['Addressed (partially)', false],
    ['Fixed: no', false],
    ['Addressed, but the leak remains', undefined],
    ['ADDRESSED: no leak is left', true],
    ['ADDRESSED in parts.ts:3', true],
  ])('F1: %s', (answer, approved) => {
    expect(isApproved(`F1: ${answer}`, { role: 're-review', open: ['F1'] })).toBe(approved);
  });

  test.each([
    ['Approved, but the check at a.ts:3 must be fixed first', false],
    ['Approved, except for the leak', false],
    ['Approved\n<details><summary><b>Critical</b></summary>\n\n- It crashes\n</details>', false],
    ['Approved\n<details><summary>Critical</summary>\n\nNone\n</details>', true],
    ['Approved, but a shorter name would read better', undefined],
  ])('Task quality: %j', (answer, approved) => {
    expect(isApproved(`Task quality: ${answer}`, { role: 'task-review', scope: 'quality' })).toBe(approved);
  });
});

describe('prose fails closed', () => {
  const around = (line) => `Spec Compliance: ✅\n\n${line}\n\nTask quality: Approved`;

  test.each([
    ['- [High] a.ts:1 - paid twice', 'critical'],
    ['- [严重] a.ts:1 - paid twice', 'critical'],
    ['- [Kritisch] a.ts:1 - paid twice', 'critical'],
    ['- [Серьёзно] paid twice', 'important'],
    ['- [गंभीर] paid twice', 'important'],
    ['- 🔴 **[Must fix]** paid twice', 'critical'],
    ['- **Grave:** `a.ts:1` - paid twice', 'important'],
    ['#### Critical\n- **Two bugs: paid twice**', 'critical'],
    ['#### Critical\n- **Rounding bugs get it paid twice**', 'critical'],
    ['> [Critical] paid twice', 'critical'],
    ['### Issues\n#### Schwer\n- paid twice', 'important'],
    ['#### Important\n- None beyond a.js:3, where it is paid twice', 'important'],
    ['#### Important\nNone. In a.js:3 it is paid twice', 'important'],
    ['- ❌ None, except that it is paid twice', 'important'],
    ['It is paid twice. Verdict: FAIL', 'important'],
    ['Overall verdict: rejected, as it is paid twice', 'important'],
    [`${'Long words. '.repeat(200)}It is paid twice. Task quality: Needs fixes`, 'important'],
  ])('%# keeps what is wrong', (line, severity) => {
    const { approved, findings } = unwrap(task(around(line)));
    expect(approved).toBe(false);
    expect(findings).toMatchObject([{ severity, message: expect.stringContaining('paid twice') }]);
  });

  test.each([
    '- ❌ None\n- ⚠️ Cannot verify from diff: None',
    '- [Critical] None',
    '#### Important\nNone — every path is tested.',
    '### Issues\n#### Kritisch\nNone',
    '### Strengths\n- a.ts:1 - small and clear\n- [The docs](a.md) are good',
    '```\nVerdict: FAIL\n- [Critical] an example\n```',
    '<!-- Verdict: FAIL -->',
    '### Spec Compliance\n✅ It returns 404, as it must\n- a.ts:9 - the limit is 10',
    '- ✅ a.ts:3 - the form exists',
    '| Failed | 0 |',
    '- [x] Tests ran\n- [OK] Names',
  ])('%j is no objection', (line) =>
    expect(unwrap(task(around(line)))).toEqual({ approved: true, findings: [], addressed: [] }),
  );

  test.each([
    'Once it is fixed I would say Task quality: Approved',
    '> Task quality: Approved',
    'Task quality: Approved\nTask quality: unsure',
  ])('%j is no pass', (text) => expect(task(text, 'quality').ok).toBe(false));

  test('a re-review that fails with nothing open gives a finding', () => {
    const reply = parseReviewReply('F1: ADDRESSED\n### Verdict\nNeeds fixes', { role: 're-review', open: ['F1'] });
    expect(summary(reply)).toEqual(['important']);
  });
});

describe('a reply as JSON', () => {
  const block = (data) => `\`\`\`json\n${JSON.stringify(data, null, 2)}\n\`\`\``;
  const verdicts = { spec: 'pass', quality: 'pass' };
  const pass = block({ verdicts, findings: [] });
  const finding = (more) => block({ verdicts, findings: [{ severity: 'minor', message: 'Leak', ...more }] });

  test.each([
    [pass, []],
    [`\ufeffHere it is:\r\n\r\n${pass.replaceAll('\n', '\r\n')}\r\nThanks.`, []],
    [JSON.stringify({ verdicts, findings: null }), []],
    [finding({ message: 'None' }), []],
    [finding({}), ['minor']],
    [finding({ severity: 'P1' }), ['critical']],
    [finding({ severity: 'Schwer' }), ['important']],
    [finding({ label: 'cannot-verify' }), ['cannot-verify']],
    [finding({ severity: 'critical', label: 'out-of-scope' }), ['minor']],
    [block({ verdicts: { spec: 'fail', quality: 'pass' } }), ['important']],
    [`${pass}\nVerdict: FAIL`, ['important']],
    [`${pass}\n- [Critical] a.ts:1 - loses data`, ['critical']],
  ])('%# is read', (text, expected) => expect(summary(task(text))).toEqual(expected));

  test.each([
    [block({ verdicts: { spec: 'pass' } }), '"quality" verdict'],
    [`${block({ findings: [] })}\nSpec Compliance: ✅\nTask quality: Approved`, '"spec" verdict'],
    [block({ verdicts: { spec: 'pass', quality: '<pass or fail>' } }), '"verdicts.quality" must be one of'],
    [block({ verdicts, finding: [] }), '"finding" is unknown'],
    [finding({ message: undefined }), '"findings[0].message" is missing'],
    [`${pass}\n${pass}`, 'more than one'],
    [pass.replace('[]', '[,'), 'does not parse'],
  ])('%# is asked for again', (text, why) => expect(task(text).diagnostics[0].message).toContain(why));

  test('a finding shows its place to the fixer', () =>
    expect(unwrap(task(finding({ file: 'a.ts', line: 3 }))).findings).toEqual([
      { severity: 'minor', message: 'a.ts:3 - Leak', file: 'a.ts', line: 3 },
    ]));

  test.each([
    [{ F1: 'addressed', F2: 'addressed' }, true],
    [{ F1: 'addressed', F2: 'open' }, false],
    [{ F1: 'addressed' }, undefined],
  ])('outcomes %j', (outcomes, approved) =>
    expect(parseReviewReply(block({ outcomes }), { role: 're-review', open: ['F1', 'F2'] }).value?.approved).toBe(
      approved,
    ),
  );

  test.each([
    [block({ status: 'DONE', detail: 'None' }), { status: 'DONE', detail: '' }],
    [block({ status: 'BLOCKED', detail: 'No database' }), { status: 'BLOCKED', detail: 'No database' }],
    [`Status: DONE\n${block({ status: 'ok' })}`, { status: 'DONE', detail: '' }],
    [block({ status: 'BLOCKED' }), undefined],
    [`${block({ status: 'DONE' })}\nStatus: BLOCKED`, undefined],
  ])('%# from an implementer', (text, reply) => expect(parseImplementerReply(text).value).toEqual(reply));
});

describe('what follows passing verdicts', () => {
  const passes = (text) => task(`Spec Compliance: ✅\nTask quality: Approved${text}`).value?.approved === true;

  test.each([
    '\n1. src/a.ts:3 SQL injection (critical)',
    '\nHowever, the tests fail and this must be fixed before merging.',
    '\nDo not merge this.',
    '\n### Must fix\n- The password is logged.',
    '\nI found one critical issue: the password is logged.',
    '\nSeverity: High\nThe password is logged.',
    '\nEdit: actually, changes requested.',
    '\nNew problem: the fix breaks the login.',
    '\nTests: 9 passed, 3 failed',
    '. Fix the leak first.',
    ' (I could not open the diff)',
    ' (2 of 3 requirements)',
    ' (provisional)',
    ' - as soon as the leak is plugged',
    '~~ Needs fixes',
  ])('%j stops them', (text) => expect(passes(text)).toBe(false));

  test.each([
    '\n## Issues\nI did not find any.',
    '\n## Issues\nNothing blocking.',
    '\n## Findings\nEverything looks good.',
    '\nCritical: 0, Important: 0, Minor: 1',
    '\nThere is nothing that must be fixed.',
    '\nTests: 12 passed, 0 failed',
  ])('%j does not', (text) => expect(passes(text)).toBe(true));
});

test('a verdict as data may be in capitals', () =>
  expect(unwrap(task('{"verdicts":{"spec":"PASS","quality":"Pass"}}')).approved).toBe(true));
