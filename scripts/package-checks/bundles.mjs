// Checks the package inside a consumer's esbuild bundle: what one import costs, and that everything still works.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { buildSync } from 'esbuild';
import { writeProject } from '../../bench/make-project.mjs';
import { run } from './support.mjs';

const MOST_BYTES = { unwrap: 5_000, mergeSpec: 130_000 };

export function checkSizes(consumer) {
  for (const [name, most] of Object.entries(MOST_BYTES)) {
    const stdin = { contents: `export { ${name} } from 'specrail';`, resolveDir: consumer };
    const { length } = buildSync({ stdin, bundle: true, minify: true, format: 'esm', write: false }).outputFiles[0]
      .contents;
    console.log(`${name} alone is ${length} bytes, minified.`);
    assert(length <= most, `${name} may be at most ${most} bytes.`);
  }
}

/** `folder` is outside the consumer, so a bundle cannot fall back on an installed package. */
export async function checkBundles(consumer, folder) {
  for (const [format, extension] of Object.entries({ esm: 'mjs', cjs: 'cjs' })) {
    const outfile = join(folder, `everything.${extension}`);
    const entryPoints = [join(consumer, 'everything.mjs')];
    assert.deepEqual(buildSync({ entryPoints, outfile, bundle: true, platform: 'node', format }).warnings, []);
    await runEverything(outfile, repositoryIn(join(folder, format)));
    console.log(`Everything works in an esbuild bundle for Node, as ${format}.`);
  }
}

function repositoryIn(folder) {
  writeProject(folder, { 'README.md': '# Loans\n' });
  run(folder, 'git', 'init', '-q');
  run(folder, 'git', 'add', '-A');
  run(folder, 'git', '-c', 'user.name=check', '-c', 'user.email=check@example.com', 'commit', '-qm', 'Check');
  return folder;
}

async function runEverything(program, cwd) {
  const options = { cwd, env: { PATH: cwd }, stdio: ['pipe', 'pipe', 'inherit'], timeout: 60_000 };
  const child = spawn(process.execPath, [program], options);
  const exit = once(child, 'exit');
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function ask(id, method, params) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
    const { value } = await lines.next();
    assert(value, `${program} ended with no answer.`);
    return JSON.parse(value).result;
  }
  const clientInfo = { name: 'check', version: '1' };
  await ask(1, 'initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  const { tools } = await ask(2, 'tools/list', {});
  child.stdin.end();
  assert(tools.some(({ name }) => name === 'status'));
  assert.deepEqual(await exit, [0, null]);
}
