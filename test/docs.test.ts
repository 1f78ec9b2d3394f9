import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { checkSchema } from 'specrail';
import { builtInSchemas } from 'specrail/schemas';
import { buildDelta, buildSpec, memoryProject, runAgent } from 'specrail/testing';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { scratch } from './support.ts';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const OUT = join(ROOT, '.docs-check');
const MANUAL = readdirSync(join(ROOT, 'docs'), { recursive: true }).filter((name) => name.endsWith('.md'));
const PAGES = ['README.md', 'examples/README.md', ...MANUAL.map((name) => `docs/${name.replaceAll('\\', '/')}`)];
const read = (page) => readFileSync(join(ROOT, page), 'utf8');

const blocksOf = (languages) =>
  PAGES.flatMap((page) =>
    [...read(page).matchAll(new RegExp(`^\`\`\`(?:${languages})\n([\\s\\S]*?)^\`\`\`$`, 'gm'))].map(([, code], i) => ({
      name: `${page.replace(/\W/g, '-')}-${i + 1}`,
      code,
    })),
  );

// Each block is a whole module, run in a small committed project.
const blocks = blocksOf('ts|js').map((block) => ({ ...block, file: join(OUT, `${block.name}.ts`) }));
rmSync(OUT, { recursive: true, force: true });
mkdirSync(OUT);
for (const { file, code } of blocks) writeFileSync(file, `${code}export {};\n`);
afterAll(() => rmSync(OUT, { recursive: true }));

test('the code in the docs compiles', () => {
  writeFileSync(
    join(OUT, 'tsconfig.json'),
    JSON.stringify({ extends: '../tsconfig.json', include: ['*.ts', '../assets.d.ts'], files: [] }),
  );
  const { stdout, status } = spawnSync(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), '-p', OUT], {
    encoding: 'utf8',
  });
  expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
});

const isTestFile = ({ code }) => code.includes("from 'vitest'");
describe('tests in the docs', async () => {
  for (const { file } of blocks.filter(isTestFile)) await import(file);
});

test.each(blocks.filter((block) => !isTestFile(block)))('$name runs', async ({ file }) => {
  const folder = scratch({
    'package.json': '{ "dependencies": { "react": "19" } }\n',
    'openspec/config.yaml': 'checks: none\n',
    'openspec/specs/loans/spec.md': buildSpec(['Borrow']),
    'openspec/changes/longer-loans/specs/loans/spec.md': buildDelta({ added: ['Renew'] }),
  });
  for (const command of [
    'init -q -b main',
    'config user.name docs',
    'config user.email docs@example.com',
    'add -A',
    'commit -qm start',
  ]) {
    execFileSync('git', command.split(' '), { cwd: folder });
  }
  const quiet = vi.spyOn(console, 'log').mockImplementation(() => {});
  process.chdir(folder);
  onTestFinished(() => {
    process.chdir(ROOT);
    quiet.mockRestore();
  });
  await expect(import(file)).resolves.toBeDefined();
});

test('no block only defines what it shows', () => {
  expect(blocks.filter(({ code }) => /^export /m.test(code)).map(({ name }) => name)).toEqual([]);
});

test('the schemas in the docs load with no warning, and can be finished', async () => {
  const schemas = blocksOf('yaml').filter(({ code }) => /^artifacts:/m.test(code));
  expect(schemas).not.toEqual([]);
  for (const { code: yaml } of schemas) {
    expect(checkSchema(yaml, { schemas: builtInSchemas }).diagnostics).toEqual([]);
    const project = memoryProject({}, { schemas: [{ name: 'shown', yaml }] });
    expect(await runAgent(project, 'demo', { schema: 'shown' })).toBeOk();
  }
});

test('every link between pages leads somewhere, and the README lists every page', () => {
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
      return existsSync(path) && (!anchor || anchorsOf(path).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
  expect(PAGES.filter((page) => page.startsWith('docs/') && !read('README.md').includes(`(${page})`))).toEqual([]);
});
