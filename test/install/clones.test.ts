import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unwrap } from 'specrail';
import { checkInstall, install, uninstall, update } from 'specrail/adapters';
import { openProject } from 'specrail/node';
import { expect, test } from 'vitest';
import { writeProject } from '../../bench/make-project.mjs';
import { codesOf, git, scratch } from '../support.ts';

async function installed(files) {
  const root = scratch(files);
  git(root, 'init');
  const project = await openProject(root, { durable: false });
  return { root, project, outcome: await install(project, { platforms: ['claude'] }) };
}

function cloneOf(root) {
  const clone = scratch();
  git(root, 'add', '-A');
  git(root, 'commit', '-m', 'Install');
  git(root, 'clone', root, clone);
  return clone;
}

const json = (root, file) => JSON.parse(readFileSync(join(root, file), 'utf8'));

function write(cwd) {
  const { command } = json(cwd, '.claude/settings.json').hooks.PreToolUse[0].hooks[0];
  const input = JSON.stringify({ tool_name: 'Write', cwd, tool_input: { file_path: 'src/a.ts' } });
  const env = { ...process.env, CLAUDE_PROJECT_DIR: cwd };
  return spawnSync(command, { shell: true, cwd, input, env, encoding: 'utf8' });
}

test.each([
  'bin/\nobj/\n',
  '[Bb]in\r\n*.mjs\r\n*.cjs',
  '**/bin/*\ninstall.json\n',
  '.specrail/\n',
  '.*\n!.claude\n!.gitignore\n!.mcp.json\n!.prettierignore\n',
])('a clone works under the ignore rules %j, which uninstall gives back', async (rules) => {
  const { root, project, outcome } = await installed({ '.gitignore': rules });
  expect(outcome.diagnostics).toEqual([]);
  expect(unwrap(await update(project)).written).toEqual([]);
  const clone = cloneOf(root);
  expect(write(clone)).toMatchObject({ status: 0, stdout: '' });
  expect(git(clone, 'status', '--porcelain')).toBe('');
  unwrap(await uninstall(project));
  expect(readFileSync(join(root, '.gitignore'), 'utf8')).toBe(rules);
});

test("a client's ignored settings stay ignored, with a warning until git has them", async () => {
  const { root, project, outcome } = await installed({ '.gitignore': '.claude/\n' });
  expect(codesOf(outcome, 'warning')).toEqual(['install-ignored']);
  expect(unwrap(await checkInstall(project)).platforms).toMatchObject([{ hooks: 'ready', reachesClones: false }]);
  git(root, 'add', '-f', '.claude');
  expect((await checkInstall(project)).diagnostics).toEqual([]);
});

test.each(['.specrail/', '.specrail/*'])(
  'an install that is ignored as a whole, with %s, stays personal',
  async (rule) => {
    const { outcome } = await installed({ '.gitignore': `.claude/\n.mcp.json\n${rule}\n` });
    expect(unwrap(outcome).written).not.toContain('.gitignore');
    expect([codesOf(outcome, 'warning'), codesOf(outcome, 'info')]).toEqual([[], ['install-ignored']]);
  },
);

test('a clone whose guards need a package is told to install it', async () => {
  const { root } = await installed({});
  writeProject(root, { '.specrail/guards.mjs': "export { default } from 'absent-guards';" });
  const clone = cloneOf(root);
  expect(write(clone).output.join()).toContain('npm install');
  const server = spawnSync(process.execPath, ['.specrail/bin/server.mjs'], { cwd: clone, encoding: 'utf8' });
  expect(server.stderr).toContain('npm install');
});

test('the server says so in one line when it is started outside the project', async () => {
  const { args } = json((await installed({})).root, '.mcp.json').mcpServers.specrail;
  expect(spawnSync(process.execPath, args, { cwd: scratch(), encoding: 'utf8' })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^specrail: no install at or above .*\n$/),
  });
});
