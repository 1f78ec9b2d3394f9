// Times a write decision in a fresh process against an empty Node script, in an empty environment.
// Usage: node scripts/time-hook.mjs [built folder, default dist] [runs, default 60]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { makeProject, writeProject } from '../bench/make-project.mjs';

const [built = 'dist', runs = 60] = process.argv.slice(2);
const load = (entry) => import(pathToFileURL(resolve(built, `${entry}.js`)).href);
const [{ unwrap }, { openProject }, { install }] = await Promise.all(['index', 'node', 'adapters'].map(load));

const scratch = mkdtempSync(join(tmpdir(), 'specrail-hook-'));
writeProject(scratch, { 'empty.js': '', 'empty.mjs': '' });
const cases = ['empty.js', 'empty.mjs'].map((name) => ({ name, args: [join(scratch, name)], isDenied: false }));
for (const size of ['small', 'large']) {
  for (const schema of [undefined, 'comet-full']) {
    const cwd = join(scratch, `${size}-${schema}`);
    writeProject(cwd, makeProject(size));
    const project = await openProject(cwd);
    unwrap(await install(project, { platforms: ['claude'] }));
    if (schema) unwrap(await project.createChange('governing', { schema }));
    const payload = {
      cwd,
      hook_event_name: 'PreToolUse',
      tool_name: 'Write',
      tool_input: { file_path: join(cwd, 'src/a.js') },
    };
    const { hooks } = JSON.parse(readFileSync(join(cwd, '.claude/settings.json'), 'utf8'));
    const args = ['-e', hooks.PreToolUse[0].hooks[0].command.split('"')[1], 'claude', 'tool'];
    cases.push({
      name: `${size}, ${schema ?? 'no phases'}`,
      args,
      cwd,
      input: JSON.stringify(payload),
      isDenied: Boolean(schema),
    });
  }
}

// The cases take turns, so that a busy machine slows them all alike.
const times = cases.map(() => []);
for (let run = 0; run < runs; run++) {
  for (const [i, { name, args, cwd, input, isDenied }] of cases.entries()) {
    const start = performance.now();
    const { status, stdout } = spawnSync(process.execPath, args, { cwd, input, env: {}, encoding: 'utf8' });
    times[i].push(performance.now() - start);
    if (status !== 0 || stdout.includes('denied this write') !== isDenied || (stdout !== '') !== isDenied)
      throw new Error(`${name}: ${stdout}`);
  }
}
rmSync(scratch, { recursive: true });

const summaries = times.map((list) => list.sort((a, b) => a - b)).map((list) => [list[0], list[list.length >> 1]]);
const cell = (i, column) =>
  `${summaries[i][column].toFixed(1)} ms, ${(summaries[i][column] / summaries[0][column]).toFixed(2)}x`;
console.table(Object.fromEntries(cases.map(({ name }, i) => [name, { least: cell(i, 0), median: cell(i, 1) }])));
