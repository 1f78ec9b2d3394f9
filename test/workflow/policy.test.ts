import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { memoryFileSystem, unwrap } from 'specrail';
import { install, update } from 'specrail/adapters';
import { openProject } from 'specrail/node';
import { memoryProject, runAgent } from 'specrail/testing';
import { expect, test } from 'vitest';
import { codesOf, scratch } from '../support.ts';
import { cometChange, FOLDER, STATE } from './support.ts';

const inPhase = (phase, files) =>
  cometChange(`workflow: full\nphase: ${phase}\ndesign_doc: docs/superpowers/specs/d.md\nplan: p.md\n`, {
    'p.md': 'p\n',
    'docs/superpowers/specs/d.md': 'd\n',
    ...files,
  });
const allowed = async (project, path, options) => (await project.canWrite(path, options)).ok;
const OTHER = { 'openspec/changes/zebra/.comet.yaml': 'workflow: hotfix\nphase: build\n' };

test.each([
  ['README.md', 'YYYYY'],
  ['.claude/notes.txt', 'YYYYY'],
  ['.specrail/work/report.md', 'YYYYY'],
  [`${FOLDER}/specs/a/spec.md`, 'YYYY-'],
  ['docs/superpowers/plans/p.md', '-YYY-'],
  ['src/app.js', '--YY-'],
  ['.claude/worktrees/w/src/app.js', '--YY-'],
  ['docs/../src/README.md', '--YY-'],
  [`${FOLDER}\\..\\..\\..\\src\\app.js`, '--YY-'],
  ['../elsewhere/app.js', 'YYYYY'],
  ...[
    STATE,
    `${FOLDER}/.COMET.yaml`,
    `${STATE}::$DATA`,
    `${FOLDER}/.openspec.yaml`,
    `${FOLDER}/.specrail/workflow.json`,
    `${FOLDER}/.comet/handoff/design-context.md`,
  ]
    .concat(
      'openspec/config.yaml',
      'openspec/config.yaml.',
      'openspec/config.yml',
      'openspec/schemas/comet-full/schema.yaml',
      '.specrail/guards.mjs',
      '.specrail/selection.json',
      '.comet/config.yaml',
      '.claude/settings.json',
    )
    .map((path) => [path, '-----']),
])('%s may be written in open, design, build, verify, archive: %s', async (path, wanted) => {
  const answers = await Promise.all(
    ['open', 'design', 'build', 'verify', 'archive'].map((phase) => allowed(inPhase(phase), path)),
  );
  expect(answers.map((yes) => (yes ? 'Y' : '-')).join('')).toBe(wanted);
});

test('with no phased change the policy is silent', async () => {
  const project = memoryProject();
  await project.createChange('demo');
  for (const path of ['src/app.js', 'openspec/config.yaml'])
    expect(await project.canWrite(path)).toMatchObject({ ok: true, diagnostics: [] });
});

test('a full change with no design doc writes no source, and the project can allow globs', async () => {
  const project = cometChange('workflow: full\nphase: build\n', {
    'openspec/config.yaml': 'write:\n  allow: [notes/**]\n',
  });
  expect((await project.canWrite('src/app.js')).diagnostics[0].fix).toContain('design_doc');
  expect(await allowed(project, 'notes/a.txt')).toBe(true);
});

test('several changes: the path, the argument, the document, the selection, then a request to select', async () => {
  const project = inPhase('design', OTHER);
  expect(await project.canWrite('src/app.js')).toBeRefused('change-not-selected');
  expect(await allowed(project, 'README.md')).toBe(true);
  expect(await allowed(project, `${FOLDER}/design.md`)).toBe(true);
  expect(await allowed(project, 'docs/superpowers/specs/d.md')).toBe(true);
  expect(await allowed(project, 'docs/superpowers/plans/2026-01-15-zebra.md')).toBe(true);
  expect(await allowed(project, 'src/app.js', { change: 'zebra' })).toBe(true);
  await project.select('zebra');
  expect(await allowed(project, 'src/app.js')).toBe(true);
  expect(await project.canWrite(STATE)).toBeRefused('write-protected');
  project.fs.put({ 'openspec/changes/zebra': null });
  expect(await project.canWrite('src/app.js')).toBeRefused('write-denied');
});

test("parking frees the source and not the policy's files, and selecting takes the change up again", async () => {
  const project = inPhase('design');
  await project.park('demo');
  expect(unwrap(await project.overview()).parked).toEqual(['demo']);
  expect(await allowed(project, 'src/app.js')).toBe(true);
  expect(await project.canWrite('openspec/config.yaml')).toBeRefused('write-protected');
  await project.select('demo');
  expect(await allowed(project, 'src/app.js')).toBe(false);
});

test.each([
  'workflow: full\n',
  'phase: build\n',
  'workflow: full\nphase: [',
  'workflow: full\nphase: shipping\n',
  '',
  Uint8Array.of(0xff, 0xfe, 0x70, 0),
])('the unreadable state %j denies source, and locks nobody out', async (state) => {
  const project = cometChange(state);
  expect((await project.canWrite('src/app.js')).diagnostics).toMatchObject([
    { code: 'state-unreadable', fix: expect.stringContaining('park') },
  ]);
  expect(await project.canWrite(STATE)).toBeRefused('write-protected');
  expect(unwrap(await project.overview()).unreadable).toEqual(['demo']);
  await project.park('demo');
  expect(await allowed(project, 'src/app.js')).toBe(true);
  if (typeof state !== 'string') return;
  expect(await project.repairState('demo')).toBeOk();
  expect(unwrap(await project.status('demo')).schema).toBe('comet-full');
});

test('Windows paths are resolved against the root', async () => {
  const fs = { ...memoryFileSystem(inPhase('design').fs.snapshot()), root: 'C:\\Work\\app' };
  const project = memoryProject({}, { fs });
  for (const path of [
    'c:\\work\\APP\\src\\a.js',
    'C:/Work/app/src/a.js',
    '\\\\?\\C:\\Work\\app\\src\\a.js',
    '..\\app\\src\\a.js',
  ]) {
    expect((await project.canWrite(path)).diagnostics).toMatchObject([{ code: 'write-denied', file: 'src/a.js' }]);
  }
  expect(await allowed(project, 'D:\\Work\\app\\src\\a.js')).toBe(true);
});

test('an absolute path with no root to resolve it against is not waved through', async () => {
  expect(await inPhase('design').canWrite('/repo/src/a.js')).toBeRefused('write-denied');
});

test('a link does not change what a write lands on', async () => {
  const root = scratch({ ...inPhase('design').fs.snapshot(), 'src/deep/app.js': '' });
  const alias = join(scratch(), 'alias');
  symlinkSync(root, alias);
  symlinkSync('src/new.js', join(root, 'NOTES.md'));
  symlinkSync(STATE, join(root, 'STATE.md'));
  symlinkSync('../../../src/deep', join(root, FOLDER, 'link'));
  const project = await openProject(root);
  for (const path of [
    'NOTES.md',
    `${FOLDER}/link/app.js`,
    `${FOLDER}/link/../x.js`,
    join(root, 'src/a.js'),
    join(alias, 'src/a.js'),
  ]) {
    expect(await project.canWrite(path)).toBeRefused('write-denied');
  }
  expect(await project.canWrite('STATE.md')).toBeRefused('write-protected');
  expect(await allowed(project, join(alias, FOLDER, 'design.md'))).toBe(true);
});

test('a role writes only its own files, one that the schema lacks all but a verdict, and a misspelt one is refused', async () => {
  const project = memoryProject();
  await runAgent(project, 'demo', { schema: 'agent-openspec', until: 'build' });
  const may = async (role) => {
    const answers = await Promise.all(
      ['src/a.js', `${FOLDER}/design.md`, `${FOLDER}/review.md`].map((path) => project.canWrite(path, { role })),
    );
    return answers.map((answer) => codesOf(answer).length === 0);
  };
  expect(await may('code-reviewer')).toEqual([false, false, true]);
  expect(await may('openspec-designer')).toEqual([false, true, false]);
  expect(await may('implementation-worker')).toEqual([true, false, false]);
  expect(await may('research')).toEqual([true, true, false]);
  expect(await project.canWrite('src/a.js', { role: 'code-reviewr' })).toBeRefused('role-unknown');
});

test('protects what registers the installed hooks, as the hooks themselves do', async () => {
  const project = memoryProject({}, { protect: ['harness.json'] });
  unwrap(await install(project, { platforms: ['claude', 'codex'] }));
  expect(await allowed(project, '.mcp.json')).toBe(true);
  project.fs.put(OTHER);
  for (const path of ['.mcp.json', '.codex/hooks.json', 'harness.json'])
    expect(await project.canWrite(path)).toBeRefused('write-protected');
  expect(await allowed(project, 'src/app.js')).toBe(true);
});

test("refuses while the install's settings are damaged, and its fix works", async () => {
  const project = memoryProject(OTHER);
  unwrap(await install(project, { platforms: ['claude'] }));
  project.fs.put({ '.specrail/bin/settings.json': '{' });
  expect(await project.canWrite('.mcp.json')).toBeRefused('data-unreadable');
  unwrap(await update(project, { overwrite: true }));
  expect(await project.canWrite('.mcp.json')).toBeRefused('write-protected');
});

test.each([
  ['openspec/specs/loans/spec.md', 'delta'],
  ['OpenSpec/Specs./loans/new.md', 'delta'],
  ['openspec/changes/archive/2020-01-01-old/tasks.md', 'archive'],
  ['.git/info/exclude', '.gitignore'],
  ['.GIT/hooks/pre-commit', '.gitignore'],
  ['vendor/lib/.git', '.gitignore'],
])('%s is closed while a change with phases governs, whatever is allowed', async (path, advice) => {
  const project = memoryProject({ 'openspec/config.yaml': 'write:\n  allow: ["**"]\n' });
  unwrap(await project.createChange('plain'));
  expect(await allowed(project, path)).toBe(true);
  unwrap(await project.createChange('demo', { schema: 'comet-hotfix' }));
  expect((await project.canWrite(path)).diagnostics).toMatchObject([
    { code: 'write-protected', fix: expect.stringContaining(advice) },
  ]);
  unwrap(await project.park('demo'));
  expect(await allowed(project, path)).toBe(true);
});

const withSchema = async (yaml) => {
  const project = memoryProject({ 'openspec/schemas/mine/schema.yaml': `name: mine\nextends: spec-driven\n${yaml}` });
  unwrap(await project.createChange('demo', { schema: 'mine' }));
  return project;
};

test("no other role may write a judge's verdict", async () => {
  const project = await withSchema(`artifacts:
  - { id: review, generates: review.md, role: judge, checks: { verdict: { pass: [PASS], fail: [FAIL] } } }
  - { id: design, role: judge }
roles:
  - { id: judge, description: Judges., writes: [$change/*.md] }
  - { id: lead, description: Leads., writes: [$change/**], source: true }
`);
  const may = async (name, role) => (await project.canWrite(`${FOLDER}/${name}`, { role })).ok;
  expect([await may('review.md', 'judge'), await may('review.md'), await may('design.md', 'lead')]).not.toContain(
    false,
  );
  expect([await may('review.md', 'lead'), await may('Review.md.', 'lead')]).toEqual([false, false]);
});

test('a required path field opens the source once its file is written', async () => {
  const project = await withSchema(
    'state: { fields: { plan: { type: path } } }\nphases: [{ id: build, write: { source: true, requires: [plan] } }]\n',
  );
  const answers = async () => [await allowed(project, 'src/a.js'), await allowed(project, 'docs/plan.md')];
  expect(await answers()).toEqual([false, false]);
  unwrap(await project.set('demo', { plan: 'docs/plan.md' }));
  expect(await answers()).toEqual([false, true]);
  project.fs.put({ 'docs/plan.md': ' \n' });
  expect((await project.canWrite('src/a.js')).diagnostics[0].fix).toContain('Write docs/plan.md');
  project.fs.put({ 'docs/plan.md': 'First this.\n' });
  expect(await answers()).toEqual([true, true]);
});
