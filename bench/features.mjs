// Every feature as a call to time, and a project in which each has work to do.

import { mergeSpec, parseSchema, parseSpec, scoreScale, unwrap } from 'specrail';
import { checkInstall, install, planInstall } from 'specrail/adapters';
import { createWorkspace, finishWorkspace, listWorkspaces, openProject } from 'specrail/node';
import { builtInSchemas } from 'specrail/schemas';
import { buildDelta, buildReport, memoryProject, runAgent } from 'specrail/testing';
import { makeProject, writeProject } from './make-project.mjs';
import { commit, inRepository, onDisk, settled } from './measure.mjs';

const change = 'change-0';
const phased = 'phased';
const closing = 'closing';
const PLAN = `openspec/changes/${phased}/tasks.md`;
const TASKS = `openspec/changes/${change}/tasks.md`;
export const CHECKS = { 'openspec/config.yaml': 'schema: spec-driven\nchecks:\n  test: "true"\n' };

const QA_OUTPUT = `openspec/changes/${phased}/found.json`;
const QA = `qa: { services: [{ name: e2e, type: autonomous, command: "echo [] > ${QA_OUTPUT}", output: ${QA_OUTPUT} }] }\n`;

/** The other value than last time, so that each call has something to write. */
function toggle(place) {
  place.isOn = !place.isOn;
  return place.isOn;
}

let edits = 0;
/** Rewrites a file's first requirement, so that the next call has work to do. */
const reword =
  (path) =>
  ({ put, files }) =>
    put({ [path]: files[path].replace('SHALL', `SHALL, as of edit ${edits++},`) });
const newest = () => `done-${edits}`;

/** A finished change that adds to one of the project's specs. */
async function finishedChange({ project, put }) {
  unwrap(await project.createChange(`done-${++edits}`));
  put({
    [`openspec/changes/${newest()}/tasks.md`]: '- [x] 1.1 Do it\n',
    [`openspec/changes/${newest()}/specs/area-8/spec.md`]: buildDelta({ added: [`Done ${edits}`] }),
  });
}

const finishedAnd = (method) => async (place) => {
  await finishedChange(place);
  unwrap(await place.project[method](newest()));
};
const RULE = { capability: 'area-8', requirement: 'Rule 8-4' };

/** Each feature as a project call, as a tool call and as a pure function, where it has them. `prepare` runs before each, untimed. */
const FEATURES = {
  overview: { call: (p) => p.overview(), tool: () => ['status', {}] },
  status: { call: (p) => p.status(change), tool: () => ['status', { change }] },
  next: { call: (p) => p.next(change), tool: () => ['next', { change }] },
  'next, with phases': { call: (p) => p.next(phased), tool: () => ['next', { change: phased }] },
  instructions: {
    call: (p) => p.instructions(change, 'design'),
    tool: () => ['instructions', { change, step: 'design' }],
  },
  validate: { call: (p) => p.validate(), tool: () => ['validate', {}] },
  search: { call: (p) => p.search('refund quota'), tool: () => ['specs', { action: 'search', text: 'refund quota' }] },
  'read a spec': {
    call: (p) => p.showSpec('area-0'),
    pure: (files) => parseSpec(files['openspec/specs/area-0/spec.md']),
  },
  'read a schema': {
    call: (p) => p.showSchema('comet-full'),
    // A new text each time, since equal texts are parsed only once.
    pure: () =>
      parseSchema(`${builtInSchemas.find(({ name }) => name === 'comet-full').yaml}# ${Math.random()}`, {
        schemas: builtInSchemas,
      }),
  },
  'planArchive; pure, one of its two merges': {
    call: (p) => p.planArchive(change),
    tool: () => ['archive', { change, action: 'preview' }],
    pure: (files) =>
      mergeSpec(files['openspec/specs/area-0/spec.md'], files[`openspec/changes/${change}/specs/area-0/spec.md`]),
  },
  canWrite: { call: (p) => p.canWrite('src/app.js') },
  'set (a write)': {
    call: (p, place) => p.set(phased, { tdd_mode: toggle(place) ? 'tdd' : 'direct' }),
    tool: (place) => [
      'change',
      { change: phased, action: 'set', fields: [{ name: 'tdd_mode', value: toggle(place) ? 'tdd' : 'direct' }] },
    ],
  },
  tick: {
    call: (p, place) => p.tick('change-2', '1.1', { done: toggle(place) }),
    tool: (place) => ['tasks', { change: 'change-2', task: '1.1', done: toggle(place) }],
  },
  approve: {
    call: (p) => p.approve(phased, 'artifacts'),
    tool: () => ['approve', { change: phased, approval: 'artifacts' }],
  },
  transition: {
    call: (p) => p.transition(closing, 'archive-confirm'),
    tool: () => ['transition', { change: closing, event: 'archive-confirm' }],
  },
  sync: {
    prepare: reword('openspec/changes/change-1/specs/area-2/spec.md'),
    call: (p) => p.sync('change-1'),
    tool: () => ['archive', { change: 'change-1', action: 'sync' }],
  },
  rebase: {
    prepare: reword('openspec/specs/area-6/spec.md'),
    call: (p) => p.rebase('change-3'),
    tool: () => ['repair', { change: 'change-3', action: 'rebase' }],
  },
  runChecks: { call: (p) => p.runChecks(phased), tool: () => ['checks', { change: phased }] },
  scale: {
    call: (p) => p.scale(change),
    pure: () => ({ ok: true, value: scoreScale({ tasks: 2, deltaSpecs: 1, changedFiles: 9 }) }),
  },
  handoff: {
    call: (p) => p.handoff(change, { task: '1.2' }),
    tool: () => ['change', { change, action: 'handoff', task: '1.2' }],
  },
  taskBrief: { call: (p) => p.taskBrief(TASKS, '1.2') },
  nextReviewStep: { call: (p) => p.nextReviewStep(PLAN), tool: () => ['review', { action: 'next', plan: PLAN }] },
  runQa: { call: (p) => p.runQa(phased), tool: () => ['qa', { action: 'run', change: phased }] },
  qaStatus: { call: (p) => p.qaStatus(phased), tool: () => ['qa', { action: 'status', change: phased }] },
  roleContext: {
    call: (p) => p.roleContext('implement', { change: 'roles' }),
    tool: () => ['change', { change: 'roles', action: 'handoff', role: 'implement' }],
  },
  stopCheck: { call: (p) => p.stopCheck({ change: phased }) },
  discoverConventions: { call: (p) => p.discoverConventions(), tool: () => ['conventions', { action: 'discover' }] },
  resume: { call: (p) => p.resume(), tool: () => ['resume', {}] },
  traceSummary: { call: (p) => p.traceSummary('traced') },
  mindMap: { call: (p) => p.mindMap({ change }), tool: () => ['mindmap', { action: 'change', of: change }] },
  planInstall: { call: (p) => planInstall(p, { platforms: ['claude', 'codex'] }) },
  createChange: {
    call: (p) => p.createChange(`done-${++edits}`),
    tool: () => ['change', { action: 'create', change: `done-${++edits}` }],
  },
  modify: {
    prepare: finishedChange,
    call: (p) => p.modify(newest(), RULE),
    tool: () => ['change', { action: 'modify', change: newest(), ...RULE }],
  },
  requirementHistory: {
    call: (p) => p.requirementHistory(RULE.capability, RULE.requirement),
    tool: () => ['specs', { action: 'history', ...RULE }],
  },
  abandon: {
    prepare: finishedAnd('sync'),
    call: (p) => p.abandon(newest(), { reason: 'Not wanted.' }),
    tool: () => ['change', { action: 'abandon', change: newest(), reason: 'Not wanted.' }],
  },
  unarchive: {
    prepare: finishedAnd('archive'),
    call: (p) => p.unarchive(newest()),
    tool: () => ['change', { action: 'unarchive', change: newest() }],
  },
  archive: {
    prepare: finishedChange,
    call: (p) => p.archive(newest()),
    tool: () => ['archive', { change: newest(), action: 'archive' }],
  },
  listWorkspaces: { onlyOnDisk: true, call: listWorkspaces },
  'a workspace, made and discarded': {
    onlyOnDisk: true,
    async call(p) {
      unwrap(await createWorkspace(p, 'trial'));
      return finishWorkspace(p, 'trial', { action: 'discard', confirm: 'discard' });
    },
  },
};

/** One project in memory and on disk. Each place has its `project`, the first `files`, and `put` to write more. */
async function midWork(size, seed) {
  const inMemory = memoryProject({
    ...makeProject(size, seed),
    'openspec/config.yaml': CHECKS['openspec/config.yaml'] + QA,
    'package.json': '{ "dependencies": { "react": "19" } }',
  });
  unwrap(await runAgent(inMemory, 'traced', { schema: 'comet-full' }));
  unwrap(await runAgent(inMemory, phased, { schema: 'comet-hotfix', until: 'build' }));
  unwrap(await runAgent(inMemory, 'roles', { schema: 'superharness', until: 'plan' }));
  unwrap(await inMemory.select(phased));
  unwrap(await runAgent(inMemory, closing, { schema: 'comet-hotfix', until: 'archive' }));
  unwrap(await inMemory.recordBase('change-3'));
  inMemory.run.outcomes = (command) => void (command.includes(QA_OUTPUT) && inMemory.fs.put({ [QA_OUTPUT]: '[]' }));
  const files = inMemory.fs.snapshot();
  inMemory.git.commit();
  const root = await settled(inRepository(onDisk(files)));
  for (const project of [inMemory, await openProject(root)]) {
    unwrap(await project.startReview(PLAN, { models: ['one'] }));
    unwrap(await project.approve(closing, 'archive'));
    unwrap(await project.runQa(phased));
  }
  return {
    memory: { project: inMemory, files, put: (more) => inMemory.fs.put(more) },
    disk: { project: await openProject(root), files, put: (more) => writeProject(root, more), root },
  };
}

const LINK = {
  capability: 'area-2',
  requirement: 'Rule 2-0',
  scenario: 'Extra 1',
  test: 'a test of its own',
  reason: 'It fits.',
};

const TESTED_FEATURES = {
  checkInstall: { call: (p) => checkInstall(p) },
  changePackage: { call: (p) => p.changePackage('change-1') },
  gate: { call: (p) => p.gate({ base: 'HEAD~1' }) },
  coverage: { call: (p) => p.coverage(), tool: () => ['coverage', { action: 'show' }] },
  'runChecks, with reports': { call: (p) => p.runChecks('change-1'), tool: () => ['checks', { change: 'change-1' }] },
  linkTest: {
    call: (p, place) => p.linkTest('change-1', { ...LINK, unlink: !toggle(place) }),
    tool: (place) => ['coverage', { action: toggle(place) ? 'link' : 'unlink', change: 'change-1', ...LINK }],
  },
};

/** A repository in which each scenario has a test, and whose last commit builds and archives a change. */
async function pullRequest(size, seed) {
  const files = makeProject(size, seed);
  const root = onDisk({
    ...files,
    'openspec/config.yaml': 'checks: { test: cp results.xml junit.xml }\nreports: { test: junit.xml }\n',
    '.gitignore': '/*.xml\n',
  });
  const project = await openProject(root);
  unwrap(await install(project, { platforms: ['claude'] }));
  inRepository(root);
  const tests = [{ suite: 'other.test.js', name: 'a test of its own' }];
  for (const options of [{}, { change }, { change: 'change-1' }])
    for (const { capability, requirement, scenario } of unwrap(await project.coverage(options)).scenarios)
      tests.push({ suite: capability, file: `${capability}.test.js`, name: `${requirement} > ${scenario}` });
  const written = Object.fromEntries([0, 1, 2, 3].map((area) => [`area-${area}.test.js`, 'written\n']));
  writeProject(root, { ...written, 'app.js': 'built\n', 'results.xml': buildReport(tests) });
  unwrap(await project.runChecks(change));
  unwrap(await project.archive(change));
  commit(root, '.');
  await settled(root);
  return { disk: { project, files, root } };
}

/** Each group of features, with the function that makes its places. */
export const GROUPS = [
  { features: FEATURES, placesFor: midWork },
  { features: TESTED_FEATURES, placesFor: pullRequest },
];
