import { expect, test } from 'vitest';
import { checkContent, isBlocking } from './content-checks.ts';

const verdict = { pass: ['PASS'], fail: ['FAIL'] };
const judging = { verdict, blockingFindings: ['critical' as const] };
const outcome = (checks, text) =>
  [...new Set(checkContent(checks, 'review.md', text).map(({ code }) => code.replace('artifact-', '')))].join() ||
  'done';

test.each([
  ['Verdict: PASS', 'done'],
  ['No findings. **Quality verdict:** ✅ pass', 'done'],
  ['Verdict: PASS\n- [Minor] a.ts:1 - a long name', 'done'],
  ['| Check | Result |\n|--|--|\n| Critical | 0 |\n| Verdict | PASS |', 'done'],
  ['### Verdict\nThe change is sound.\n\nVerdict: PASS. No test fails.', 'done'],
  ['```\nVerdict: FAIL\n```\n<!--\nVerdict: FAIL\n-->\nVerdict: PASS', 'done'],
  ['结论：ＰＡＳＳ', 'done'],
  ['Fine.', 'content'],
  ['Status: PASS', 'content'],
  ['```\nVerdict: PASS\n```', 'content'],
  ['With a fix I would write Verdict: PASS', 'content'],
  ['Quality verdict: FAIL', 'blocks'],
  ['❌ Verdict: FAIL', 'blocks'],
  ['Verdict: PASS\nIt can be injected. Verdict: FAIL', 'blocks'],
  ['Verdict: PASS\n> Verdict: FAIL', 'blocks'],
  ['Verdict: PASS\n**Result:** failed', 'blocks'],
  ['Verdict: PASS\n\n**FAIL**', 'blocks'],
  ['Verdict: PASS\n\n| Tests | FAIL |', 'blocks'],
  ['Verdict: PASS once the leak is fixed', 'blocks'],
  ['Verdict: PASS, but it leaks', 'blocks'],
  ['Verdict: PASS (with 2 failing tests)', 'blocks'],
  ['Verdict: PASS - not verified', 'blocks'],
  ['Verdict: PASS (tests not run)', 'blocks'],
  ['Verdict: PASS (provisional)', 'blocks'],
  ['Verdict: pass rate is 50%', 'blocks'],
  ['Verdict: PASS\n- 🔴 [Critical] a.ts:3 - injected', 'blocks'],
  ['Verdict: PASS\n- [Schwer] a.ts:3 - injected', 'blocks'],
  ['Verdict: PASS\n### Findings\n- a.ts:3 - injected', 'blocks'],
  ['Verdict: PASS\n- P1: none beyond a.ts:3, which is injected', 'blocks'],
])('a second section of %j is %s', (text, expected) => {
  for (const end of ['\n', '\r\n']) {
    const document = `\ufeff## Spec\n\nVerdict: PASS\n\n## Quality\n\n${text}\n`.replaceAll('\n', end);
    expect(outcome({ ...judging, headings: ['Spec', 'Quality'] }, document)).toBe(expected);
    expect(isBlocking(document, judging)).toBe(expected === 'blocks');
  }
});

test("a schema's own words are the verdicts", () => {
  const checks = { verdict: { pass: ['BESTANDEN', 'NO_CHANGES'], fail: ['NICHT BESTANDEN'] } };
  const said = ['Bestanden', 'NO_CHANGES', 'nicht bestanden', 'PASS', '✅'];
  expect(said.map((word) => outcome(checks, `Verdict: ${word}`)).join(' ')).toBe('done done blocks blocks blocks');
});

test.each([
  ['## Open Questions\n\n## Next\nText', 'done'],
  ['## 7. open questions\n<!-- Ask. -->\n- _None._', 'done'],
  ['## Open Questions\nNo open questions. The user answered both.', 'done'],
  ['## Open Questions\n无', 'done'],
  ['## Open Questions\n- Which port?', 'content'],
  ['## Open Questions\nNone\n### Which port?', 'content'],
  ['## Open Questions\nNone, except the port', 'content'],
  ['## Open Questions\nNone. Which port?', 'content'],
  ['## Open Questions\nNone\n## Open Questions\nWhich port?', 'content'],
  ['## Facts\nThe port is 80.', 'done'],
])('a settled section in %j is %s', (text, expected) =>
  expect(outcome({ settled: ['Open Questions'] }, text)).toBe(expected),
);
