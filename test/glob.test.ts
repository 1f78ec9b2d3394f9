import { matchesGlob } from '@specrail/core/internal';
import fc from 'fast-check';
import { minimatch } from 'minimatch';
import { expect, test } from 'vitest';
import { rounds } from './rounds.ts';

const joined = (parts) => fc.array(fc.constantFrom(...parts), { maxLength: 4 }).map((picked) => picked.join(''));
const PLAIN = ['a', 'a/', '.b/', '/', './', '../', '.md', '.'];
const around = joined([...PLAIN, '\\', '{a,.b}', '[a.]', '!(a)']);

test('ruling a name in or out before compiling its pattern changes no answer', () => {
  const options = { dot: true, nonegate: true, nocomment: true, platform: 'linux' } as const;
  fc.assert(
    fc.property(around, fc.constantFrom('*', '**', '?', '{,/}'), around, (before, wildcard, after) => {
      const pattern = before + wildcard + after;
      fc.pre((pattern.match(/!\(/g) ?? []).length < 2);
      const names = [
        'a',
        'a/',
        'a/a',
        'a.md',
        'a.md/',
        'a/a.md',
        './a/a',
        '/a/a',
        'a//a',
        '.b',
        '.b/a',
        '.b/a/.md',
        '../a',
        '.md',
        '..',
        'a/..',
        'a/./a',
        'ab/a',
      ];
      for (const name of names) expect(matchesGlob(pattern, name), name).toBe(minimatch(name, pattern, options));
    }),
    {
      seed: 1,
      numRuns: rounds(1000),
      examples: [
        ['', '*', '.md'],
        ['', '*', ''],
        ['a/', '**', ''],
        ['a/', '**', '/*.md'],
        ['.b/', '**', '/*.md'],
        ['a/', '**', '/*'],
        ['.b/', '**', ''],
      ],
    },
  );
});
