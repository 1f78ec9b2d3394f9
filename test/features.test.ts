import { createProject, memoryFileSystem, mergeSpec, parseDelta, parseSchema, parseSpec, unwrap } from 'specrail';
import { agentTools, callTool, install, planInstall, render, update } from 'specrail/adapters';
import { createWorkspace, openProject } from 'specrail/node';
import { builtInContent, builtInSchemas } from 'specrail/schemas';
import { buildDelta, buildSpec, fakeClock, memoryProject, runAgent } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { MORE_FEATURES } from '../packages/adapters/src/project.ts';
import { sha256 } from '../packages/core/src/base/hash.ts';
import { FEATURES } from '../packages/core/src/features.ts';
import { BUILT_IN_GUARDS } from '../packages/core/src/guards.ts';
import { projectMaker } from '../packages/core/src/project.ts';
import { environmentOf } from '../packages/core/src/store/environment.ts';

const ALL = [...FEATURES, ...MORE_FEATURES];
const misuse = (text) => ({ kind: 'misuse', message: expect.stringContaining(text) });

test('each feature names just what it loads, and no two share a name', async () => {
  const env = environmentOf(memoryProject());
  const names = { methods: [], facts: [], guards: [] };
  for (const feature of ALL) {
    const { methods, facts = {}, contributions = {} } = (await feature.load?.()) ?? {};
    const guards = (await feature.loadGuards?.()) ?? {};
    const loaded = [methods?.(env) ?? {}, facts, contributions, guards].map((part) => Object.keys(part).sort());
    const named = [
      Object.keys(feature.methods ?? {}),
      feature.facts ?? [],
      feature.contributions ?? [],
      feature.guards ?? [],
    ];
    expect(loaded).toEqual(named.map((part) => part.toSorted()));
    names.methods.push(...loaded[0]);
    names.facts.push(...loaded[1]);
    names.guards.push(...loaded[3]);
  }
  for (const list of Object.values(names)) expect(list).toEqual([...new Set(list)]);
  expect(Object.keys(BUILT_IN_GUARDS).sort()).toEqual(names.guards.sort());
});

test('a feature joins with its methods, guards, facts and resume lines, and loads once, on first use', async () => {
  let loads = 0;
  const feature = {
    async load() {
      loads++;
      return {
        methods: () => ({ weather: async () => 'rain' }),
        facts: { sky: async () => 'rain' },
        contributions: { resumeLines: async () => [['Sky', 'rain']] },
      };
    },
    methods: { weather: [] },
    loadGuards: async () => ({ dry: { reads: ['sky'], judge: ({ sky }) => sky !== 'rain' || 'It rains.' } }),
    guards: ['dry'],
    facts: ['sky'],
    contributions: ['resumeLines'],
  };
  const schemas = [{ name: 'outdoor', extends: 'spec-driven', archive: { guards: ['dry'] } }, ...builtInSchemas];
  const project = projectMaker([feature])({ fs: memoryFileSystem(), clock: fakeClock(), schemas, sha256 });
  unwrap(await project.createChange('a', { schema: 'outdoor' }));
  unwrap(await project.validate({ schema: 'outdoor' }));
  expect(loads).toBe(0);
  expect(await project.archive('a')).toBeRefused('guard-failed');
  expect(unwrap(await project.resume('a')).text).toContain('- Sky: rain');
  expect([await project.weather(), loads]).toEqual(['rain', 1]);
});

describe('a slip is never taken for the default', () => {
  const SAMPLES = { text: 'a', object: {}, objects: [] };
  const methods = ALL.flatMap((feature) => Object.entries(feature.methods ?? {}));

  test.each(methods)('an option of %s', async (name, signature) => {
    const project = memoryProject();
    const at = signature.findIndex((kind) => typeof kind === 'object');
    const before = signature.slice(0, at === -1 ? undefined : at).map((kind) => SAMPLES[kind]);
    await expect(project[name](...before, { misspelt: true })).rejects.toMatchObject(misuse('option'));
    expect(project.fs.snapshot()).toEqual({});
  });

  const slip = { misspelt: true };
  test.each(
    Object.entries({
      createProject: () => createProject({ fs: memoryFileSystem(), clock: fakeClock(), ...slip }),
      memoryProject: () => memoryProject({}, slip),
      openProject: () => openProject('.', slip),
      parseSpec: () => parseSpec('', slip),
      parseDelta: () => parseDelta('', slip),
      parseSchema: () => parseSchema('', slip),
      mergeSpec: () => mergeSpec(null, '', slip),
      install: () => install(memoryProject(), slip),
      planInstall: () => planInstall(memoryProject(), slip),
      update: () => update(memoryProject(), slip),
      render: () => render([], builtInContent([]), slip),
      agentTools: () => agentTools(memoryProject(), slip),
      callTool: () => callTool(memoryProject(), 'status', {}, slip),
      createWorkspace: () => createWorkspace(memoryProject(), 'a', slip),
      runAgent: () => runAgent(memoryProject(), 'a', slip),
      buildDelta: () => buildDelta(slip),
    }),
  )('an option of %s', async (_, call) => {
    await expect((async () => call())()).rejects.toMatchObject(misuse('no option "misspelt"'));
  });

  test("an option's value", async () => {
    const project = memoryProject({ 'openspec/changes/a/tasks.md': '- [x] 1.1 Add the form\n' });
    await expect(project.tick('a', '1.1', { done: 'false' })).rejects.toMatchObject(misuse('true or false'));
    expect(await project.tick('a', '1.1', { done: undefined })).toBeOk();
  });

  test('a role', async () => {
    const project = memoryProject({ 'docs/a.md': 'Rules.' });
    unwrap(await project.createChange('a', { schema: 'agent-openspec' }));
    const role = 'code-reviewr';
    for (const outcome of [
      await project.canWrite('src/a.js', { role }),
      await project.canWrite('src/a.js', { role: 'Code-Reviewer' }),
      await project.roleContext(role),
      await project.stopCheck({ role: 'chek' }),
      await project.manifest('a', role),
      await project.addToManifest('a', role, [{ file: 'docs/a.md' }]),
      await callTool(project, 'change', { action: 'handoff', change: 'a', role }),
    ]) {
      expect(outcome).toBeRefused('role-unknown');
      expect(outcome.diagnostics[0].fix).toContain('Did you mean');
    }
    unwrap(await project.addToManifest('a', 'security', [{ file: 'docs/a.md' }]));
    expect(unwrap(await project.roleContext('security')).included).toEqual(['docs/a.md']);
    expect(await project.canWrite('openspec/changes/a/notes.md', { role: 'security' })).toBeOk();
  });

  test('no built-in subagent is one', async () => {
    const project = memoryProject();
    unwrap(await project.createChange('a', { schema: 'agent-openspec' }));
    for (const { name } of builtInContent([]).agents) expect(await project.roleContext(name)).toBeOk();
  });

  test('a code in a matcher', () => {
    const outcome = { ok: false, diagnostics: [{ code: 'open-task', severity: 'error', message: 'Mine.' }] };
    expect(() => expect(outcome).not.toReport('artifact-mising')).toThrow('Did you mean "artifact-missing"?');
    expect(() => expect(outcome).not.toBeRefused('workspace-kep')).toThrow('Did you mean');
    expect(outcome).toBeRefused('open-task');
    expect(outcome).not.toReport('ticket-open');
    expect(outcome).not.toReport('artifact-missing');
  });
});

test.each([new Error('down'), new TypeError('fetch failed')])(
  'a port that fails with %s gives the kind io',
  async (failure) => {
    const files = { 'openspec/specs/loans/spec.md': buildSpec(['Borrow']), 'openspec/config.yaml': 'checks: [test]' };
    const fail = () => {
      throw failure;
    };
    const fs = { ...memoryFileSystem(files), read: fail };
    await expect(createProject({ fs, clock: fakeClock() }).showSpec('loans')).rejects.toMatchObject({
      kind: 'io',
      cause: failure,
    });
    const project = memoryProject(files, { run: fail });
    unwrap(await project.createChange('a'));
    await expect(project.runChecks('a')).rejects.toMatchObject({ kind: 'io', cause: failure });
  },
);

describe('what cannot be found out opens no gate', () => {
  const FOLDER = 'openspec/changes/a';
  const atList = { path: '$change/list.md' };
  const utf16 = Buffer.from('\ufeff- [ ] 1.1 Price the caf\u00e9 menu\n', 'utf16le');
  const put = (path, content) => (project) => project.fs.put({ [`${FOLDER}/${path}`]: content });
  const failGit = (project) => {
    project.git.failure = 'broken';
  };
  const guards = {
    'no-todo': ({ files }) => Object.values(files).every((text) => !text.includes('TODO')),
    few: ({ counts }) => counts.changedFiles <= 5,
    untouched: ({ source }) => source.strayChanges.length === 0,
  };

  test.each([
    [{ use: 'file-tasks-done', with: atList }, put('list.md', utf16), 'not-utf8'],
    [{ use: 'file-tasks-done', with: atList }, put('list.md', Buffer.from('- [ ] caf\u00e9\n', 'latin1')), 'not-utf8'],
    [{ use: 'file-tasks-done', with: { path: '$change/./list.md' } }, put('list.md', utf16), 'not-utf8'],
    [{ use: 'file', with: atList }, put('list.md', utf16), 'not-utf8'],
    ['no-todo', put('list.md', utf16), 'not-utf8'],
    ['tasks-exist', put('tasks.md', utf16), 'not-utf8'],
    ['deltas-merge', put('specs/loans/spec.md', utf16), 'not-utf8'],
    [{ use: 'qa-clean', with: { ifConfigured: true } }, put('.specrail/qa.json', utf16), 'not-utf8'],
    [{ use: 'qa-clean', with: { ifConfigured: true } }, put('.specrail/qa.json', '{'), 'data-unreadable'],
    ['review-complete', put('.specrail/review-plan-0123456789.json', '{'), 'data-unreadable'],
    ['evidence', failGit, 'source-unknown'],
    ['source-unchanged', failGit, 'source-unknown'],
    [{ use: 'approved', with: { approval: 'ship' } }, failGit, 'source-unknown'],
    [{ use: 'scale-within', with: { changedFiles: 5 } }, failGit, 'scale-exceeded'],
    ['few', failGit, 'scale-exceeded'],
    ['untouched', failGit, 'source-unknown'],
  ])('%# %j', async (guard, spoil, code) => {
    const schema = {
      name: 'gated',
      artifacts: [{ id: 'notes', generates: 'notes.md', optional: true }],
      approvals: { ship: { question: 'Ship?', source: true } },
      phases: [{ id: 'build' }, { id: 'done' }],
      events: [
        { id: 'plain', from: 'build', to: 'done', guards: [guard] },
        { id: 'negated', from: 'build', to: 'done', guards: [{ not: guard }] },
      ],
    };
    const project = memoryProject({ 'openspec/config.yaml': 'checks: [test]' }, { schemas: [schema], guards });
    project.git.commit();
    unwrap(await project.createChange('a', { schema: 'gated' }));
    unwrap(await project.approve('a', 'ship'));
    spoil(project);
    expect(await project.transition('a', 'plain')).toBeRefused(code);
    expect(await project.transition('a', 'negated')).toBeRefused(code);
    const { kind, unmet } = unwrap(await project.next('a'));
    expect([kind, unmet[0].code]).toEqual(['fix', code]);
  });
});

test.each([
  ['$change/query.sql', 'guard-failed'],
  ['openspec/changes/a/./NOTES', 'guard-failed'],
  ['./named.md', 'guard-failed'],
  ['$change/absent.sql', undefined],
  ['$change/picture.png', 'not-utf8'],
  ['$change/.hidden', 'fact-unknown'],
  ['README.md', 'fact-unknown'],
  [undefined, 'guard-failed'],
])('a guard that looks for a word in %s gets %s', async (file, code) => {
  const clean = ({ files }) => !(file ? (files[file] ?? '') : JSON.stringify(structuredClone(files))).includes('TODO');
  const schema = {
    name: 'gated',
    extends: 'spec-driven',
    archive: { guards: [{ use: 'clean', with: { path: './named.md' } }] },
  };
  const project = memoryProject({ 'README.md': 'TODO', 'named.md': 'TODO' }, { schemas: [schema], guards: { clean } });
  const { path } = unwrap(await project.createChange('a', { schema: 'gated' }));
  for (const name of ['query.sql', 'NOTES', '.hidden']) project.fs.put({ [`${path}/${name}`]: 'TODO' });
  project.fs.put({ [`${path}/picture.png`]: new Uint8Array([137, 80, 0, 255]) });
  const { diagnostics } = await project.archive('a', { accept: ['no-deltas'] });
  expect(diagnostics.find(({ severity }) => severity === 'error')?.code).toBe(code);
});
