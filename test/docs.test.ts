// Plays every page of the manual as a reader would, on a fresh build of the package, and checks what the page shows.
//
// A page's blocks run in order, in one folder. The words after a block's language say what it is:
//
//   ```ts or ```js        A whole program, which is run. `ts` is also type-checked. One that imports vitest is a test.
//   ```sh run             Commands, which are run and must succeed. With `sh run fails`, they must fail.
//   ```text output        All that the last program or commands printed. Any language will do: `json output`.
//   ```md file=a/b.md     A file that the reader writes. The sentence before the block must name it.
//   ```md shows=a/b.md    What that file holds now. The sentence before the block must name it too.
//
// In `output` and `shows`, `…` stands for any text within a line, and a line of only `…` for any lines.
// Other blocks are not run. Output never goes in a comment, so a `console.log` may have none beside or below it.
//
// The README and the tutorial start in an empty folder, and each guide in a copy of the tutorial's finished project.
// Every other page starts in the committed project `SAMPLE`. To play one page: npx vitest run test/docs -t gate.md

import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { checkSchema } from 'specrail';
import { builtInSchemas } from 'specrail/schemas';
import { buildDelta, buildSpec, memoryProject, runAgent } from 'specrail/testing';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { writeProject } from '../bench/make-project.mjs';
import { blocksIn, installPackage, isProgram, isVitestFile, play, ROOT, toJavaScript } from './docs-blocks.ts';
import { read } from './manual.ts';
import { lastingFolder } from './support.ts';

const SAMPLE = {
  'package.json': '{ "dependencies": { "react": "19" } }\n',
  'openspec/config.yaml': 'checks: none\n',
  'openspec/specs/loans/spec.md': buildSpec(['Borrow']),
  'openspec/changes/longer-loans/specs/loans/spec.md': buildDelta({ added: ['Renew'] }),
};
const COMMIT = { place: 'SAMPLE', run: true, code: 'git init -qb main; git add -A; git commit -qm start' };

const TUTORIAL = 'docs/tutorial.md';
const MANUAL = readdirSync(join(ROOT, 'docs'), { recursive: true }).filter((name) => name.endsWith('.md'));
const PAGES = ['README.md', 'examples/README.md', ...MANUAL.map((name) => `docs/${name.replaceAll('\\', '/')}`)];
const blocks = PAGES.flatMap((page) => blocksIn(page));
const nameOf = (place) => place.replace(/\W/g, '-');

const work = lastingFolder();
installPackage(work);

const played = new Map();

/** Plays a page, once, and gives the folder that it leaves. */
function folderAfter(page) {
  if (played.has(page)) return played.get(page);
  const folder = join(work, nameOf(page), 'project');
  if (page.startsWith('docs/guides/')) cpSync(folderAfter(TUTORIAL), folder, { recursive: true });
  else if (page !== 'README.md' && page !== TUTORIAL) {
    writeProject(folder, SAMPLE);
    play([COMMIT], folder, work);
  }
  play(blocksIn(page), folder, work);
  played.set(page, folder);
  return folder;
}

test.each(PAGES.filter((page) => blocksIn(page).length > 0))('%s does what it shows', (page) => {
  folderAfter(page);
});

describe('tests in the docs', async () => {
  mkdirSync(join(work, 'tests'));
  for (const { place, code } of blocks.filter(isVitestFile)) {
    const file = join(work, 'tests', `${nameOf(place)}.mjs`);
    writeFileSync(file, toJavaScript(code));
    await import(file);
  }
});

describe('playing a page', () => {
  const fence = (info, code) => `Here is \`a.txt\`:\n\n~~~${info}\n${code}\n~~~\n`;
  const playing = (...parts) => play(blocksIn('page.md', parts.join('\n')), join(work, 'trial'), work);
  const prints = fence('sh run', 'echo one 1; echo two; echo three');

  test('accepts output with parts left out', () => {
    expect(() => playing(prints, fence('text output', 'one …\n…\nthree'))).not.toThrow();
  });

  test.each([
    ['wrong output', fence('js', 'console.log(1 + 1)'), fence('text output', '3')],
    ['output that lacks a line', prints, fence('text output', 'one …\nthree')],
    ['output of nothing', fence('sh', 'echo one'), fence('text output', 'one')],
    ['a file that holds other text', fence('text file=a.txt', 'one'), fence('text shows=a.txt', 'two')],
    ['a file that the page does not name', fence('text file=b.txt', 'one')],
    ['a command that fails', fence('sh run', 'false\ntrue')],
    ['a command that should fail', fence('sh run fails', 'true')],
    ['a misspelt mark', prints, fence('text ouptut', 'four')],
  ])('fails on %s', (_, ...parts) => {
    expect(() => playing(...parts)).toThrow(/page\.md:\d+/);
  });
});

test('no output stands in a comment', () => {
  const commented = /console\.log\(.*(; *\/\/|\n *\/\/)/;
  expect(blocks.filter(({ code }) => commented.test(code)).map(({ place }) => place)).toEqual([]);
});

test('no program only defines what it shows', () => {
  expect(blocks.filter((block) => isProgram(block) && /^export /m.test(block.code))).toEqual([]);
});

test('the TypeScript in the docs compiles', () => {
  const sources = new Map(
    blocks
      .filter(({ language }) => language === 'ts')
      .map(({ place, code }) => [`${ROOT.replaceAll('\\', '/')}/${nameOf(place)}.ts`, `${code}export {};\n`]),
  );
  const { options } = ts.parseJsonConfigFileContent(JSON.parse(read('tsconfig.json')), ts.sys, ROOT);
  const host = {
    ...ts.createCompilerHost(options),
    getCurrentDirectory: () => ROOT,
    jsDocParsingMode: ts.JSDocParsingMode.ParseNone,
  };
  host.getSourceFile = (path, format) => ts.createSourceFile(path, sources.get(path) ?? ts.sys.readFile(path), format);
  const program = ts.createProgram([...sources.keys(), join(ROOT, 'assets.d.ts')], options, host);
  // Only the blocks are checked, since `npm run typecheck` checks the library.
  const faults = [...sources.keys()]
    .map((path) => program.getSourceFile(path))
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]);
  expect(ts.formatDiagnostics(faults, host)).toBe('');
});

test('the schemas in the docs load with no warning, and can be finished', async () => {
  const schemas = blocks.filter(({ language, code }) => language === 'yaml' && /^artifacts:/m.test(code));
  expect(schemas).not.toEqual([]);
  for (const { code: yaml } of schemas) {
    expect(checkSchema(yaml, { schemas: builtInSchemas }).diagnostics).toEqual([]);
    const project = memoryProject({}, { schemas: [{ name: 'shown', yaml }] });
    expect(await runAgent(project, 'demo', { schema: 'shown' })).toBeOk();
  }
});

test('every link leads to something that the package ships, and the README lists every page', () => {
  // npm packs the first three whatever `files` says.
  const shipped = ['README.md', 'LICENSE', 'package.json', ...JSON.parse(read('package.json')).files];
  const isShipped = (path) => existsSync(path) && shipped.includes(relative(ROOT, path).split(sep)[0]);
  const anchorsOf = (path) =>
    [...readFileSync(path, 'utf8').matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    [
      ...read(page)
        .replace(/`[^`\n]*`/g, '')
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
    ].flatMap(([link, target, anchor]) => {
      const path = target ? join(ROOT, dirname(page), target) : join(ROOT, page);
      return isShipped(path) && (!anchor || anchorsOf(path).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
  expect(PAGES.filter((page) => page.startsWith('docs/') && !read('README.md').includes(`(${page})`))).toEqual([]);
});
