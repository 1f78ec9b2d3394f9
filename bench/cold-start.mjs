import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { unwrap } from 'specrail';
import { install } from 'specrail/adapters';
import { openProject } from 'specrail/node';
import { makeProject, writeProject } from './make-project.mjs';
import { ms, onDisk, race, table, verdict } from './measure.mjs';

// Every contender is a fresh process in an empty environment, timed from its start to its exit.

const OPENSPEC = fileURLToPath(new URL('../node_modules/@fission-ai/openspec/bin/openspec.js', import.meta.url));
const ROUNDS = { seconds: 4, fewest: 30 };

function node(args, expected, options) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { env: {}, encoding: 'utf8', ...options });
  if (status !== 0 || !expected.test(stdout)) throw new Error(`node ${args.join(' ')}\n${stdout}${stderr}`);
}

const readJson = (root, file) => JSON.parse(readFileSync(join(root, file), 'utf8'));

/** A project in a repository. With a phase, a `comet-full` change governs, bound to the branch. */
async function installed(size, seed, phase) {
  const state = `workflow: full\nphase: ${phase}\ndesign_doc: design.md\nplan: design.md\nbound_branch: main\n`;
  const root = onDisk(makeProject(size, seed));
  spawnSync('git', ['init', '-q', '-b', 'main'], { cwd: root });
  const project = await openProject(root, { durable: false });
  unwrap(await install(project, { platforms: ['claude'] }));
  if (phase === 'open') unwrap(await project.createChange('governing', { schema: 'comet-full' }));
  // Comet's own tools leave a change like this, and no guard has to pass first.
  else if (phase) writeProject(root, { 'openspec/changes/governing/.comet.yaml': state, 'design.md': 'How.\n' });
  return root;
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

async function firstToolCall(cwd) {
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
  const answer = await ask(2, 'tools/call', { name: 'status', arguments: { change: 'change-0' } });
  child.stdin.end();
  await once(child, 'exit');
  if (answer.isError) throw new Error(answer.content[0].text);
}

const STATUS = `import { openProject } from ${JSON.stringify(import.meta.resolve('specrail/node'))};
console.log(JSON.stringify(await (await openProject('.')).status('change-0')));`;

const WRITES = [
  ['no phases', undefined, 'src/%.js', /^$/],
  ['source denied', 'open', 'src/%.js', /write-denied/],
  ['source allowed', 'build', 'src/%.js', /^$/],
  ['artifact allowed', 'open', 'openspec/changes/governing/specs/%/spec.md', /^$/],
  ['allowed by a glob', 'open', '%.md', /^$/],
];

async function* rows(seed, wanted) {
  const scripts = onDisk({ 'empty.js': '', 'status.mjs': STATUS });
  const empty = () => node([join(scripts, 'empty.js')], /^$/);
  const row = (name, size, time, floor, target = '') => [
    name,
    size,
    ms(time),
    ms(floor),
    `${(time / floor).toFixed(2)}x`,
    target,
  ];
  for (const size of ['small', 'large']) {
    for (const [name, phase, file, expected] of WRITES) {
      if (!wanted(`cold hook ${name} ${size}`)) continue;
      const root = await installed(size, seed, phase);
      const write = writeHook(root, file, expected);
      const before = (turn) => turn === 'first' && rmSync(join(root, '.specrail/bin/cache.json'), { force: true });
      const times = await race({ empty, first: write, steady: write }, { ...ROUNDS, before });
      yield row(`hook, ${name}, first run`, size, times.first, times.empty);
      yield row(
        `hook, ${name}`,
        size,
        times.steady,
        times.empty,
        `at most 2x ${verdict(times.steady <= 2 * times.empty)}`,
      );
    }
    if (wanted(`cold hook session ${size}`)) {
      const root = await installed(size, seed, 'build');
      const start = hook(root, 'SessionStart', () => ({ source: 'startup' }), /governing/);
      const times = await race({ empty, start }, { ...ROUNDS, fewest: 15 });
      yield row('session-start hook', size, times.start, times.empty);
    }
    if (wanted(`cold status ${size}`)) {
      const cwd = onDisk(makeProject(size, seed));
      const env = { HOME: onDisk({}), OPENSPEC_TELEMETRY: '0', DO_NOT_TRACK: '1', OPENSPEC_NO_UPDATE_CHECK: '1' };
      const contenders = {
        empty,
        ours: () => node([join(scripts, 'status.mjs')], /^{"ok":true/, { cwd }),
        theirs: () => node([OPENSPEC, 'status', '--change', 'change-0', '--json'], /"artifacts"/, { cwd, env }),
      };
      const times = await race(contenders, { ...ROUNDS, fewest: 15 });
      const lead = times.theirs / times.ours;
      yield row('openspec status', size, times.theirs, times.empty);
      yield row(
        'import and status',
        size,
        times.ours,
        times.empty,
        `${lead.toFixed(1)}x as fast as OpenSpec; 3x ${verdict(lead >= 3)}`,
      );
    }
    if (wanted(`cold mcp ${size}`)) {
      const root = await installed(size, seed);
      const times = await race({ empty, server: () => firstToolCall(root) }, { ...ROUNDS, fewest: 15 });
      yield row('MCP server, start and first call', size, times.server, times.empty);
    }
  }
}

export default (seed, wanted) =>
  table(
    'Fresh processes',
    ['Job', 'Project', 'Time, ms', 'An empty script, ms', 'Ratio', 'Target'],
    rows(seed, wanted),
  );
