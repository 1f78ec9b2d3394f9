import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { environmentOf, loadWithState, read, readSource } from '@specrail/core/internal';
import { unwrap } from 'specrail';
import { checkInstall, uninstall, update } from 'specrail/adapters';
import { memoryProject, runAgent } from 'specrail/testing';
import { expect, test } from 'vitest';
import { scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { codesOf, treeOf } from '../support.ts';
import { commit } from './replay.mjs';
import { bringIn, cloneOf, committed, member, SECRET } from './team.ts';

const { commits, uncommitted, said, installed } = JSON.parse(
  readFileSync(new URL('release-0-1.json', import.meta.url), 'utf8'),
);
const PLANS = ['docs/plan.md', 'openspec/changes/pay/loop.md', 'docs/held.md'];

function opened() {
  const repo = scratchRepository();
  for (const files of commits) {
    repo.put(files);
    commit(repo.folder);
  }
  repo.put(uncommitted);
  return member(repo);
}

const filesOf = ({ folder }) => Object.entries(treeOf(folder)).filter(([path]) => !path.startsWith('.git/'));

const oldFiles = (who) =>
  filesOf(who).flatMap(([path]) =>
    /^(?:openspec\/changes\/(?!archive).*\/(?:\.specrail\/(?!bases)[^/]*|qa-[^/]*)|\.specrail\/[^/]*)$/.test(path)
      ? path
      : [],
  );

/** The same questions that the release answered when it made the fixture. */
async function expectWhole({ project, folder }) {
  for (const id of ['done', 'pay', 'fix', 'docs/plan.md'])
    expect(unwrap(await project.trace(id)).slice(0, said[`trace ${id}`].length)).toEqual(said[`trace ${id}`]);
  for (const id of ['pay', 'fix']) expect(unwrap(await project.status(id)).phase).toBe(said[`phase ${id}`]);
  for (const plan of PLANS) {
    const { ledger, ...status } = unwrap(await project.reviewStatus(plan));
    expect({ ...status, ledger: readFileSync(join(folder, ledger), 'utf8') }).toEqual(said[`loop ${plan}`]);
  }
  expect(unwrap(await project.qaStatus('pay')).issues).toEqual(said.issues);
  expect(unwrap(await project.overview())).toMatchObject({ selected: 'pay', parked: ['fix'] });
  expect(unwrap(await project.resume('fix')).text).toContain('docs/held.md: task loop at task 1 (fix)');
}

async function writeToAll({ project }) {
  for (const id of ['pay', 'fix', 'idea']) unwrap(await project.runChecks(id));
  for (const plan of PLANS) unwrap(await project.nextReviewStep(plan));
}

test('it opens whole, and reading writes nothing', async () => {
  const who = await opened();
  const before = filesOf(who);
  await expectWhole(who);
  expect(await who.project.validate({ archived: true })).toBeOk();
  expect(filesOf(who)).toEqual(before);
});

test('writing moves it whole, and leaves nothing personal to commit', async () => {
  const who = await opened();
  await writeToAll(who);
  await expectWhole(who);
  expect(oldFiles(who)).toEqual([]);
  who.put({ 'private-notes.js': null });
  who.commit();
  expect([SECRET, 'private-notes', '"parked"'].flatMap((text) => committed(who, text))).toEqual([]);
});

test('its approvals and evidence still count, and still lapse', async () => {
  const who = await opened();
  const refusals = async () => codesOf(await who.project.transition('pay', 'implemented'));
  expect(await refusals()).toEqual(['open-tasks', 'review-incomplete']);
  who.put({ 'private-notes.js': 'edited\n' });
  expect((await who.project.transition('pay', 'implemented')).diagnostics).toContainEqual(
    expect.objectContaining({ code: 'evidence-stale', message: expect.stringContaining('private-notes.js') }),
  );
  expect(unwrap(await who.project.next('idea'))).toMatchObject({ event: 'design-approved' });
  who.put({ 'openspec/changes/idea/prd.md': 'Other.\n' });
  expect(await who.project.transition('idea', 'design-approved')).toBeRefused('approval-stale');
});

test.each(PLANS)('the loop of %s goes on in mid-round', async (plan) => {
  const who = await opened();
  const step = unwrap(await who.project.nextReviewStep(plan));
  expect(step).toMatchObject({ kind: 'dispatch', task: '1', readOnly: false });
  who.put({ 'src/fixed.js': 'export {};\n', [step.inputs.report]: 'Mended.\nTests: a\nCommand: b\nOutput: c\n' });
  who.commit();
  expect(unwrap(await who.project.recordReply(plan, step.id, 'Status: DONE')).role).toBe('re-review');
});

test.each(['merge', 'rebase', 'squash'])(
  'two clones that each move it join by %s, also after an archive',
  async (how) => {
    const one = await opened();
    one.commit();
    const two = await cloneOf(one);
    await writeToAll(two);
    two.commit();
    await writeToAll(one);
    const read = async (path) => treeOf(join(one.folder, 'openspec'), 'utf8')[path.replace('openspec/', '')] ?? null;
    const fs = { read: async (path) => Buffer.from((await read(path)) ?? ''), put: one.put };
    const until = ({ unmet }) => unmet[0]?.code === 'review-incomplete';
    expect(unwrap(await runAgent({ ...one.project, fs }, 'fix', { until })).archived).toBeUndefined();
    one.put({ 'docs/verified.md': 'It works.\n\nVerdict: PASS\n' });
    unwrap(await one.project.set('fix', { verification_report: 'docs/verified.md', branch_status: 'handled' }));
    unwrap(await one.project.transition('fix', 'verify-pass', { accept: ['review-incomplete'] }));
    unwrap(await one.project.approve('fix', 'archive'));
    unwrap(await one.project.archive('fix', { accept: ['review-incomplete'] }));
    one.commit();
    expect(bringIn(one, two, how)).toEqual([]);
    expect(unwrap(await one.project.listChanges()).map(({ id }) => id)).toEqual(['idea', 'pay']);
    expect(unwrap(await one.project.status('pay')).phase).toBe('implement');
    expect(unwrap(await one.project.trace('pay'))).toHaveLength(said['trace pay'].length + 1);
  },
);

test.each([true, false])('of two points in one history the further counts (both moved: %s)', async (bothMove) => {
  const later = { ...commits[0], ...commits[1] };
  const [state, record, trace] = ['.comet.yaml', '.specrail/workflow.json', '.specrail/trace.jsonl'].map(
    (name) => `openspec/changes/fix/${name}`,
  );
  const one = await member(
    scratchRepository({
      ...later,
      [state]: later[state].replace('phase: verify', 'phase: build'),
      [record]: later[record].replace('"phase": "verify"', '"phase": "build"'),
      [trace]: later[trace].replace(/.*build-complete.*\n/, ''),
    }),
  );
  const two = await cloneOf(one);
  two.put(later);
  for (const who of bothMove ? [one, two] : [one]) unwrap(await who.project.runChecks('fix'));
  expect(unwrap(await one.project.status('fix')).phase).toBe('build');
  one.commit();
  two.commit();
  expect(bringIn(one, two)).toEqual(bothMove ? [] : [trace, record]);
  if (!bothMove) one.git('checkout', 'FETCH_HEAD', '--', trace, record);
  expect(unwrap(await one.project.status('fix')).phase).toBe('verify');
  unwrap(await one.project.runChecks('fix'));
  expect(oldFiles(one)).not.toContain(record);
  expect(unwrap(await one.project.status('fix')).phase).toBe('verify');
});

test('its install can be updated and removed', async () => {
  const project = memoryProject(installed);
  expect(unwrap(await checkInstall(project)).outdated).toContain('.specrail/bin/hook.cjs');
  expect(await update(project)).toBeOk();
  expect(unwrap(await checkInstall(project))).toMatchObject({ platforms: [{ hooks: 'ready' }], outdated: [] });
  expect(await uninstall(project)).toBeOk();
  expect(Object.keys(project.fs.snapshot()).filter((path) => !path.startsWith('openspec/'))).toEqual([]);
});

test('its checks and its QA run stay fresh where files are executable', async () => {
  const who = await opened();
  for (const [path] of filesOf(who)) chmodSync(join(who.folder, path), 0o755);
  const changed = await read(environmentOf(who.project), async (session) => {
    const change = await loadWithState(session, 'pay');
    return (await readSource(session, change)).changedSince(change.record.evidence[0].source);
  });
  expect(unwrap(changed)).toEqual([]);
  expect((await who.project.markQaFixed('pay', 'qa-1')).diagnostics[0].message).toContain('has not changed');
});
