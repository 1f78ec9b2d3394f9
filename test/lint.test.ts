import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { scratch } from './support.ts';

const inCheckout = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const LAYERS = 'base ports plan markdown spec schema trace workflow context review+qa project'.split(' ');
const FOLDERS = LAYERS.flatMap((layer) => layer.split('+'));
const heightOf = (folder) => LAYERS.findIndex((layer) => layer.split('+').includes(folder));
const RULES = ['correctness/noNodejsModules', 'style/noRestrictedImports', 'style/noRestrictedGlobals'];

/** Of the given pairs of a folder and a line of code, those that the project's lint rules refuse. */
function refused(lines) {
  const { $schema, vcs, ...config } = JSON.parse(readFileSync(inCheckout('biome.json'), 'utf8'));
  const files = lines.map(([folder, line], i) => [`packages/${folder}/probe-${i}.ts`, `${line}\n`]);
  const cwd = scratch({ 'biome.json': JSON.stringify(config), ...Object.fromEntries(files) });
  const args = [
    inCheckout('node_modules/@biomejs/biome/bin/biome'),
    'lint',
    '--reporter=github',
    '--max-diagnostics=none',
  ];
  const reports = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' }).stdout.split('\n');
  const errors = reports.filter((report) => RULES.some((rule) => report.startsWith(`::error title=lint/${rule},`)));
  return lines.filter((_, i) => errors.some((report) => report.includes(`probe-${i}.ts`)));
}

const importing = (folder, source) => [folder, `export * from '${source}';`];

test('every folder of core has a layer', () => {
  const folders = readdirSync(inCheckout('packages/core/src'), { withFileTypes: true }).filter((e) => e.isDirectory());
  expect(folders.map(({ name }) => name).sort()).toEqual(FOLDERS.toSorted());
});

test('a folder of core imports only from the layers below it', () => {
  const pairs = (keep) =>
    FOLDERS.flatMap((from) =>
      FOLDERS.filter((to) => keep(heightOf(from), heightOf(to))).map((to) =>
        importing(`core/src/${from}`, `../${to}/x.ts`),
      ),
    );
  const upward = pairs((i, j) => i < j);
  expect(refused([...upward, ...pairs((i, j) => i > j)])).toEqual(upward);
});

test('portable code cannot reach Node, and workspaces import one way', () => {
  const core = ['core/src', 'core/src/project/review', ...FOLDERS.map((folder) => `core/src/${folder}`)];
  const wrong = [
    ...[...core, 'schemas/src', 'adapters/src/testing'].flatMap((folder) => [
      [folder, "import 'node:fs';"],
      [folder, 'process.cwd();'],
      importing(folder, 'specrail/node'),
    ]),
    ...core.flatMap((folder) => [
      importing(folder, '@specrail/schemas'),
      importing(folder, '@specrail/adapters'),
      importing(folder, '../../../adapters/src/index.ts'),
    ]),
    importing('schemas/src', '@specrail/adapters'),
    importing('adapters/src/node', '../../../core/src/base/text.ts'),
  ];
  const right = [
    ['adapters/src/node', "import 'node:fs';"],
    importing('adapters/src/node', '@specrail/schemas'),
    importing('schemas/src', '@specrail/core'),
  ];
  expect(refused([...wrong, ...right])).toEqual(wrong);
});
