import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { unwrap } from 'specrail';
import { install } from 'specrail/adapters';
import { openProject } from 'specrail/node';
import { makeProject, writeProject } from './make-project.mjs';
import { commit, inRepository, ms, onDisk, race, table, verdict } from './measure.mjs';

// Every contender is a fresh process in an empty environment, timed from its start to its exit or its answer.

const OPENSPEC = fileURLToPath(new URL('../node_modules/@fission-ai/openspec/bin/openspec.js', import.meta.url));
const BIN = '.specrail/bin';
const ROUNDS = { seconds: 4, fewest: 30 };

function node(args, expected, options) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { env: {}, encoding: 'utf8', ...options });
  if (status !== 0 || !expected.test(stdout)) throw new Error(`node ${args.join(' ')}\n${stdout}${stderr}`);
}

const readJson = (root, file) => JSON.parse(readFileSync(join(root, file), 'utf8'));

const IN_USE = {
  'openspec/config.yaml': `schema: spec-driven
context: |
  A billing service in TypeScript. Money is in cents, and times are in UTC.
rules:
  proposal: [Say how to roll the change back]
checks:
  test: npm test
  lint: npm run lint
write:
  allow: ['docs/**/*.{md,png}']
`,
  // It is written out in full, since OpenSpec must read it too.
  'openspec/schemas/team/schema.yaml': `name: team
version: 1
artifacts:
  - { id: proposal, generates: proposal.md, description: Why, template: blank.md }
  - { id: risks, generates: risks.md, description: What could go wrong, template: blank.md, requires: [proposal] }
  - { id: specs, generates: 'specs/**/*.md', description: What changes, template: blank.md, requires: [proposal] }
  - { id: tasks, generates: tasks.md, description: The steps, template: blank.md, requires: [specs] }
apply: { requires: [tasks], tracks: tasks.md }
`,
  'openspec/schemas/team/templates/blank.md': '## Summary\n',
};

/** A project's folder, and a change in it. One in use has settings, a schema, changes that the library made, and commits. */
async function projectOf(name, seed) {
  const [size, isInUse] = name.split(', ');
  const files = makeProject(size, seed);
  if (!isInUse) return { root: onDisk(files), change: 'change-0' };
  const root = inRepository(onDisk({ ...files, ...IN_USE }));
  const project = await openProject(root, { durable: false });
  for (let i = 0; i < 10; i++) {
    unwrap(await project.createChange(`made-${i}`, { schema: i % 2 ? 'spec-driven' : 'team' }));
    const own = Object.entries(files).filter(([path]) => path.includes(`/change-${i}/`) && path.endsWith('.md'));
    writeProject(root, Object.fromEntries(own.map(([path, text]) => [path.replace('/change-', '/made-'), text])));
    unwrap(await project.tick(`made-${i}`, '1.1', { done: false }));
    commit(root, '.');
  }
  return { root, change: 'made-0' };
}

let edits = 0;

/** Comet's own tools leave a change like this, and no guard has to pass first. No two texts are the same. */
const putInPhase = (root, phase) =>
  writeProject(root, {
    'openspec/changes/governing/.comet.yaml': `workflow: full\nphase: ${phase}\ndesign_doc: design.md\nplan: plan-${++edits}.md\nbound_branch: main\n`,
    'design.md': 'How.\n',
    [`plan-${edits}.md`]: '- [ ] 1.1 Do it\n',
  });

/** A project in a repository. With a phase, a `comet-full` change governs, bound to the branch. */
async function installed(name, seed, phase) {
  const { root, change } = await projectOf(name, seed);
  spawnSync('git', ['init', '-q', '-b', 'main'], { cwd: root });
  const project = await openProject(root, { durable: false });
  unwrap(await install(project, { platforms: ['claude'] }));
  if (phase === 'open') unwrap(await project.createChange('governing', { schema: 'comet-full' }));
  else if (phase) putInPhase(root, phase);
  return { root, change, project };
}

/** Runs the command that is registered for an event, less the shell. */
function hook(cwd, hook_event_name, payload, expected) {
  const { command } = readJson(cwd, '.claude/settings.json').hooks[hook_event_name][0].hooks[0];
  const args = command.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
  return () => node(args.slice(1), expected, { cwd, input: JSON.stringify({ cwd, hook_event_name, ...payload() }) });
}

/** Asks about a new file each time. */
function writeHook(cwd, file, expected) {
  let count = 0;
  const payload = () => ({
    tool_name: 'Write',
    tool_input: { file_path: join(cwd, file.replace('%', `file-${count++}`)) },
  });
  return hook(cwd, 'PreToolUse', payload, expected);
}

async function firstToolCall(cwd, change) {
  const child = spawn(process.execPath, readJson(cwd, '.mcp.json').mcpServers.specrail.args, { cwd, env: {} });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const ask = async (id, method, params) => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
    return JSON.parse((await lines.next()).value).result;
  };
  await ask(1, 'initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'b', version: '1' },
  });
  const answer = await ask(2, 'tools/call', { name: 'status', arguments: { change } });
  if (answer.isError) throw new Error(answer.content[0].text);
  return child;
}

const script = (call) => `import { openProject } from ${JSON.stringify(import.meta.resolve('specrail/node'))};
console.log(JSON.stringify(await (await openProject('.')).${call}));`;

const SCRIPTS = {
  'empty.js': '',
  'status.mjs': script('status(process.argv[2])'),
  'validate.mjs': script('validate()'),
};

const WRITES = [
  ['no phases', undefined, 'src/%.js', /^$/],
  ['source denied', 'open', 'src/%.js', /write-denied/],
  ['source allowed', 'build', 'src/%.js', /^$/],
  ['artifact allowed', 'open', 'openspec/changes/governing/specs/%/spec.md', /^$/],
  ['allowed by a glob', 'open', '%.md', /^$/],
];

const setByLibrary = async ({ project }) =>
  unwrap(await project.set('governing', { tdd_mode: ++edits % 2 ? 'tdd' : 'direct' }));

/** What happens before each run of the write hook, and the target where there is one. */
const UPSETS = [
  ['after a state change by the library', 'open', /write-denied/, setByLibrary, 2.5],
  ['after a state change by hand', 'build', /^$/, ({ root }) => putInPhase(root, 'build'), 2.5],
  ['with no cache', 'open', /write-denied/, ({ root }) => spawnSync('git', ['clean', '-qfX', BIN], { cwd: root })],
];

async function* rows(seed, wanted) {
  const scripts = onDisk(SCRIPTS);
  const empty = () => node([join(scripts, 'empty.js')], /^$/);
  for (const name of ['small', 'large', 'large, in use']) {
    const row = (job, time, floor, target = '') => [
      job,
      name,
      ms(time),
      ms(floor),
      `${(time / floor).toFixed(2)}x`,
      target,
    ];
    async function againstEmpty(job, run, most, before) {
      const times = await race({ empty, run }, { ...ROUNDS, before: (turn) => turn === 'run' && before?.() });
      return row(job, times.run, times.empty, most && `at most ${most}x ${verdict(times.run <= most * times.empty)}`);
    }
    async function* againstOpenspec(job, least, commandFor, expected) {
      if (!wanted(`cold ${job} ${name}`)) return;
      const { root: cwd, change } = await projectOf(name, seed);
      const env = { HOME: onDisk({}), OPENSPEC_TELEMETRY: '0', DO_NOT_TRACK: '1', OPENSPEC_NO_UPDATE_CHECK: '1' };
      const contenders = {
        empty,
        ours: () => node([join(scripts, `${job}.mjs`), change], /^{"ok":true/, { cwd }),
        theirs: () => node([OPENSPEC, ...commandFor(change), '--json'], expected, { cwd, env }),
      };
      const times = await race(contenders, { ...ROUNDS, fewest: 15 });
      const lead = times.theirs / times.ours;
      const target = `${lead.toFixed(1)}x as fast as OpenSpec; ${least}x ${verdict(lead >= least)}`;
      yield row(`openspec ${job}`, times.theirs, times.empty);
      yield row(`import and ${job}`, times.ours, times.empty, target);
    }

    yield* againstOpenspec('status', 5, (change) => ['status', '--change', change], /"artifacts"/);
    yield* againstOpenspec('validate', 6, () => ['validate', '--all'], /"summary"/);
    for (const [job, phase, file, expected] of WRITES) {
      if (!wanted(`cold hook ${job} ${name}`)) continue;
      const { root } = await installed(name, seed, phase);
      yield await againstEmpty(`write hook, ${job}`, writeHook(root, file, expected), 2);
    }
    for (const [job, phase, expected, upset, most] of UPSETS) {
      if (!wanted(`cold hook ${job} ${name}`)) continue;
      const made = await installed(name, seed, phase);
      yield await againstEmpty(`write hook ${job}`, writeHook(made.root, 'src/%.js', expected), most, () =>
        upset(made),
      );
    }
    if (wanted(`cold hook start ${name}`)) {
      const { root } = await installed(name, seed, 'build');
      const start = hook(root, 'SessionStart', () => ({ source: 'startup' }), /governing/);
      yield await againstEmpty('start hook', start, 4);
    }
    if (wanted(`cold mcp ${name}`)) {
      const { root, change } = await installed(name, seed);
      let server;
      // The server's exit is not timed, and is over before the next contender starts.
      const stop = () => server?.stdin.writable && server.stdin.end() && once(server, 'exit');
      const call = async () => {
        server = await firstToolCall(root, change);
      };
      const times = await race({ empty, call }, { ...ROUNDS, before: stop });
      await stop();
      const target = `at most 3x ${verdict(times.call <= 3 * times.empty)}`;
      yield row('MCP server, from spawn to first answer', times.call, times.empty, target);
    }
  }
}

export default (seed, wanted) =>
  table(
    'Fresh processes',
    ['Job', 'Project', 'Time, ms', 'An empty script, ms', 'Ratio', 'Target'],
    rows(seed, wanted),
  );
