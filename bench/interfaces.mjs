import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { mergeSpec, parseSchema, parseSpec, scoreScale, unwrap } from 'specrail';
import { callTool, planInstall } from 'specrail/adapters';
import { createWorkspace, finishWorkspace, listWorkspaces, openProject } from 'specrail/node';
import { builtInSchemas } from 'specrail/schemas';
import { buildDelta, memoryProject, runAgent } from 'specrail/testing';
import { makeProject, writeProject } from './make-project.mjs';
import { inRepository, ms, onDisk, race, settled, table, verdict } from './measure.mjs';

const change = 'change-0';
const phased = 'phased';
const closing = 'closing';
const PLAN = `openspec/changes/${phased}/tasks.md`;
const TASKS = `openspec/changes/${change}/tasks.md`;
const CHECKS = { 'openspec/config.yaml': 'schema: spec-driven\nchecks:\n  test: "true"\n' };

const QA_OUTPUT = `openspec/changes/${phased}/found.json`;
const QA = `qa: { services: [{ name: e2e, type: autonomous, command: "echo [] > ${QA_OUTPUT}", output: ${QA_OUTPUT} }] }\n`;

const flips = { memory: false, disk: false };
/** The other value than last time, so that each call has something to write. Only a memory project has `fs`. */
function toggle(project) {
  const place = project?.fs ? 'memory' : 'disk';
  flips[place] = !flips[place];
  return flips[place];
}

let edits = 0;
/** Rewrites a file's first requirement, so that the next call has work to do. */
const reword = (path) => (files) => ({ [path]: files[path].replace('SHALL', `SHALL, as of edit ${edits++},`) });
const finishedChange = () => ({
  [`openspec/changes/done-${++edits}/tasks.md`]: '- [x] 1.1 Do it\n',
  [`openspec/changes/done-${edits}/specs/done-${edits}/spec.md`]: buildDelta({ added: ['Done'] }),
});

/** Each feature as a project call, as a tool call and as a pure function, where it has them. `edit` runs before each, untimed. */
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
    call: (p) => p.set(phased, { tdd_mode: toggle(p) ? 'tdd' : 'direct' }),
    tool: () => [
      'change',
      { change: phased, action: 'set', fields: [{ name: 'tdd_mode', value: toggle() ? 'tdd' : 'direct' }] },
    ],
  },
  tick: {
    call: (p) => p.tick('change-2', '1.1', { done: toggle(p) }),
    tool: () => ['tasks', { change: 'change-2', task: '1.1', done: toggle() }],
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
    edit: reword('openspec/changes/change-1/specs/area-2/spec.md'),
    call: (p) => p.sync('change-1'),
    tool: () => ['archive', { change: 'change-1', action: 'sync' }],
  },
  rebase: {
    edit: reword('openspec/specs/area-6/spec.md'),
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
  archive: {
    edit: finishedChange,
    call: (p) => p.archive(`done-${edits}`),
    tool: () => ['archive', { change: `done-${edits}`, action: 'archive' }],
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

/** A running MCP server, as a function that makes one tool call. */
async function mcpClient(root) {
  const server = spawn(process.execPath, [fileURLToPath(new URL('mcp-server.mjs', import.meta.url)), root], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const answers = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let id = 0;
  const request = async (method, params) => {
    send({ id: ++id, method, params });
    const { result, error } = JSON.parse((await answers.next()).value);
    if (error || result.isError) throw new Error(JSON.stringify(error ?? result));
  };
  await request('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'bench', version: '1' },
  });
  send({ method: 'notifications/initialized' });
  return { call: (name, input) => request('tools/call', { name, arguments: input }), close: () => server.stdin.end() };
}

async function* rows(seed, wanted) {
  for (const size of ['small', 'large']) {
    const features = Object.entries(FEATURES).filter(([name]) => wanted(`interfaces ${name} ${size}`));
    if (features.length === 0) continue;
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
    const mcp = await mcpClient(root);
    for (const [name, { call, tool, pure, edit, onlyOnDisk }] of features) {
      const before =
        edit && ((way) => (way === 'memory' ? inMemory.fs.put(edit(files)) : writeProject(root, edit(files))));
      const times = await race(
        {
          ...(pure && { pure: () => unwrap(pure(files)) }),
          ...(!onlyOnDisk && { memory: async () => unwrap(await call(inMemory)) }),
          disk: async () => unwrap(await call(await openProject(root))),
          ...(tool && {
            tool: async () => unwrap(await callTool(await openProject(root), ...tool())),
            mcp: () => mcp.call(...tool()),
          }),
        },
        { before, seconds: 0.7, most: 90 },
      );
      yield [name, size, ...['pure', 'memory', 'disk', 'tool', 'mcp'].map((way) => ms(times[way]))];
    }
    mcp.close();
  }
}

/** The calls of a harness that knows the workflow, from creation to archive. */
async function fivePhases() {
  const project = memoryProject(CHECKS);
  const put = (files) =>
    project.fs.put(
      Object.fromEntries(Object.entries(files).map(([path, text]) => [`openspec/changes/demo/${path}`, text])),
    );
  unwrap(await project.createChange('demo', { schema: 'comet-full' }));
  put({
    'proposal.md': 'Why.\n',
    'design.md': 'How.\n',
    'tasks.md': '- [ ] 1.1 Do it\n',
    'specs/demo/spec.md': buildDelta({ added: ['Demo'] }),
  });
  unwrap(await project.approve('demo', 'artifacts'));
  unwrap(await project.transition('demo', 'open-complete'));
  unwrap(await project.handoff('demo'));
  put({
    'doc.md': '---\ncomet_change: demo\nrole: technical-design\ncanonical_spec: openspec\n---\nThe design.\n',
    'plan.md': 'The plan.\n',
  });
  unwrap(
    await project.set('demo', {
      design_doc: 'openspec/changes/demo/doc.md',
      plan: 'openspec/changes/demo/plan.md',
      isolation: 'current',
      build_mode: 'executing-plans',
      tdd_mode: 'tdd',
    }),
  );
  unwrap(await project.approve('demo', 'design'));
  unwrap(await project.transition('demo', 'design-complete'));
  project.fs.put({ 'src/demo.js': 'built\n' });
  unwrap(await project.tick('demo', '1.1'));
  unwrap(await project.runChecks('demo'));
  unwrap(await project.transition('demo', 'build-complete'));
  put({ 'report.md': 'It works.\n\nVerdict: PASS\n' });
  unwrap(await project.set('demo', { verification_report: 'openspec/changes/demo/report.md' }));
  unwrap(await project.transition('demo', 'verify-pass'));
  unwrap(await project.transition('demo', 'archive-confirm'));
  unwrap(await project.archive('demo'));
}

async function* workflowRows(wanted) {
  const runs = {
    'By direct calls': fivePhases,
    'By `runAgent`, which asks `next` before each step': async () =>
      unwrap(await runAgent(memoryProject(CHECKS), 'demo', { schema: 'comet-full' })),
  };
  for (const [name, run] of wanted('five phases') ? Object.entries(runs) : []) {
    const { time } = await race({ time: run }, { seconds: 4 });
    yield [name, ms(time), `10 ms ${verdict(time < 10)}`];
  }
}

export default async (seed, wanted) => {
  await table(
    'Through each interface, in ms',
    ['Feature', 'Project', 'Pure', 'In memory', 'On disk', 'Tool call', 'MCP'],
    rows(seed, wanted),
  );
  await table('A five-phase run in memory', ['Run', 'ms', 'Target'], workflowRows(wanted));
};
