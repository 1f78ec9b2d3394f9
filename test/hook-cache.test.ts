import { spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { unwrap } from 'specrail';
import { install, uninstall } from 'specrail/adapters';
import { openProject } from 'specrail/node';
import { beforeAll, describe, expect, test } from 'vitest';
import { writeProject } from '../bench/make-project.mjs';
import { git, lastingFolder } from './support.ts';

const scratch = lastingFolder();
const original = join(scratch, 'original');
const HOOK = ['.specrail/bin/hook.cjs', 'claude', 'tool'];
const CACHE = '.specrail/bin/cache.json';
const MINE = 'openspec/changes/mine';
const SCHEMA_FILE = 'openspec/schemas/gated/schema.yaml';
const SCHEMA = `name: gated
artifacts: [{ id: proposal, generates: proposal.md }]
phases: [{ id: think, write: { source: false } }, { id: make, write: { source: true } }]
events: [{ id: go, from: think, to: make }]
`;

const open = (root) => openProject(root, { durable: false });

beforeAll(async () => {
  writeProject(original, { [SCHEMA_FILE]: SCHEMA, 'openspec/changes/plain/.openspec.yaml': 'schema: spec-driven\n' });
  git(original, 'init', '-q', '-b', 'main');
  const project = await open(original);
  unwrap(await install(project, { platforms: ['claude'] }));
  unwrap(await project.createChange('mine', { schema: 'gated' }));
});

const payload = (file_path) => JSON.stringify({ tool_name: 'Write', tool_input: { file_path } });
const verdictIn = (output) =>
  /error ([\w-]+)|could not check/.exec(output)?.[0].replace('error ', '') ?? (output || 'pass');

function verdict(cwd, file = 'src/a.js') {
  const { stdout, stderr } = spawnSync(process.execPath, HOOK, {
    cwd,
    env: {},
    input: payload(file),
    encoding: 'utf8',
  });
  return verdictIn(stdout + stderr);
}

/** With the parsers' program out of reach, only the cache can answer. */
function cachedVerdict(root, file?) {
  const program = join(root, '.specrail/bin/policy.cjs');
  fs.renameSync(program, `${program}.away`);
  const found = verdict(root, file);
  fs.renameSync(`${program}.away`, program);
  return found;
}

let copies = 0;
function warmed() {
  const root = join(scratch, `copy ${copies++}`);
  fs.cpSync(original, root, { recursive: true });
  expect(verdict(root)).toBe('write-denied');
  return root;
}

const replace = (root, file, from, to) =>
  fs.writeFileSync(join(root, file), fs.readFileSync(join(root, file), 'utf8').replace(from, to));

test('one run serves later writes to any path, and leaves nothing for git or for an agent', () => {
  const root = warmed();
  expect(['lib/b.js', `${MINE}/proposal.md`, CACHE].map((file) => cachedVerdict(root, file))).toEqual([
    'write-denied',
    'pass',
    'write-protected',
  ]);
  writeProject(root, { 'openspec/config.yaml': 'write: { allow: ["{doc,docs}/*.md"] }\n' });
  expect([verdict(root), cachedVerdict(root, 'docs/a.md')]).toEqual(['write-denied', 'pass']);
  expect(git(root, 'status', '--porcelain', '-uall')).not.toContain('cache.');
});

test('the cache keeps specs, the archive and .git closed in a phase that allows source', async () => {
  const root = warmed();
  unwrap(await (await open(root)).transition('mine', 'go'));
  const closed = ['openspec/specs/a/spec.md', 'openspec/changes/archive/old/tasks.md', '.git/info/exclude'];
  expect(verdict(root)).toBe('pass');
  for (const file of closed) expect(cachedVerdict(root, file)).toBe('write-protected');
});

test('the cache follows a required file as it is written', async () => {
  const root = warmed();
  replace(root, SCHEMA_FILE, 'source: false }', 'source: true, requires: [plan] }');
  replace(root, SCHEMA_FILE, 'phases:', 'state: { fields: { plan: { type: path } } }\nphases:');
  unwrap(await (await open(root)).set('mine', { plan: 'plan.md' }));
  expect([verdict(root), cachedVerdict(root)]).toEqual(['write-denied', 'write-denied']);
  fs.writeFileSync(join(root, 'plan.md'), 'First this.\n');
  expect([verdict(root), cachedVerdict(root)]).toEqual(['pass', 'pass']);
});

describe('the next decision follows', () => {
  const writing = (files) => (root) => writeProject(root, files);
  const calling = (call) => async (root) => unwrap(await call(await open(root)));

  test.each([
    ['a transition', calling((project) => project.transition('mine', 'go')), 'pass'],
    [
      'a second change',
      calling((project) => project.createChange('two', { schema: 'comet-full' })),
      'change-not-selected',
    ],
    ['a removed change', (root) => fs.rmSync(join(root, MINE), { recursive: true }), 'pass'],
    [
      'the selection',
      writing({ '.specrail/selection.json': '{"version":1,"selected":null,"parked":["mine"]}' }),
      'pass',
    ],
    ['the config', writing({ 'openspec/config.yaml': 'write: { allow: ["src/**"] }\n' }), 'pass'],
    ['the record', writing({ [`${MINE}/.specrail/workflow.json`]: '{' }), 'state-unreadable'],
    [
      "another change's schema",
      writing({ 'openspec/changes/plain/.openspec.yaml': 'schema: gated\n' }),
      'change-not-selected',
    ],
    ['a new state file', writing({ 'openspec/changes/plain/.comet.yaml': '{' }), 'change-not-selected'],
    ["the install's folder", (root) => replace(root, '.specrail/bin/settings.json', '"openspec"', '"flow"'), 'pass'],
    [
      "the install's protected files",
      (root) => replace(root, '.specrail/bin/settings.json', '".mcp.json"', '"src/*"'),
      'write-protected',
    ],
    [
      'a schema edit that keeps the size and the time',
      (root) => {
        const { atime, mtime } = fs.statSync(join(root, SCHEMA_FILE));
        replace(root, SCHEMA_FILE, 'false', 'true ');
        fs.utimesSync(join(root, SCHEMA_FILE), atime, mtime);
      },
      'pass',
    ],
  ])('%s', async (_, edit, expected) => {
    const root = warmed();
    await edit(root);
    expect([verdict(root), cachedVerdict(root)]).toEqual([expected, expected]);
  });

  test('the guards file', () => {
    const root = warmed();
    writeProject(root, { '.specrail/guards.mjs': 'export default {' });
    expect(verdict(root)).toBe('could not check');
  });

  test('the branch', async () => {
    const root = warmed();
    unwrap(await (await open(root)).transition('mine', 'go'));
    unwrap(await (await open(root)).rebindBranch('mine'));
    expect(verdict(root)).toBe('pass');
    git(root, 'symbolic-ref', 'HEAD', 'refs/heads/other');
    expect(cachedVerdict(root)).toBe('branch-drift');
  });

  test('a link, also to a change that is not listed as active', () => {
    const root = warmed();
    fs.symlinkSync('../../../src', join(root, MINE, 'out'));
    expect(verdict(root, `${MINE}/out/a.js`)).toBe('write-denied');
    fs.cpSync(join(original, MINE), join(root, 'kept'), { recursive: true });
    writeProject(root, { [SCHEMA_FILE]: SCHEMA.replace('source: false', "deny: ['$change/x']") });
    fs.symlinkSync('../../kept', join(root, 'openspec/changes/linked'));
    expect(verdict(root, `${MINE}/proposal.md`)).toBe('pass');
    expect(cachedVerdict(root, 'openspec/changes/linked/x')).toBe('could not check');
    expect(verdict(root, 'openspec/changes/linked/x')).toBe('write-denied');
  });
});

describe('the cache is passed over and written anew when it', () => {
  test.each([
    ['is cut short', (root) => fs.truncateSync(join(root, CACHE), 500)],
    ['has a changed value', (root) => replace(root, CACHE, '"source":false', '"source":true')],
    ['is from another Node', (root) => replace(root, CACHE, process.version, 'v1.0.0')],
    ['is from another build', (root) => replace(root, CACHE, /"key":"\w+/, '"key":"0')],
    ['is from another checkout', (root) => fs.copyFileSync(join(warmed(), CACHE), join(root, CACHE))],
    ['can be written by others', (root) => fs.chmodSync(join(root, CACHE), 0o666)],
  ])('%s', (_, damage) => {
    const root = warmed();
    damage(root);
    expect([cachedVerdict(root), verdict(root), cachedVerdict(root)]).toEqual([
      'could not check',
      'write-denied',
      'write-denied',
    ]);
  });
});

test('among many changes, an edit of any one counts, and so does one of the schema that several share', () => {
  const root = warmed();
  fs.rmSync(join(root, MINE), { recursive: true });
  const metadata = (i) => `openspec/changes/other-${i}/.openspec.yaml`;
  for (let i = 10; i < 35; i++) writeProject(root, { [metadata(i)]: 'schema: spec-driven\n' });
  for (const i of [10, 22, 34]) {
    expect([verdict(root), cachedVerdict(root)]).toEqual(['pass', 'pass']);
    writeProject(root, { [metadata(i)]: 'schema: gated\n' });
    expect([verdict(root), cachedVerdict(root)]).toEqual(['write-denied', 'write-denied']);
    writeProject(root, { [metadata(i)]: 'schema: spec-driven\n' });
  }
  writeProject(root, { [metadata(10)]: 'schema: gated\n', [metadata(34)]: 'schema: gated\n' });
  expect(verdict(root)).toBe('change-not-selected');
  replace(root, SCHEMA_FILE, /phases:.*/s, '');
  expect([verdict(root), cachedVerdict(root)]).toEqual(['pass', 'pass']);
});

describe("a program's bytecode", () => {
  const BYTECODE = '.specrail/bin/cache.policy.cjs.tool';
  const POLICY = '.specrail/bin/policy.cjs';

  /** The verdict of a run that needs the program, and whether that run left the bytecode as it found it. */
  function runProgram(root) {
    const fileId = () => fs.statSync(join(root, BYTECODE)).ino;
    const before = fileId();
    fs.rmSync(join(root, CACHE), { force: true });
    return [verdict(root), fileId() === before ? 'used' : 'replaced'];
  }

  test('serves later runs, and no agent may write it', () => {
    const root = warmed();
    expect(runProgram(root)).toEqual(['write-denied', 'used']);
    expect(verdict(root, BYTECODE)).toBe('write-protected');
  });

  test.each([
    ['is cut short', (root) => fs.truncateSync(join(root, BYTECODE), 5000)],
    ['is empty', (root) => fs.truncateSync(join(root, BYTECODE))],
    ['has a changed byte', (root) => replace(root, BYTECODE, /(\n.{9000}[^A]*)A/, '$1B')],
    ['is from another Node', (root) => replace(root, BYTECODE, process.version, 'v1.0.0')],
    ['is from another checkout', (root) => fs.copyFileSync(join(warmed(), BYTECODE), join(root, BYTECODE))],
    ['can be written by others', (root) => fs.chmodSync(join(root, BYTECODE), 0o666)],
  ])('is made anew when it %s', (_, damage) => {
    const root = warmed();
    damage(root);
    expect([runProgram(root), runProgram(root)]).toEqual([
      ['write-denied', 'replaced'],
      ['write-denied', 'used'],
    ]);
  });

  test('does not outlive an edit that leaves the length of the program as it was', () => {
    const root = warmed();
    replace(root, POLICY, /schema\.yaml/g, 'schema.lost');
    expect(runProgram(root)).toEqual(['state-unreadable', 'replaced']);
  });

  test('is saved again by a run that needs more of the program', () => {
    const root = warmed();
    writeProject(root, { [SCHEMA_FILE]: SCHEMA.replace('to: make', 'to: make, guards: [tasks-done]') });
    expect([runProgram(root), runProgram(root)]).toEqual([
      ['write-denied', 'replaced'],
      ['write-denied', 'used'],
    ]);
  });

  test("can still import the project's guards", () => {
    const root = warmed();
    writeProject(root, { '.specrail/guards.mjs': 'await 0; export default {};' });
    expect(runProgram(root)).toEqual(['write-denied', 'used']);
  });
});

test('a cache that cannot be written changes no answer, and leaves no file behind', () => {
  const root = warmed();
  fs.rmSync(join(root, CACHE));
  writeProject(root, { [`${CACHE}/in-the-way`]: '' });
  expect([verdict(root), verdict(root, `${MINE}/proposal.md`)]).toEqual(['write-denied', 'pass']);
  expect(fs.readdirSync(join(root, '.specrail/bin')).filter((name) => name.startsWith('cache'))).toEqual([
    'cache.answer.cjs.tool',
    'cache.json',
    'cache.policy.cjs.tool',
  ]);
});

test('hooks that run at once all answer, and leave one sound cache', async () => {
  const cwd = warmed();
  fs.rmSync(join(cwd, CACHE));
  const answers = Array.from({ length: 4 }, () => {
    const child = spawn(process.execPath, HOOK, { cwd, env: {} });
    child.stdin.end(payload('src/a.js'));
    return text(child.stderr).then(verdictIn);
  });
  expect([...(await Promise.all(answers)), cachedVerdict(cwd)]).toEqual(Array(5).fill('write-denied'));
});

test('uninstall takes the cache with it', async () => {
  const root = warmed();
  unwrap(await uninstall(await open(root)));
  expect(fs.existsSync(join(root, '.specrail/bin'))).toBe(false);
});
