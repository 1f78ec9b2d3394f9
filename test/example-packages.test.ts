import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import manifest from '../package.json' with { type: 'json' };

const examples = new URL('../examples/', import.meta.url);
const read = (path) => readFileSync(new URL(path, examples), 'utf8');

test("the examples' README installs each package that they import, at the version that is tested", () => {
  const imported = readdirSync(examples, { recursive: true })
    .filter((path) => /\.(?:mjs|ts)$/.test(path))
    .flatMap((path) =>
      Array.from(read(path).matchAll(/ from '(?!\.|node:|specrail)((?:@.+?\/)?[^/']+)/g), ([, name]) => name),
    );
  const wanted = [...new Set(imported)].map((name) => `${name}@${manifest.devDependencies[name]}`);
  expect(wanted).not.toEqual([]);
  expect(read('README.md').split(/\s+/)).toEqual(expect.arrayContaining(wanted));
});
