import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { nodeFileSystem } from '../node/fs.ts';
import { nodeGit } from '../node/git.ts';
import { isomorphicGit } from './isomorphic.ts';
import { gitHunks } from './line-diff.ts';
import { scratchRepository } from './scratch-repository.ts';

async function expectSameAsGit(repo, contexts = [3, 10]) {
  const head = repo.commit();
  const printed = (option) => `${repo.git('diff', option, 'HEAD~1', head)}\n`;
  for (const git of [nodeGit(repo.folder), isomorphicGit(nodeFileSystem(repo.folder))])
    for (const context of contexts)
      expect(await git.diff('HEAD~1', head, context)).toEqual({
        stat: printed('--stat=80'),
        patch: printed(`-U${context}`),
      });
}

const numbered = (count, word = 'line') => Array.from({ length: count }, (_, i) => `${word} ${i}\n`).join('');

describe('diff', () => {
  it('matches git on each kind of change to a file', async () => {
    const repo = scratchRepository({
      'image.png': Uint8Array.of(1, 0, 2),
      'gone.bin': Uint8Array.of(0, 9),
      'run.sh': 'echo\n',
      'both.sh': 'echo 1\n',
      'becomes-link': 'text\n',
      'no end': 'a\nb',
      'gains-end': 'a\nb',
      'crlf.txt': 'Title\r\n1\r\n2\r\n3\r\n4\r\n5\r\n',
      emptied: 'all\n',
      '规格.md': `Heading ${'规'.repeat(40)}\n${numbered(20, ' ')}`,
    });
    repo.put({
      'image.png': Uint8Array.of(1, 0, 2, 3),
      'gone.bin': null,
      'both.sh': 'echo 2\n',
      'becomes-link': null,
      'no end': 'x\nb',
      'gains-end': 'a\nb\n',
      'crlf.txt': 'Title\r\n1\r\n2\r\n3\r\n4\r\nfive\r\n',
      emptied: '',
      empty: '',
      'tab\tand "quote"': 'odd\n',
      '规格.md': `Heading ${'规'.repeat(40)}\n${numbered(21, ' ')}`,
    });
    for (const name of ['run.sh', 'both.sh']) fs.chmodSync(`${repo.folder}/${name}`, 0o755);
    fs.symlinkSync('run.sh', `${repo.folder}/becomes-link`);
    await expectSameAsGit(repo, [0, 3, 10]);
  });

  it('matches git on renames', async () => {
    const words = ['a', 'b', 'c', 'd', 'e'];
    const from = ['src/old/a.ts', 'changes/x/b.md', 'c.txt', 'docs/d.md', 'é.md'];
    const to = ['src/new/a.ts', 'changes/archive/x/b.md', 'lib/c.txt', 'docs/other.md', 'e.md'];
    const repo = scratchRepository(Object.fromEntries(from.map((name, i) => [name, numbered(20, words[i])])));
    repo.put(Object.fromEntries(from.map((name) => [name, null])));
    repo.put(Object.fromEntries(to.map((name, i) => [name, numbered([20, 20, 23, 5, 19][i], words[i])])));
    await expectSameAsGit(repo);
  });

  it('matches git on long names and large counts', async () => {
    const repo = scratchRepository({ big: numbered(1500), small: 'a\n' });
    repo.put({ big: numbered(700, 'other'), small: 'b\n', [`${'folder/'.repeat(12)}file.ts`]: numbered(300, 'new') });
    await expectSameAsGit(repo);
  });

  const line = fc.constantFrom('\n', '}\n', '  }\n', 'function f() {\n', '  if (a) {\n', '    b();\n', '\tc();\n');
  const lines = fc.array(
    fc.oneof(
      { arbitrary: line, weight: 2 },
      fc.nat(60).map((n) => `  call(${n});\n`),
    ),
    {
      maxLength: 50,
      size: 'max',
    },
  );

  it('chooses the same lines as git among equally short diffs', async () => {
    const edits = fc.sample(fc.tuple(lines, lines, fc.nat(50), fc.nat(50)), { seed: 7, numRuns: 400 });
    const repo = scratchRepository(Object.fromEntries(edits.map(([old], i) => [`f${i}`, old.join('')])));
    repo.put(
      Object.fromEntries(edits.map(([old, added, at, n], i) => [`f${i}`, old.toSpliced(at, n, ...added).join('')])),
    );
    await expectSameAsGit(repo, [1, 10]);
  });

  it('stays correct where the shortest diff would cost too much', () => {
    const [before, after] = fc
      .sample(fc.array(fc.integer({ min: 0, max: 400 }), { minLength: 6000, maxLength: 6000 }), { seed: 1, numRuns: 2 })
      .map((numbers) => numbers.map((n) => `${n}\n`));
    const patched = gitHunks(before, after).reduceRight(
      (text, { at, removed, added }) => text.toSpliced(at, removed.length, ...added),
      before,
    );
    expect(patched).toEqual(after);
  });
});
