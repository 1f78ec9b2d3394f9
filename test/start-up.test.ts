// Builds the package, and watches which of its files a fresh process loads.

import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { loadBundles } from '../packages/adapters/src/runtime/bundles.ts';
import { copyBuild } from './built-package.ts';
import { lastingFolder } from './support.ts';

const MOST_FILES = 8;
const MOST_BYTES = 1_200_000;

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
    ${script};
    console.log(JSON.stringify(urls.filter((url) => url.includes('/dist/') && url.startsWith('file:'))));`;
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', watched], { cwd: work });
  const texts = JSON.parse(printed).map((url) => readFileSync(new URL(url), 'utf8'));
  const builtIns = texts.flatMap((text) => [...text.matchAll(/^import .* from "(node:.+)";$/gm)].map(([, id]) => id));
  return { texts, builtIns: [...new Set(builtIns)].sort() };
}

test('a first status loads a few files of bounded size, and no other package', () => {
  const { texts, builtIns } = loadedBy(`const { unwrap } = await import('./dist/index.js');
    const { openProject } = await import('./dist/node.js');
    unwrap(await (await openProject('.')).status('add-loans'))`);
  expect(builtIns).toEqual(['node:fs', 'node:path']);
  expect(texts.length).toBeLessThanOrEqual(MOST_FILES);
  expect(texts.join('').length).toBeGreaterThan(MOST_BYTES / 4);
  expect(texts.join('').length).toBeLessThan(MOST_BYTES);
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

test('the programs that judge a write hold none of the lazily loaded code', async () => {
  const programs = await loadBundles();
  expect(programs['hook.cjs'].length).toBeLessThan(40_000);
  expect(programs['policy.cjs'].length).toBeLessThan(440_000);
});
