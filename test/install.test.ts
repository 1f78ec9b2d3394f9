import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { unwrap } from 'specrail';
import { detectPlatforms, install, planInstall, planUninstall, platforms, uninstall, update } from 'specrail/adapters';
import { openProject } from 'specrail/node';
import { memoryProject } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { writeProject } from '../bench/make-project.mjs';
import { CASES, scratch, treeOf } from './support.ts';

const CONFIG = { 'openspec/config.yaml': 'schema: spec-driven\n' };
const skill = (body) => ({ content: { skills: [{ name: 'house-style', description: 'Use when writing', body }] } });
const SKILL = '.claude/skills/house-style/SKILL.md';
const warningsOf = ({ diagnostics }) =>
  diagnostics.filter(({ severity }) => severity !== 'info').map(({ code, file }) => [code, file]);

async function onDisk(files = CONFIG) {
  const root = scratch(files);
  return {
    root,
    project: await openProject(root, { durable: false }),
    files: () => treeOf(root, 'utf8'),
    put: (more) => writeProject(root, more),
  };
}

test('generated-file-edited-by-hand', async () => {
  const { project, files, put } = await onDisk(treeOf(join(CASES, 'generated-file-edited-by-hand/before'), 'utf8'));
  unwrap(await install(project, { platforms: ['claude'], ...skill('Old') }));
  const theirs = { [SKILL]: `${files()[SKILL]}My line\n`, '.claude/commands/specrail/mine.md': 'Mine\n' };
  put(theirs);

  const newer = await install(project, { platforms: ['claude'], ...skill('New') });
  expect(warningsOf(newer)).toEqual([['file-kept', SKILL]]);
  expect(unwrap(newer).kept).toEqual([SKILL]);
  expect(files()).toMatchObject(theirs);

  expect(unwrap(await update(project, { overwrite: true })).written).toEqual([SKILL, '.specrail/install.json']);
  expect(files()[SKILL]).toMatch(/\nNew\n$/);
  expect(files()['.claude/commands/specrail/mine.md']).toBe('Mine\n');
});

test("every platform installs together, repeats as nothing, and gives back the user's bytes", async () => {
  const before = {
    ...CONFIG,
    'AGENTS.md': '# Ours\r\nBe kind.',
    'CLAUDE.md': 'Mine\n',
    '.claude/settings.json':
      '{\n    // why\n    "env": {"TOKEN": "hush-hush"},\n    "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": []}]}\n}',
    '.codex/config.toml': '# mine\nmodel = "x"\n\n[mcp_servers.other]\ncommand = "y"\n',
    '.vscode/mcp.json': '\ufeff{\r\n\t"inputs": [],\r\n}\r\n',
    '.gemini/settings.json': '{}',
  };
  const { project, files } = await onDisk(before);
  const first = await install(project, { platforms });
  expect(warningsOf(first)).toEqual([]);
  expect(unwrap(first).platforms).toHaveLength(55);
  expect(unwrap(first).todo).toContainEqual(expect.stringMatching(/^Codex CLI: .*\/hooks/));
  expect(files()['.specrail/install.json']).not.toContain('hush-hush');
  expect(unwrap(await update(project))).toMatchObject({ written: [], removed: [], kept: [] });
  unwrap(await uninstall(project));
  expect(files()).toEqual(before);
});

describe('in memory', () => {
  test('install sets up an empty project, and a preview writes nothing until it is applied', async () => {
    const project = memoryProject();
    const { plan, ...preview } = unwrap(await planInstall(project, { platforms: ['windsurf'] }));
    expect(preview.written).toEqual(
      expect.arrayContaining(['openspec/config.yaml', '.specrail/bin/hook.cjs', '.specrail/bin/server.mjs']),
    );
    expect(preview).toEqual(unwrap(await install(memoryProject(), { platforms: ['devin'] })));
    expect(warningsOf(await update(project))).toEqual([['not-installed', undefined]]);
    unwrap(await project.apply(plan));
    expect(unwrap(await update(project))).toMatchObject({ platforms: ['devin'], written: [] });
    expect(unwrap(await planUninstall(project)).removed).toContain('.specrail/install.json');
  });

  test('what platforms share stays until the last one goes', async () => {
    const project = memoryProject(CONFIG);
    unwrap(await install(project, { platforms: ['codex'], content: { ...skill('Text').content, rule: 'Rule' } }));
    expect(unwrap(await install(project, { platforms: ['zed'] })).platforms).toEqual(['codex', 'zed']);
    const { removed } = unwrap(await uninstall(project, { platforms: ['codexcli'] }));
    expect(removed).toContain('.codex/hooks.json');
    expect(removed.filter((path) => !path.startsWith('.codex/'))).toEqual([]);
    expect(unwrap(await uninstall(project)).removed).toEqual(
      expect.arrayContaining(['AGENTS.md', '.agents/skills/house-style/SKILL.md']),
    );
  });

  test("a record of the user's is remembered, and can be named by its id", async () => {
    const project = memoryProject(CONFIG);
    unwrap(
      await install(project, { platforms: [{ id: 'acme', name: 'Acme', skills: ['.acme/skills'] }], ...skill('Text') }),
    );
    expect(unwrap(await install(project, { platforms: ['acme'] }))).toMatchObject({
      platforms: ['acme'],
      written: [],
      removed: [],
    });
    expect(unwrap(await uninstall(project, { platforms: ['acme'] })).removed).toContain(
      '.acme/skills/house-style/SKILL.md',
    );
  });

  test.each([
    [['.github/workflows/ci.yml', '.agents/notes.md'], []],
    [
      ['.github/copilot-instructions.md', '.windsurf/a'],
      ['github-copilot', 'devin'],
    ],
    [['.agents/skills/a/SKILL.md'], ['agents']],
    [['.agents/skills/a/SKILL.md', '.codex/config.toml'], ['codex']],
  ])('%j shows %j', async (paths, ids) => {
    const project = memoryProject(Object.fromEntries(paths.map((path) => [path, ''])));
    expect(unwrap(await detectPlatforms(project))).toEqual(ids);
    const outcome = await install(project);
    expect(outcome.ok ? outcome.value.platforms : outcome.diagnostics[0].code).toEqual(
      ids.length ? ids.toSorted() : 'platform-undetected',
    );
  });

  test("no new rule file hides the user's own", async () => {
    const project = memoryProject({ ...CONFIG, 'CLAUDE.md': 'Mine\n' });
    const { written } = unwrap(await install(project, { platforms: ['opencode'], content: { rule: 'Rule' } }));
    expect(written.filter((path) => /^[A-Z]+\.md$/.test(path))).toEqual(['CLAUDE.md']);
  });

  test.each([
    ['.claude/settings.json', '{"a": 1,}', 'claude'],
    ['.codex/config.toml', 'a = ', 'codex'],
    ['GEMINI.md', new Uint8Array([0xff, 0xfe, 0x41, 0]), 'gemini'],
  ])('an unreadable %s is left alone and reported', async (file, text, id) => {
    const outcome = await install(memoryProject({ ...CONFIG, [file]: text }), {
      platforms: [id],
      content: { rule: 'Rule' },
    });
    expect(warningsOf(outcome)).toEqual([['file-skipped', file]]);
    expect(unwrap(outcome).written).not.toContain(file);
    expect(unwrap(outcome).written).toContain('.specrail/bin/hook.cjs');
  });

  test('a file where a folder is needed costs only what belongs in that folder', async () => {
    const outcome = await install(memoryProject({ ...CONFIG, '.clinerules': 'Mine' }), {
      platforms: ['cline'],
      content: { rule: 'Rule' },
    });
    expect(warningsOf(outcome)).toContainEqual(['file-skipped', '.clinerules/specrail.md']);
    expect(outcome.ok).toBe(true);
  });
});

describe('on disk', () => {
  test('a checkout with CRLF line ends is no edit', async () => {
    const { project, files, put } = await onDisk();
    unwrap(await install(project, { platforms: ['claude', 'codex'] }));
    put(Object.fromEntries(Object.entries(files()).map(([path, text]) => [path, text.replace(/\r?\n/g, '\r\n')])));
    expect(unwrap(await update(project))).toMatchObject({ written: [], kept: [] });
    unwrap(await uninstall(project));
    expect(Object.keys(files())).toEqual(Object.keys(CONFIG));
  });

  test('the programs stay while a hook that cannot be removed still names them', async () => {
    const { project, files, put } = await onDisk();
    unwrap(await install(project, { platforms: ['claude'] }));
    put({ '.claude/settings.json': files()['.claude/settings.json'].replace('"timeout": 30', '"timeout": 5') });
    expect(unwrap(await uninstall(project)).kept).toEqual(['.claude/settings.json']);
    expect(files()).toHaveProperty(['.specrail/bin/hook.cjs']);
    unwrap(await uninstall(project, { overwrite: true }));
    expect(files()).toEqual(CONFIG);
  });

  test('linked files are written once, and nothing goes through a link that leaves the project', async () => {
    const { root, project, files } = await onDisk({ ...CONFIG, 'AGENTS.md': 'Mine\n' });
    const outside = scratch();
    mkdirSync(join(root, '.gemini'));
    symlinkSync('AGENTS.md', join(root, 'GEMINI.md'));
    symlinkSync(outside, join(root, '.codex'));
    const outcome = await install(project, { platforms: ['codex', 'gemini'], content: { rule: 'Rule' } });
    expect(unwrap(outcome).kept).toContain('.codex/hooks.json');
    expect(readdirSync(outside)).toEqual([]);
    expect(files()['AGENTS.md']).toBe(
      'Mine\n\n<!-- specrail:start -->\n<!-- prettier-ignore-start -->\nRule\n\n<!-- prettier-ignore-end -->\n<!-- specrail:end -->\n',
    );
    unwrap(await uninstall(project));
    expect(readFileSync(join(root, 'GEMINI.md'), 'utf8')).toBe('Mine\n');
  });
});

test('protects a linked settings file under both its names, and the file that overrides it', async () => {
  const { root, project, files } = await onDisk({ ...CONFIG, 'team/claude.json': '{}\n', '.claude/keep': '' });
  symlinkSync('../team/claude.json', join(root, '.claude/settings.json'));
  unwrap(await install(project, { platforms: ['claude'] }));
  expect(JSON.parse(files()['.specrail/bin/settings.json']).protect.sort()).toEqual([
    '.claude/settings.json',
    '.claude/settings.local.json',
    '.mcp.json',
    'team/claude.json',
  ]);
});

describe('the built-in content', () => {
  const own =
    'name: mine\nartifacts: [{ id: notes, generates: notes.md }]\nroles: [{ id: scribe, writes: [$change/notes.md] }]\n';

  test("covers the project's own schemas, and a broken one costs only itself", async () => {
    const files = {
      ...CONFIG,
      'openspec/schemas/mine/schema.yaml': own,
      'openspec/schemas/bad/schema.yaml': 'name: [',
    };
    const outcome = await install(memoryProject(files), { platforms: ['claude'] });
    expect(warningsOf(outcome)).toEqual([['yaml-invalid', 'openspec/schemas/bad/schema.yaml']]);
    expect(unwrap(outcome).written).toEqual(
      expect.arrayContaining([
        '.claude/skills/workflow-mine/SKILL.md',
        '.claude/agents/scribe.md',
        '.claude/commands/specrail/propose.md',
        '.claude/rules/specrail.md',
      ]),
    );
  });

  test('is the same after a set-up with another schema, and follows the options last chosen', async () => {
    const project = memoryProject();
    unwrap(await install(project, { platforms: ['claude'], schema: 'superharness' }));
    expect(unwrap(await update(project)).written).toEqual([]);
    expect(unwrap(await update(project, { superpowers: true })).removed).toContain(
      '.claude/skills/brainstorming/SKILL.md',
    );
    expect(unwrap(await update(project)).written).toEqual([]);
  });
});
