import { unwrap } from 'specrail';
import { checkInstall, install, platforms, update } from 'specrail/adapters';
import { openProject } from 'specrail/node';
import { memoryProject } from 'specrail/testing';
import { expect, test } from 'vitest';
import { writeProject } from '../../bench/make-project.mjs';
import { codesOf, scratch } from '../support.ts';

/** `edit` gives each file's new text from its old one, or null to remove it. */
async function edited(id, edit) {
  const first = memoryProject();
  unwrap(await install(first, { platforms: [id] }));
  const files = { ...first.fs.snapshot() };
  for (const [path, change] of Object.entries(edit))
    files[path] = typeof change === 'function' ? change(files[path]) : change;
  return memoryProject(Object.fromEntries(Object.entries(files).filter(([, text]) => text !== null)));
}
const plus = (more) => (text) => JSON.stringify({ ...JSON.parse(text ?? '{}'), ...more });
const CLAUDE = '.claude/settings.json';
const LOCAL = '.claude/settings.local.json';

test('a fresh install of every platform is ready, and the check writes nothing', async () => {
  const project = memoryProject();
  unwrap(await install(project, { platforms }));
  const before = project.fs.snapshot();
  const outcome = await checkInstall(project);
  expect([outcome.diagnostics, unwrap(outcome).outdated]).toEqual([[], []]);
  for (const { id, hooks } of unwrap(outcome).platforms)
    expect([id, hooks]).toEqual([id, platforms.find((one) => one.id === id).hooks?.length ? 'ready' : 'none']);
  expect(unwrap(outcome).platforms.find(({ id }) => id === 'codex').unknown).toContainEqual(
    expect.stringContaining('/hooks'),
  );
  expect(project.fs.snapshot()).toEqual(before);
});

test('there is nothing to check before an install, and no hooks where they were left out', async () => {
  const project = memoryProject();
  expect(await checkInstall(project)).toBeRefused('not-installed');
  unwrap(await install(project, { platforms: ['claude', 'opencode'], hooks: false }));
  expect(unwrap(await checkInstall(project)).platforms.map(({ hooks }) => hooks)).toEqual(['none', 'none']);
});

const disabling = (text) =>
  plus({ hooksConfig: { disabled: [JSON.parse(text).hooks.BeforeTool[0].hooks[0].command] } })(text);

test.each([
  ['broken', 'claude', CLAUDE, plus({ disableAllHooks: true })],
  ['broken', 'claude', LOCAL, plus({ disableAllHooks: true })],
  ['broken', 'claude', CLAUDE, null],
  ['broken', 'claude', '.specrail/bin/hook.cjs', null],
  ['broken', 'codex', '.codex/config.toml', (text) => `${text}\n[features]\nhooks = false\n`],
  ['broken', 'codex', '.codex/hooks.json', plus({ version: 1 })],
  ['broken', 'gemini', '.gemini/settings.json', plus({ hooksConfig: { enabled: false } })],
  ['broken', 'gemini', '.gemini/settings.json', disabling],
  ['broken', 'qwen', '.qwen/settings.json', plus({ disableAllHooks: true })],
  ['broken', 'copilot', '.vscode/settings.json', '{ // off\n"chat.useHooks": false, }'],
  ['broken', 'copilot', '.github/copilot/settings.json', plus({ disableAllHooks: true })],
  ['broken', 'factory', '.factory/hooks.json', plus({ PreToolUse: [] })],
  ['broken', 'opencode', '.opencode/plugins/specrail.js', null],
  ['unknown', 'claude', LOCAL, '{'],
  ['unknown', 'claude', CLAUDE, (text) => `// Why\n${text}`],
  ['unknown', 'claude', CLAUDE, (text) => text.replace(/("matcher": ")/, '$1Other')],
  ['unknown', 'claude', '.specrail/bin/hook.cjs', '<<<<<<< HEAD\n'],
  ['ready', 'claude', LOCAL, plus({ disableAllHooks: false })],
  ['ready', 'gemini', '.gemini/settings.json', plus({ hooksConfig: { disabled: ['theirs'] } })],
  ['ready', 'factory', '.factory/hooks.json', plus({ Stop: [] })],
])('hooks are %s on %s after an edit of %s (%#)', async (status, id, file, change) => {
  const [{ hooks, problems }] = unwrap(await checkInstall(await edited(id, { [file]: change }))).platforms;
  expect(hooks).toBe(status);
  expect(problems[0]).toEqual(
    status === 'ready' ? undefined : expect.objectContaining({ file, fix: expect.any(String) }),
  );
});

test('a local setting wins over the shared one', async () => {
  const edit = { [CLAUDE]: plus({ disableAllHooks: true }), [LOCAL]: plus({ disableAllHooks: false }) };
  expect(unwrap(await checkInstall(await edited('claude', edit))).platforms[0].hooks).toBe('ready');
});

test('install and update warn of hooks that are off, and leave the switch alone', async () => {
  const project = memoryProject({ [CLAUDE]: '{ "disableAllHooks": true }' });
  expect(codesOf(await install(project, { platforms: ['claude'] }), 'warning')).toEqual(['hooks-off']);
  expect(codesOf(await update(project), 'warning')).toEqual(['hooks-off']);
  expect(JSON.parse(project.fs.snapshot()[CLAUDE]).disableAllHooks).toBe(true);
});

test('programs of another version are outdated until an update', async () => {
  const project = await edited('claude', { '.specrail/bin/policy.cjs': '// specrail 0.0.1\n' });
  const outcome = await checkInstall(project);
  expect(unwrap(outcome).outdated).toEqual(['.specrail/bin/policy.cjs']);
  expect(codesOf(outcome, 'warning')).toEqual(['install-outdated']);
  unwrap(await update(project));
  expect((await checkInstall(project)).diagnostics).toEqual([]);
});

test('guards from a package that is not installed are named, with the command', async () => {
  const root = scratch();
  const project = await openProject(root, { durable: false });
  unwrap(await install(project, { platforms: ['claude'] }));
  writeProject(root, { '.specrail/guards.mjs': "export { default } from 'absent-guards';" });
  expect(unwrap(await checkInstall(project)).platforms).toMatchObject([
    { hooks: 'broken', reachesClones: null, problems: [{ code: 'plugin-missing' }] },
  ]);
});
