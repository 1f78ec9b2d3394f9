// Builds the package, and watches which of its files a fresh process loads.

import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { unwrap } from 'specrail';
import { install } from 'specrail/adapters';
import { openProject } from 'specrail/node';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { loadBundles } from '../packages/adapters/src/runtime/bundles.ts';
import { copyBuild } from './built-package.ts';
import { lastingFolder, scratch } from './support.ts';

// No package can be found from here, so a script that loads one fails.
const work = lastingFolder();

beforeAll(() => {
  copyBuild(join(work, 'dist'));
  writeFileSync(join(work, 'package.json'), '{ "type": "module" }');
  mkdirSync(join(work, 'openspec/changes/add-loans'), { recursive: true });
  writeFileSync(join(work, 'openspec/changes/add-loans/proposal.md'), '## Why\n\nBooks are lent.\n');
});

/** The text of each built file that a script loads, and the modules of Node's that those import. */
function loadedBy(script) {
  const watched = `import { Session } from 'node:inspector';
    const urls = [];
    const session = new Session();
    session.connect();
    session.on('Debugger.scriptParsed', ({ params }) => urls.push(params.url));
    session.post('Debugger.enable');
    const asked = [];
    const { getBuiltinModule } = process;
    process.getBuiltinModule = (id) => asked.push(id) && getBuiltinModule(id);
    ${script};
    console.log(JSON.stringify([asked, urls.filter((url) => url.includes('/dist/') && url.startsWith('file:'))]));`;
  const [asked, urls] = JSON.parse(
    execFileSync(process.execPath, ['--input-type=module', '-e', watched], { cwd: work }),
  );
  const texts = urls.map((url) => readFileSync(new URL(url), 'utf8'));
  const imported = texts.flatMap((text) => [...text.matchAll(/^import.*"(node:\w+)";$/gm)].map(([, id]) => id));
  const builtIns = [...asked, ...imported];
  return { texts, builtIns: [...new Set(builtIns)].sort() };
}

test.each([
  ["status('add-loans')", 5, 410_000],
  ['validate()', 9, 650_000],
  ["next('add-loans')", 20, 1_000_000],
])('a first %s loads a few ASCII files of bounded size, and no other package', (call, mostFiles, mostBytes) => {
  const { texts, builtIns } = loadedBy(`const { openProject } = await import('./dist/node.js');
    await (await openProject('.')).${call}`);
  expect(builtIns).toEqual(['node:fs', 'node:path']);
  expect(texts.length).toBeLessThanOrEqual(mostFiles);
  expect(texts.join('').length).toBeGreaterThan(mostBytes / 2);
  expect(texts.join('').length).toBeLessThan(mostBytes);
  expect(Buffer.byteLength(texts.join(''))).toBe(texts.join('').length);
});

test('a prepared schema is the one that its YAML gives, and a copy with other text is read anew', () => {
  const script = `import assert from 'node:assert/strict';
    import { parseSchema } from './dist/index.js';
    import { builtInSchemas as schemas } from './dist/schemas.js';
    const plain = schemas.map((schema) => ({ ...schema }));
    for (const [i, schema] of schemas.entries()) {
      assert.equal(Object.getOwnPropertySymbols(schema).length, 1);
      assert.deepEqual(parseSchema(schema, { schemas }), parseSchema(plain[i], { schemas: plain }));
    }
    const overBare = (list) => {
      const bare = { name: 'comet-full', artifacts: [{ id: 'notes', generates: 'notes.md' }] };
      return parseSchema(list.find(({ name }) => name === 'comet-hotfix'), { schemas: [bare] });
    };
    assert(overBare(schemas).diagnostics.some(({ line }) => line > 0));
    assert.deepEqual(overBare(schemas), overBare(plain));
    schemas[0].yaml += '\\nmisspelt: true';
    assert.equal(parseSchema(schemas[0]).diagnostics[0].code, 'unknown-key');
    console.log(schemas.length);`;
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', script], { cwd: work });
  expect(Number(printed)).toBeGreaterThan(5);
});

test.each(['index', 'testing', 'schemas'])('%s.js loads nothing of Node', (entry) => {
  expect(loadedBy(`await import('./dist/${entry}.js')`).builtIns).toEqual([]);
});

test('of the entries that need no skills, none loads them', () => {
  const loadsSkills = (entry) =>
    loadedBy(`await import('./dist/${entry}.js')`).texts.some((text) => text.includes('# Systematic debugging'));
  expect(['index', 'node', 'testing', 'schemas'].filter(loadsSkills)).toEqual(['schemas']);
});

// The build writes ASCII, so it spells 用户, which the guides and the instructions both use, as escapes.
const hasChinese = (text) => /用户|\\u7528\\u6237/i.test(text);

test('only a call that needs the Chinese text loads it', async () => {
  const loadsChinese = (script) => loadedBy(script).texts.some(hasChinese);
  const opened = "const project = await (await import('./dist/node.js')).openProject('.')";
  const instructions = `${opened}; await project.instructions('add-loans', 'specs')`;
  expect(loadsChinese(`${instructions}; await project.next('add-loans')`)).toBe(false);
  writeFileSync(join(work, 'openspec/config.yaml'), 'language: zh\n');
  onTestFinished(() => rmSync(join(work, 'openspec/config.yaml')));
  expect(loadsChinese(`await import('./dist/index.js'); ${opened}; await project.status('add-loans')`)).toBe(false);
  expect(loadsChinese(instructions)).toBe(true);
  const programs = Object.entries(await loadBundles());
  expect(programs.flatMap(([name, text]) => (hasChinese(text) ? name : []))).toEqual(['zh.cjs']);
});

test('each job of the installed programs runs a bounded part of them', async () => {
  const root = scratch();
  const project = await openProject(root, { durable: false });
  unwrap(await install(project, { platforms: ['claude'] }));
  unwrap(await project.createChange('pay', { schema: 'comet-full' }));
  const bin = (name) => join(root, '.specrail/bin', name);

  /** The head of a job's bytecode names the parts that it ran. */
  function bytesRun(program, job, [launcher, ...args], ...messages) {
    const input = messages.map((message) => `${JSON.stringify(message)}\n`).join('');
    execFileSync(process.execPath, [bin(launcher), ...args], { cwd: root, input, stdio: 'pipe' });
    const [, ...names] = readFileSync(bin(`cache.${program}.${job}`), 'latin1')
      .split('\n')[0]
      .split('\t');
    const parts = runInNewContext(readFileSync(bin(program), 'utf8'));
    return names.map((name) => String(parts[name])).join('').length;
  }
  const write = { tool_name: 'Write', tool_input: { file_path: 'openspec/changes/pay/proposal.md' } };
  const status = { tool: 'status', input: { change: 'pay' } };
  expect(bytesRun('policy.cjs', 'tool', ['hook.cjs', 'claude', 'tool'], write)).toBeLessThan(400_000);
  expect(bytesRun('library.cjs', 'start', ['hook.cjs', 'claude', 'start'], {})).toBeLessThan(860_000);
  expect(bytesRun('library.cjs', 'call', ['server.cjs', 'call'], status)).toBeLessThan(790_000);
  expect(bytesRun('library.cjs', 'serve', ['server.cjs'])).toBeLessThan(1_150_000);
});

test('the programs that judge a write hold none of the lazily loaded code', async () => {
  const programs = await loadBundles();
  expect(programs['hook.cjs'].length).toBeLessThan(2500);
  expect(programs['answer.cjs'].length).toBeLessThan(43_000);
  expect(programs['policy.cjs'].length).toBeLessThan(465_000);
});
