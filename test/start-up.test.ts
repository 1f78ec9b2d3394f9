import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const REPOSITORY = join(import.meta.dirname, '..');
const MOST_BYTES = 1_100_000;

test('importing specrail/node loads a bounded amount of code, and no other package', () => {
  const built = mkdtempSync(join(tmpdir(), 'specrail-built-'));
  onTestFinished(() => rmSync(built, { recursive: true }));
  const tsup = ['node_modules/tsup/dist/cli-default.js', '--no-dts', '--out-dir', built];
  execFileSync(process.execPath, tsup, { cwd: REPOSITORY });
  const loaded = new Set(['./node.js']);
  let bytes = 0;
  for (const file of loaded) {
    if (!file.startsWith('./')) continue;
    const text = readFileSync(join(built, file), 'utf8');
    bytes += text.length;
    for (const [, imported] of text.matchAll(/^(?:import|(?:import .*|}) from) "([^"]+)";$/gm)) loaded.add(imported);
  }
  expect([...loaded].filter((file) => !file.startsWith('./')).sort()).toEqual(['node:fs', 'node:path']);
  expect(bytes).toBeGreaterThan(MOST_BYTES / 2);
  expect(bytes).toBeLessThan(MOST_BYTES);
});
