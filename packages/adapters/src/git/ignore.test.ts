import { isIgnored, withIgnoreFile } from '@specrail/core/internal';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { nodeFileSystem } from '../node/fs.ts';
import { isomorphicGit } from './isomorphic.ts';
import { scratchRepository } from './scratch-repository.ts';

/** Each case is a folder of its own, with its ignore files and every one of the paths. */
async function expectSameAsGit(cases, paths) {
  const repo = scratchRepository();
  repo.git('config', 'core.ignoreCase', 'false');
  for (const [i, ignoreFiles] of cases.entries()) {
    repo.put(Object.fromEntries(paths.map((path) => [`${i}/${path}`, ''])));
    for (const [folder, text] of Object.entries(ignoreFiles)) repo.put({ [`${i}/${folder}/.gitignore`]: text });
  }
  const ours = new Set((await isomorphicGit(nodeFileSystem(repo.folder)).workingTree()).keys());
  const theirs = new Set(repo.git('ls-files', '-z', '--others', '--exclude-standard').split('\0').filter(Boolean));
  const differing = [...ours, ...theirs].filter((path) => ours.has(path) !== theirs.has(path));
  expect(differing.map((path) => [path, cases[Number.parseInt(path, 10)]])).toEqual([]);
  expect(theirs.size).toBeLessThan(cases.length * paths.length);
}

describe('ignore rules', () => {
  it('match odd lines and odd names as git does', async () => {
    const lineEnds = ['Icon\r\r\n', 'Icon\r\n', 'Icon\r', 'Icon[\r]\n', '\ufeffa\n', '\n\ufeffa\n', '\ufeff#a\n'];
    const spaces = ['a  \n', 'a\\ \n', 'a\\  \r\n', 'a\t\n', ' a\n', 'a\u00a0\n', 'a\\\n', '\\#a\n\\!a\n', '!\n/\n'];
    const globs = ['A', 'icon', '...', '.*', '?', '??', '[é]?', 'é', '{a,b}', '+(a)', '[[:upper:]]*', '[a', '[!a]'];
    const folders = ['a/', 'src/**', '**/Icon', 'src/**/x', '***/x', './a', 'src//Icon', '*\n!*/\n!x', '__proto__'];
    const names = [
      'a',
      'a ',
      'a\t',
      ' a',
      'a\u00a0',
      '\ufeffa',
      '#a',
      '!a',
      'é',
      '😀',
      '{a,b}',
      '+(a)',
      '[a',
      'Icon\r',
    ];
    await expectSameAsGit(
      [...lineEnds, ...spaces, ...globs, ...folders].map((text) => ({ '': text })),
      [...names, '.../x', '..a', 'src/...', 'src/Icon/x', 'src/a/x', '__proto__', 'constructor/x'],
    );
  });

  it('let an inner file bring back a folder, in which the outer rules still hold', async () => {
    await expectSameAsGit(
      [{ '': 'out/\n*.log\n', src: '!out/\n' }],
      ['out/a', 'src/out/a', 'src/out/a.log', 'src/out/lib/a', 'src/out/b.log/a', 'src/out/lib/out/a'],
    );
  });

  it('nest and negate as git does', async () => {
    const segments = fc.array(fc.constantFrom('a', 'b', 'x', '*', '**', '?', '[ab]', 'a*'), {
      minLength: 1,
      maxLength: 3,
    });
    const rule = fc
      .tuple(fc.constantFrom('', '/', '!', '!/'), segments, fc.constantFrom('', '/'))
      .map(([start, parts, end]) => `${start}${parts.join('/')}${end}\n`);
    const file = fc.array(rule, { maxLength: 4 }).map((rules) => rules.join(''));
    await expectSameAsGit(fc.sample(fc.record({ '': file, a: file, 'a/b': file }), { seed: 5, numRuns: 300 }), [
      'x',
      'a/x',
      'a/a/x',
      'a/b/x',
      'a/b/a/x',
      'a/b/a/b/x',
      'b/a',
      'b/b/ab',
    ]);
  });

  it('count more files, never fewer, for a line too long to match', () => {
    const long = 'a'.repeat(3000);
    expect(isIgnored(withIgnoreFile([], '', long), long, false)).toBe(false);
    expect(isIgnored(withIgnoreFile([], '', `a*\n!${long}`), long, false)).toBe(false);
  });

  it.each([
    ['stars', `${'*a'.repeat(40)}*b`, 'a'.repeat(250)],
    ['double stars', `${'**/a/'.repeat(30)}b`, `${'a/'.repeat(100)}c`],
    ['both', `${'**/*a*a*/'.repeat(20)}b`, `${'aaaaaaaaaaaaaaaaaaaa/'.repeat(60)}c`],
    ['brackets', '[[:'.repeat(50_000), 'a'],
    ['a long line', 'a?'.repeat(100_000), 'a'],
    ['a long line of stars', '*a'.repeat(20_000), 'a'],
    ['the most stars that are read', '*a'.repeat(1000), 'a'.repeat(250)],
    ['spaces', `a${' '.repeat(200_000)}b`, 'a'],
  ])('take bounded time on %s', (_, rule, path) => {
    const start = performance.now();
    const files = withIgnoreFile([], '', `*.log\n${rule}\n`);
    expect([isIgnored(files, path, false), isIgnored(files, 'a.log', false)]).toEqual([false, true]);
    expect(performance.now() - start).toBeLessThan(5000);
  });
});
