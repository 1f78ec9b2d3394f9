import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unwrap } from 'specrail';
import { isomorphicGit } from 'specrail/adapters';
import { nodeFileSystem, nodeGit, openProject } from 'specrail/node';
import { describe, expect, test } from 'vitest';
import { scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { gitIn } from '../support.ts';
import { models, planOf, review } from './world.ts';

const numbered = (count, edit = (line) => line) =>
  Array.from({ length: count }, (_, i) => `${edit(`line ${i}`)}\n`).join('');

describe.each([
  ['the git program', (folder) => nodeGit(folder)],
  ['isomorphic-git', (folder) => isomorphicGit(nodeFileSystem(folder))],
])('on %s', (_, gitAt) => {
  async function repository() {
    const { folder, put } = scratchRepository();
    const git = gitIn(folder);
    const commit = (files, ...flags) => {
      put(files);
      git('add', '-A');
      git('commit', '-q', '-m', `Edit ${Object.keys(files)}\n\nBody.`, ...flags);
      return git('rev-parse', 'HEAD').trim();
    };
    const project = await openProject(folder, { git: gitAt(folder) });
    return { folder, git, commit, project };
  }

  test('a final review reads what the change wrote before its loop began', async () => {
    const { folder, git, commit, project } = await repository();
    commit({ 'a.txt': 'a\n' });
    git('checkout', '-q', '-b', 'work');
    unwrap(await project.createChange('add'));
    const plan = 'openspec/changes/add/tasks.md';
    commit({ [plan]: '- [ ] 1.1 A\n', 'early.js': 'unseen\n' });
    let read = '';
    const agent = ({ role, inputs }) => {
      if (role === 'final-review') read = readFileSync(join(folder, inputs.package), 'utf8');
      if (role !== 'implementer') return review();
      commit({ 'a.txt': 'b\n', [inputs.report]: 'Done.\n' });
      return 'Status: DONE';
    };
    unwrap(await project.runPlan(plan, { models, agent }));
    expect(read).toContain('+unseen');
  });

  test.each(['merge', 'rebase'])('a final review outlasts a %s, and a later edit is read alone', async (move) => {
    const { folder, git, commit, project } = await repository();
    const plan = 'openspec/changes/add/tasks.md';
    commit({ [plan]: '- [ ] 1.1 A\n', 'a.txt': numbered(80) });
    git('checkout', '-q', '-b', 'work');
    const read: string[] = [];
    const agent = ({ role, inputs }) => {
      if (role === 'final-review')
        read.push(String(readFileSync(join(folder, inputs.package), 'utf8').match(/(?<=^\+\+\+ b\/).*txt/gm)));
      if (role !== 'implementer') return review();
      commit({ 'a.txt': numbered(80).replace('line 70', 'ours'), [inputs.report]: 'Done.\n' });
      return 'Status: DONE';
    };
    unwrap(await project.runPlan(plan, { models, agent }));
    commit({});
    git('checkout', '-q', 'main');
    commit({ 'a.txt': `theirs\n${numbered(80)}`, 'theirs.txt': 'x\n' });
    git('checkout', '-q', 'work');
    git(move, '-q', 'main');
    expect(unwrap(await project.nextReviewStep(plan)).kind).toBe('done');
    commit({ 'late.txt': 'x\n' });
    unwrap(await project.runPlan(plan, { models, agent }));
    expect(read).toEqual(['a.txt', expect.stringMatching(/^(?:a.txt,)?late.txt$/)]);
  });

  test('a package is what git prints', async () => {
    const { git, commit, project } = await repository();
    const base = commit({ 'a.txt': numbered(80), 'old.txt': numbered(30, (line) => `old ${line}`), 'gone.txt': 'x\n' });
    commit({ 'a.txt': numbered(80, (line) => line.replace(/^line (5|60)$/, 'edited')), 'gone.txt': null });
    commit({ 'old.txt': null, 'new name.txt': numbered(31, (line) => `old ${line}`) });
    const head = commit({ '文档.md': 'no line end', 'crlf.txt': 'a\r\nb\r\n', 'image.bin': Buffer.from([0, 1, 2]) });
    const range = `${base}..${head}`;
    const parts = [
      git('log', '--format=%h %s%n%n    Body.', range),
      git('diff', '--stat', range),
      git('diff', '-U10', range),
    ];
    expect(unwrap(await project.reviewPackage(base.slice(0, 7)))).toEqual({
      base,
      head,
      commits: 3,
      text: `# Review package: ${range}\n\n## Commits\n${parts[0]}\n## Files changed\n${parts[1]}\n## Diff\n${parts[2]}`,
    });
    const refusal = async (...ends) => (await project.reviewPackage(...ends)).diagnostics[0].code;
    expect(await refusal(head, head)).toBe('range-empty');
    expect(await refusal(head, base)).toBe('range-reversed');
    expect(await refusal('nowhere')).toBe('revision-unknown');
  });

  test('a package leaves out committed state, and nothing else', async () => {
    const { git, commit, project } = await repository();
    const base = commit({ 'a.txt': 'a\n' });
    const state = [
      '.specrail/review-plan-1.json',
      '.specrail/review-plan-1.md',
      'openspec/.specrail/plans/plan-1/loop/0001.jsonl',
      'openspec/changes/[é] x/.specrail/qa.json',
    ];
    const work = ['.specrail/guards.mjs', 'src/.specrail/hidden.js'];
    commit(Object.fromEntries(state.map((file) => [file, '{}\n'])));
    expect((await project.reviewPackage(base)).diagnostics[0].code).toBe('range-empty');
    commit(Object.fromEntries(work.map((file) => [file, `// ${file}\n`])));
    const printed = (option) => git('diff', option, base, 'HEAD', '--', ...work);
    expect(unwrap(await project.reviewPackage(base)).text.split('## Files changed\n')[1]).toBe(
      `${printed('--stat')}Files of the process's own state, left out: 4\n\n## Diff\n${printed('-U10')}`,
    );
  });

  test('a plan runs, and an amended fix is reviewed from the base', async () => {
    const { folder, git, commit, project } = await repository();
    const base = commit({ 'plan.md': planOf(1) });
    const bases = [];
    const agent = ({ role, readOnly, inputs }) => {
      if (readOnly) bases.push(inputs.base);
      if (readOnly) return { 'task-review': review('- leak'), 're-review': 'F1: ADDRESSED' }[role] ?? review();
      appendFileSync(join(folder, inputs.report), 'Tests: a\nCommand: b\nOutput: c\n');
      commit({ 'a.ts': role }, ...(role === 'fixer' ? ['--amend'] : []));
      return 'Status: DONE';
    };
    expect(unwrap(await project.runPlan('plan.md', { models, agent })).kind).toBe('done');
    expect(bases).toEqual([base, base, base]);
    expect(git('log', '--name-only')).not.toContain('.specrail/work');
  });
});
