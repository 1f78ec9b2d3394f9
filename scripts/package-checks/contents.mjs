// Checks the installed files: what they import, what they bundle, and their source maps.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { manifest } from './support.mjs';

const MOST_MAP_BYTES = 3_500_000;

const distOf = (consumer) => join(consumer, 'node_modules/specrail/dist');
export const builtFiles = (consumer) => readdirSync(distOf(consumer)).sort();
const textsOf = (consumer, ending) =>
  builtFiles(consumer)
    .filter((file) => file.endsWith(ending))
    .map((file) => readFileSync(join(distOf(consumer), file), 'utf8'));

const packageOf = (path) => /^(?:@[^/]+\/)?[^/]+/.exec(path)[0];
const distinct = (names) => [...new Set(names)].sort();

function importedPackages(texts) {
  const specifiers = texts.flatMap((text) => ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName));
  return distinct(specifiers.filter((specifier) => !/^(?:\.|node:)/.test(specifier)).map(packageOf));
}

export function checkDependencies(consumer) {
  const declared = distinct(Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }));
  assert.deepEqual(importedPackages(textsOf(consumer, '.js')), declared, 'Declare just what the code imports.');
  for (const name of importedPackages(textsOf(consumer, '.d.ts')))
    assert(declared.includes(name), `The types import ${name}, which a consumer does not have.`);

  // The maps tell what was bundled, apart from the plugin that writes the notices.
  const sources = textsOf(consumer, '.map').flatMap((text) => JSON.parse(text).sources);
  const bundled = distinct(sources.flatMap((source) => /^.*node_modules\/(.+)/.exec(source)?.[1] ?? []).map(packageOf));
  const [notices] = textsOf(consumer, 'THIRD-PARTY-NOTICES.txt');
  assert(bundled.includes('zod'));
  for (const name of bundled) {
    assert(!declared.includes(name), `${name} is both declared and bundled.`);
    assert(notices.includes(`----\n\n${name} `), `${name} is bundled with no notice.`);
  }
}

export function checkSourceMaps(consumer) {
  const script = `import { unwrap } from 'specrail';
    try { unwrap({ ok: false, diagnostics: [] }); } catch ({ stack }) { console.log(stack); }`;
  const flags = ['--enable-source-maps', '--input-type=module'];
  const stack = execFileSync(process.execPath, [...flags, '-e', script], { cwd: consumer, encoding: 'utf8' });
  const [, file, line] = /at unwrap \(.*specrail[\\/](packages.+\.ts):(\d+):/.exec(stack) ?? assert.fail(stack);
  const source = readFileSync(new URL(`../../${file}`, import.meta.url), 'utf8');
  assert.match(source.split('\n')[line - 1], /throw new SpecrailError/);

  const files = builtFiles(consumer);
  const maps = textsOf(consumer, '.map').join('');
  for (const code of textsOf(consumer, '.js')) {
    const [, map] = /\/\/# sourceMappingURL=(\S+)\s*$/.exec(code) ?? [];
    assert(!map || files.includes(map), `${map} is missing.`);
  }
  assert(maps.length <= MOST_MAP_BYTES, `The source maps have grown to ${maps.length} bytes.`);
}
