import { expect, test } from 'vitest';
import { meaningOf } from './meaning.ts';

const fenced = (language, code) => meaningOf('design.md', `Use this.\n\n\`\`\`${language}\n${code}\n\`\`\`\n`, []);

test.each([
  ['ts', "const a = {'b':1, c:'x y'}", 'const a = {\n  b: 1,\n  c: "x y",\n};', true],
  ['js', 'list.map(x=>x+1)', 'list.map((x) => x + 1);', true],
  ['json', '{"a":[1,2]}', '{ "a": [1, 2] }', true],
  ['json', '{"limit": 1}', '{"limit": "1"}', false],
  ['js', 'join(" ")', 'join("")', false],
  ['js', 'join(";")', 'join("")', false],
  ['ts', 'const limit = 10', 'const limit = 100', false],
  ['python', 'if a:\n  b()\n  c()', 'if a:\n  b()\nc()', false],
])('fenced %s: %j and %j mean the same: %s', (language, before, after, isSame) => {
  expect(String(fenced(language, before)) === String(fenced(language, after))).toBe(isSame);
});
