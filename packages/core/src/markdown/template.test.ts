import { expect, test } from 'vitest';
import { isUnwritten } from './template.ts';

test.each([
  ['# Report', true],
  ['\ufeff# Report\r\n\r\n## Checks\r\n\r\n---\r\n- \r\n', true],
  ['Report\n======\n', true],
  ['---\nowner: ops\n---\n# Report\n', true],
  ['# Report\n<!-- What you found. -->\n', true],
  ['# Report\n\nAll 12 tests pass.', false],
  ['# 报告\n通过', false],
  ['# Report\n```\n# 12 passed\n```', false],
  ['# Tasks\n- [ ] 1.1 Build it', false],
])('%j is unwritten: %s', (text, expected) => expect(isUnwritten(text, 'REPORT.MD')).toBe(expected));

test('a line with # is no heading in another format', () => expect(isUnwritten('# 12 passed', 'a.txt')).toBe(false));
