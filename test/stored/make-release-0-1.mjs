// Makes release-0-1.json by running that release: node test/stored/make-release-0-1.mjs <its dist folder>

import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { writeProject } from '../../bench/make-project.mjs';
import { commit, git } from './replay.mjs';

const load = (name) => import(pathToFileURL(path.resolve(process.argv[2], `${name}.js`)));
const [{ unwrap }, { openProject }, { runAgent, fakeClock }, { install }] = await Promise.all(
  ['index', 'node', 'testing', 'adapters'].map(load),
);

const top = fs.mkdtempSync(path.join(os.tmpdir(), 'specrail-'));
process.on('exit', () => fs.rmSync(top, { recursive: true }));
const treeOf = (root) =>
  Object.fromEntries(
    fs
      .readdirSync(root, { recursive: true })
      .filter((file) => !/^\.git(?:\/|$)/.test(file) && fs.statSync(path.join(root, file)).isFile())
      .sort()
      .map((file) => [file, fs.readFileSync(path.join(root, file), 'utf8')]),
  );

const root = path.join(top, 'work');
const put = (files) => writeProject(root, files);
const steps = [];
let before = {};
function note() {
  const now = treeOf(root);
  const paths = Object.keys({ ...before, ...now }).filter((file) => before[file] !== now[file]);
  steps.push(Object.fromEntries(paths.map((file) => [file, now[file] ?? null])));
  before = now;
}
function save() {
  note();
  commit(root);
}

const service = (name) => `{ name: ${name}, type: autonomous, command: ${name}, output: .specrail/work/${name}.json }`;
put({
  '.gitignore': 'openspec/schemas/\n.specrail/work/\n',
  'openspec/config.yaml': `checks: { test: test }\nqa:\n  services: [${service('api')}, ${service('e2e')}]\n`,
  'src/app.js': 'one\n',
  'docs/plan.md': '# Plan\n**Goal:** numbers\n### Task 1: One\n**Files:** src/1.js\n- [ ] **Step 1: write it**\n',
});
git(root, 'init', '--quiet', '--initial-branch=main');
save();

async function run(command) {
  if (command === 'api') put({ '.specrail/work/api.json': '[{"id":"qa-1","severity":"major","message":"No refund"}]' });
  return command === 'e2e'
    ? { exitCode: 1, output: 'Cannot log in with made-up-password', timedOut: false }
    : { exitCode: 0, output: '', timedOut: false };
}
const project = await openProject(root, { run, clock: fakeClock() });
const read = async (file) => (fs.existsSync(path.join(root, file)) ? fs.readFileSync(path.join(root, file)) : null);
const drive = async (id, schema, until) =>
  unwrap(await runAgent({ ...project, fs: { read, put } }, id, { schema, until }));

await drive('done', 'comet-hotfix');
await drive('pay', 'superharness', 'implement');
await drive('idea', 'superharness', (step) => step.event === 'design-approved');
await drive('fix', 'comet-hotfix', 'verify');
save();

// Each loop is left in its first fix round.
const FINDING =
  '### Spec Compliance\n✅\n### Issues\n- Important: src/1.js:1 leaks\n### Assessment\nTask quality: Needs fixes';
for (const plan of ['docs/plan.md', 'openspec/changes/pay/loop.md', 'docs/held.md']) {
  put({ [plan]: before['docs/plan.md'] });
  save();
  const change = plan === 'docs/held.md' ? 'fix' : undefined;
  const first = unwrap(await project.startReview(plan, { models: ['small', 'large'], change }));
  put({
    [`src/${path.basename(plan, '.md')}.js`]: 'export {};\n',
    [first.inputs.report]: 'Tests: a\nCommand: b\nOutput: c\n',
  });
  save();
  const second = unwrap(await project.recordReply(plan, first.id, 'Status: DONE'));
  unwrap(await project.recordReply(plan, second.id, FINDING));
}
unwrap(await project.select('pay'));
unwrap(await project.park('fix'));
unwrap(await project.handoff('pay'));
put({ 'private-notes.js': 'mine\n' });
unwrap(await project.runChecks('pay'));
unwrap(await project.runChecks('fix'));
await project.runQa('pay');
note();

const said = {};
for (const id of ['done', 'pay', 'fix', 'docs/plan.md']) said[`trace ${id}`] = unwrap(await project.trace(id));
for (const id of ['pay', 'fix']) said[`phase ${id}`] = unwrap(await project.status(id)).phase;
for (const plan of ['docs/plan.md', 'openspec/changes/pay/loop.md', 'docs/held.md']) {
  const { ledger, ...status } = unwrap(await project.reviewStatus(plan));
  said[`loop ${plan}`] = { ...status, ledger: before[ledger] };
}
said.issues = unwrap(await project.qaStatus('pay')).issues;

const other = path.join(top, 'installed');
fs.mkdirSync(other);
unwrap(await install(await openProject(other), { platforms: ['claude'] }));
const installed = Object.entries(treeOf(other)).filter(([file]) => /(?<!\/bin\/.*)\.json$|rules\//.test(file));

// Exported copies of the built-in schemas are long, and nothing here depends on them.
const exported = (file) => file.startsWith('openspec/schemas/');
const commits = steps.map((step) => Object.fromEntries(Object.entries(step).filter(([file]) => !exported(file))));
const fixture = { commits, uncommitted: commits.pop(), said, installed: Object.fromEntries(installed) };
fs.writeFileSync(new URL('release-0-1.json', import.meta.url), `${JSON.stringify(fixture, null, 1)}\n`);
