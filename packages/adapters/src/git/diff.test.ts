import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { nodeFileSystem } from '../node/fs.ts';
import { nodeGit } from '../node/git.ts';
import { isomorphicGit } from './isomorphic.ts';
import { scratchRepository } from './scratch-repository.ts';

/** Commits the edits. Git must be able to apply each patch, and get that commit's tree. */
async function expectApplies(repo, contexts = [3, 10]) {
  const head = repo.commit();
  const isBinary = (part) => /^Binary files/m.test(part);
  const partsOf = (patch) => patch.split(/^(?=diff --git)/m);
  const binary = partsOf(`${repo.git('diff', 'HEAD~1', head)}\n`).filter(isBinary);
  const diffs = [];
  for (const context of contexts) {
    const diff = await isomorphicGit(nodeFileSystem(repo.folder)).diff('HEAD~1', head, context);
    expect(partsOf(diff.patch).filter(isBinary)).toEqual(binary);
    repo.put({
      '.git/patch': partsOf(diff.patch)
        .filter((part) => !isBinary(part))
        .join(''),
    });
    repo.git('read-tree', 'HEAD~1');
    repo.git('apply', '--cached', '--whitespace=nowarn', ...(context ? [] : ['--unidiff-zero']), '.git/patch');
    expect(repo.git('diff', repo.git('write-tree'), head)).toBe(binary.join('').trimEnd());
    diffs.push(diff);
  }
  return diffs;
}

async function expectSameAsGit(repo, contexts = [3, 10]) {
  const diffs = await expectApplies(repo, contexts);
  const printed = (option) => `${repo.git('diff', option, 'HEAD~1', 'HEAD')}\n`;
  for (const [i, context] of contexts.entries()) {
    const [stat, patch] = [printed('--stat=80'), printed(`-U${context}`)];
    expect(await nodeGit(repo.folder).diff('HEAD~1', 'HEAD', context)).toEqual({ stat, patch });
    expect(diffs[i]).toEqual({ stat, patch });
  }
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

  it("gives a patch that git applies, and that changes no more lines than git's", async () => {
    const edits = fc.sample(fc.tuple(lines, lines, fc.nat(50), fc.nat(50)), { seed: 7, numRuns: 400 });
    const repo = scratchRepository(Object.fromEntries(edits.map(([old], i) => [`f${i}`, old.join('')])));
    repo.put(
      Object.fromEntries(edits.map(([old, added, at, n], i) => [`f${i}`, old.toSpliced(at, n, ...added).join('')])),
    );
    const [{ stat }] = await expectApplies(repo, [1, 10]);
    const counts = (text) => Array.from(text.matchAll(/\| +(\d+)/g), ([, count]) => Number(count));
    const [ours, theirs] = [counts(stat), counts(repo.git('diff', '--stat', 'HEAD~1', 'HEAD'))];
    expect(ours).toHaveLength(theirs.length);
    expect(ours.filter((count, i) => count > theirs[i])).toEqual([]);
  });

  it('stays correct where the shortest diff would cost too much', async () => {
    const [before, after] = fc
      .sample(fc.array(fc.integer({ min: 0, max: 400 }), { minLength: 6000, maxLength: 6000 }), { seed: 1, numRuns: 2 })
      .map((numbers) => numbers.map((n) => `${n}\n`).join(''));
    const repo = scratchRepository({ random: `top\n${before}end`, periodic: 'a\nb\n'.repeat(100_000) });
    repo.put({ random: `top\n${after}other end`, periodic: 'b\nb\na\n'.repeat(70_000) });
    await expectApplies(repo, [0, 3]);
  });

  it('keeps to the edited lines, however many, when they are new text', async () => {
    const repo = scratchRepository({ big: numbered(30_000) });
    repo.put({ big: numbered(30_000).replaceAll('0\n', '0 edited\n') });
    await expectSameAsGit(repo, [3]);
  });
});
