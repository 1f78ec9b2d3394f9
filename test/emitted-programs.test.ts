import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { unwrap } from 'specrail';
import { install, platforms, render } from 'specrail/adapters';
import { openProject } from 'specrail/node';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { writeProject } from '../bench/make-project.mjs';
import { lastingFolder } from './support.ts';

// Each test runs what `install` wrote, by the registered command, in a copy at another path with a space in it.

const scratch = lastingFolder();
const original = join(scratch, 'original');
const hooked = platforms.filter(({ hooks }) => hooks);
const { settings } = unwrap(render(hooked, { skills: [], commands: [], agents: [], rule: '', bootstrap: '' }));
const PROPOSAL = 'docs/flow/changes/add-export/proposal.md';
const SCHEMA = `name: gated
artifacts: [{ id: proposal, generates: proposal.md }]
phases: [{ id: think, write: { source: false } }, { id: make, write: { source: true } }]
events: [{ id: go, from: think, to: make, guards: [house-rule] }]
`;

beforeAll(async () => {
  writeProject(original, {
    'src/deep/keep.js': '',
    'docs/flow/conventions/guides/index.md': '# Guides\n\n- Money is in cents.\n',
  });
  const project = await openProject(original, { dir: 'docs/flow', durable: false });
  unwrap(await install(project, { platforms: hooked, content: { bootstrap: 'BOOTSTRAP' } }));
  unwrap(await project.createChange('add-export', { schema: 'comet-full' }));
});

let copies = 0;
function clone(files = {}) {
  const root = join(scratch, `my clone ${copies++}`);
  // Skills and commands are three quarters of the files, and only the clients read them.
  cpSync(original, root, { recursive: true, filter: (path) => !/[\\/](?:skills|commands|prompts)$/.test(path) });
  writeProject(root, files);
  return root;
}

const entryOf = (client, event) =>
  settings.flatMap(({ entries }) => entries).find(({ marker }) => marker?.includes(` ${client} ${event}`));

function runHook(root, client, event, payload) {
  const command = entryOf(client, event).marker;
  const cwd = command.startsWith('node .') ? root : command.includes('_PROJECT_DIR') ? scratch : join(root, 'src/deep');
  const variable = /\w+_PROJECT_DIR/.exec(command)?.[0];
  const env = { PATH: dirname(process.execPath), TMPDIR: scratch, ...(variable && { [variable]: root }) };
  const input = typeof payload === 'string' ? payload : JSON.stringify({ cwd: root, ...payload });
  const { status, stdout, stderr } = spawnSync(command, { shell: true, cwd, env, input, encoding: 'utf8' });
  return { status, stdout, stderr };
}

const captured = (root, name) =>
  readFileSync(join(import.meta.dirname, `payloads/${name}.json`), 'utf8').replaceAll('"/project', `"${root}`);
const writing = (file_path, rest = {}) => ({
  hook_event_name: 'PreToolUse',
  tool_name: 'Write',
  tool_input: { file_path },
  ...rest,
});
const hasPowerShell = !spawnSync('pwsh', ['-Version']).error;
const SILENCE = { status: 0, stdout: '', stderr: '' };
const said = ({ stdout, stderr }) => stdout + stderr;

describe('the write guard', () => {
  const clients = new Set(
    hooked.flatMap(({ hooks }) => hooks.filter(({ layout }) => layout !== 'plugin').map(({ codec }) => codec)),
  );
  let root = '';
  beforeAll(() => {
    root = clone();
  });

  test.each([...clients])('on %s denies source and passes the proposal in silence', (client) => {
    expect(said(runHook(root, client, 'tool', writing('src/a.js')))).toContain('src/a.js: error write-denied');
    expect(runHook(root, client, 'tool', writing(join(root, PROPOSAL)))).toEqual(SILENCE);
  });

  test.each(['claude-PreToolUse-Edit', 'codex-PreToolUse-apply_patch-move-delete', 'gemini-BeforeTool-replace'])(
    'denies the captured %s',
    (name) => {
      const { status, stdout } = runHook(root, name.split('-')[0], 'tool', `\ufeff${captured(root, name)}`);
      const answer = JSON.parse(stdout);
      expect([status, answer.decision ?? answer.hookSpecificOutput.permissionDecision]).toEqual([0, 'deny']);
      expect(stdout).toContain('existing.txt: error write-denied');
    },
  );

  test("judges every file of a patch, from the payload's folder", () => {
    const command = `*** Begin Patch\n*** Add File: ../${PROPOSAL}\n${'+}\n'.repeat(50_000)}*** Delete File: b.js\n*** End Patch`;
    const denial = said(
      runHook(root, 'codex', 'tool', { cwd: join(root, 'src'), tool_name: 'apply_patch', tool_input: { command } }),
    );
    expect(denial.match(/\S+(?=: error)/g)).toEqual(['src/b.js']);
  });

  test('protects its own registration, and counts an unnamed file as source', () => {
    for (const file of [
      '.codex/hooks.json',
      '.opencode/plugins/specrail.js',
      'opencode.json',
      '.specrail/bin/hook.cjs',
    ])
      expect(said(runHook(root, 'claude', 'tool', writing(file)))).toContain('write-protected');
    expect(said(runHook(root, 'kiro', 'tool', { tool_name: 'fs_write', tool_input: {} }))).toContain('write-denied');
  });

  test("keeps Codex's read-only subagents from writing, which Codex does not", () => {
    const as = (agent_type) => runHook(root, 'codex', 'tool', writing(PROPOSAL, { agent_type }));
    expect(said(as('spec-reviewer'))).toContain('may not write files');
    expect([as('implement'), as('someone-else')]).toEqual([SILENCE, SILENCE]);
  });

  // Each waits out the hook's deadline.
  test.concurrent.each(['', '{"tool_name":'])('denies when standard input stalls after %j', async (sent) => {
    const child = spawn(process.execPath, [join(root, '.specrail/bin/hook.cjs'), 'gemini', 'tool'], { cwd: root });
    child.stdin.write(sent);
    const [answer] = await once(child.stdout, 'data');
    expect(JSON.parse(answer)).toMatchObject({ decision: 'deny', reason: expect.stringContaining('no JSON in time') });
  });

  test('answers when standard input stays open', async () => {
    const child = spawn(process.execPath, [join(root, '.specrail/bin/hook.cjs'), 'amazon-q', 'tool'], { cwd: root });
    child.stdin.write(JSON.stringify(writing('src/a.js')));
    expect(await once(child, 'exit')).toEqual([2, null]);
  });

  test.each([
    [{}, '{"tool_name":', 'JSON'],
    [{ '.specrail/guards.mjs': 'export default {' }, writing(PROPOSAL), '.specrail/guards.mjs does not load'],
    [{ '.specrail/guards.mjs': 'await new Promise(() => {});' }, writing(PROPOSAL), 'never ends'],
    [{ '.specrail/bin/settings.json': '{"version":2}' }, writing(PROPOSAL), 'another version'],
  ])('denies with the cause when it cannot judge (%#)', (files, payload, cause) => {
    const { decision, reason } = JSON.parse(runHook(clone(files), 'gemini', 'tool', payload).stdout);
    expect(decision).toBe('deny');
    expect(reason).toContain(cause);
  });

  describe.each(['devin-desktop', 'devin', 'kiro', 'qoder', 'amazon-q', 'aone-copilot'])(
    'the exit code of %s',
    (client) => {
      const { marker, value } = entryOf(client, 'tool');
      const command = value.powershell ?? marker;

      test('is 2 in sh, and is passed on by a command that PowerShell runs', () => {
        expect(runHook(root, client, 'tool', writing('src/a.js')).status).toBe(2);
        expect(command).toMatch(/; exit \$LASTEXITCODE$|\{ exit 2 \}$/);
      });

      test('is 2 for a denial and 0 for a pass in PowerShell', ({ skip }) => {
        skip(!hasPowerShell, 'pwsh is not on the PATH');
        const statusOf = (file) =>
          spawnSync('pwsh', ['-NoProfile', '-Command', command], { cwd: root, input: JSON.stringify(writing(file)) })
            .status;
        expect(['src/a.js', PROPOSAL].map(statusOf)).toEqual([2, 0]);
      });
    },
  );

  test.each([
    ['gemini', 'hook.cjs'],
    ['github-copilot', 'answer.cjs'],
    ['devin-desktop', 'hook.cjs'],
  ])('denies on %s when %s is damaged', (client, program) => {
    const damaged = clone({ [`.specrail/bin/${program}`]: '<<<<<<< HEAD\n' });
    expect(runHook(damaged, client, 'tool', writing(PROPOSAL))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('hook.cjs SyntaxError'),
    });
  });

  test('lets a worktree inside the project answer for its own files', () => {
    const outer = clone();
    const inner = join(outer, '.worktrees/other');
    mkdirSync(dirname(inner));
    cpSync(original, inner, { recursive: true });
    rmSync(join(inner, 'docs/flow/changes/add-export'), { recursive: true });
    expect(runHook(outer, 'claude', 'tool', writing(join(inner, 'src/a.js')))).toEqual(SILENCE);
    expect(runHook(outer, 'claude', 'tool', writing('../../src/a.js', { cwd: inner })).stdout).toContain(
      'write-denied',
    );
  });

  test("follows the project's own schema", async () => {
    const own = clone({ 'docs/flow/schemas/gated/schema.yaml': SCHEMA });
    rmSync(join(own, 'docs/flow/changes/add-export'), { recursive: true });
    const project = await openProject(own, { dir: 'docs/flow', guards: { 'house-rule': () => [] } });
    unwrap(await project.createChange('mine', { schema: 'gated' }));
    expect(runHook(own, 'claude', 'tool', writing('src/a.js')).stdout).toContain('think');
    unwrap(await project.transition('mine', 'go'));
    expect(runHook(own, 'claude', 'tool', writing('src/a.js'))).toEqual(SILENCE);
  });
});

test("OpenCode's plugin throws on a denied write, and on nothing else", async () => {
  const root = clone();
  const { Specrail } = await import(pathToFileURL(join(root, '.opencode/plugins/specrail.js')).href);
  const plugin = await Specrail({ directory: root });
  const before = (name) => {
    const { input, output } = JSON.parse(captured(root, `opencode-tool.execute.before-${name}`));
    return plugin['tool.execute.before'](input, output);
  };
  for (const name of ['write', 'edit', 'apply_patch']) await expect(before(name)).rejects.toThrow('write-denied');
  for (const name of ['bash', 'probe_ping', 'task']) await before(name);
  await plugin['tool.execute.before']({ tool: 'write', sessionID: 's' }, { args: { filePath: PROPOSAL } });
});

describe('sessions and subagents', () => {
  const contextOf = ({ stdout }) => JSON.parse(stdout).hookSpecificOutput.additionalContext;
  const asRole = (root, name, role) => captured(root, name).replaceAll('"checker"', `"${role}"`);

  async function withRoles(check = 'node -e "console.log(6 * 7); process.exit(1)"') {
    const root = clone({ 'docs/flow/config.yaml': `checks: [${JSON.stringify(check)}]\n` });
    rmSync(join(root, 'docs/flow/changes/add-export'), { recursive: true });
    unwrap(await (await openProject(root, { dir: 'docs/flow' })).createChange('mine', { schema: 'superharness' }));
    writeProject(root, { 'docs/flow/changes/mine/prd.md': '# Needs\n\nExport every loan.\n' });
    return root;
  }

  test.each(['claude', 'codex', 'gemini'])(
    '%s starts with the summary, the bootstrap and the conventions',
    (client) => {
      const root = clone({ 'docs/flow/conventions/guides/long.md': `# Long\n\n${'- 订单规则\n'.repeat(5000)}` });
      const context = contextOf(runHook(root, client, 'start', captured(root, `${client}-SessionStart`)));
      expect(context).toMatch(/add-export.*BOOTSTRAP.*Money is in cents.*did not fit.*long\.md/s);
      expect(Buffer.byteLength(context)).toBeLessThanOrEqual(9800);
    },
  );

  test("a role gets its context, and another's subagent gets nothing", async () => {
    const root = await withRoles();
    expect(
      contextOf(runHook(root, 'claude', 'subagent-start', asRole(root, 'claude-SubagentStart', 'implement'))),
    ).toContain('Export every loan.');
    const { stdout } = runHook(root, 'gemini', 'tool', asRole(root, 'gemini-BeforeTool-invoke_agent', 'implement'));
    expect(JSON.parse(stdout).hookSpecificOutput.tool_input).toEqual({
      agent_name: 'implement',
      prompt: expect.stringMatching(/Export every loan.*SUB_PROMPT$/s),
    });
    expect(runHook(root, 'claude', 'subagent-start', captured(root, 'claude-SubagentStart'))).toEqual(SILENCE);
    expect(runHook(root, 'claude', 'subagent-stop', captured(root, 'claude-SubagentStop'))).toEqual(SILENCE);
    expect(
      runHook(root, 'claude', 'tool', asRole(root, 'claude-PreToolUse-Write-in-subagent', 'research')).stdout,
    ).toContain('may write nothing');
  });

  test('the checker is sent back while a check fails, but not for ever', async () => {
    const stop = (root) => runHook(root, 'codex', 'subagent-stop', asRole(root, 'codex-SubagentStop', 'check'));
    const root = await withRoles();
    for (let i = 0; i < 4; i++)
      expect(JSON.parse(stop(root).stdout)).toEqual({ decision: 'block', reason: expect.stringContaining('42') });
    expect(stop(root)).toEqual({ ...SILENCE, stderr: expect.stringContaining('not verified') });
    expect(stop(await withRoles('node -e 0'))).toEqual(SILENCE);
  });

  test.each([
    ['github-copilot', 'claude'],
    ['claude', 'github-copilot'],
  ])('where Copilot runs the hooks of %s and then of %s, the first alone answers', async (first, second) => {
    const root = await withRoles();
    const shared = { timestamp: 1, agentType: 'check' };
    const payloads = {
      'github-copilot': { ...shared, sessionId: 's', agentId: 'a', response: 'Done' },
      claude: { ...shared, session_id: 's', agent_id: 'a', last_assistant_message: 'Done' },
    };
    for (const event of ['start', 'subagent-start', 'subagent-stop', 'subagent-stop']) {
      expect(JSON.parse(runHook(root, first, event, payloads[first]).stdout)).toHaveProperty('hookSpecificOutput');
      expect(runHook(root, second, event, payloads[second])).toEqual(SILENCE);
    }
    const trace = unwrap(await (await openProject(root, { dir: 'docs/flow' })).trace('mine'));
    expect(trace.filter(({ event }) => event === 'stop-blocked')).toHaveLength(2);
    expect(runHook(root, second, 'start', { session_id: 'another' }).stdout).toContain('BOOTSTRAP');
    for (const client of [first, second])
      expect(said(runHook(root, client, 'tool', writing('src/a.js', payloads[client])))).toContain('write-denied');
  });

  test("OpenCode's plugin gives context, limits a subagent by its role, and reports the stop check", async () => {
    const root = await withRoles();
    const { Specrail } = await import(pathToFileURL(join(root, '.opencode/plugins/specrail.js')).href);
    const plugin = await Specrail({ directory: root });
    const payload = (name) => JSON.parse(asRole(root, `opencode-${name}`, 'check'));
    const request = { system: [] };
    await plugin['experimental.chat.system.transform']({ sessionID: 'main' }, request);
    expect(request.system).toEqual([expect.stringContaining('BOOTSTRAP')]);
    const task = payload('tool.execute.before-task');
    await plugin['tool.execute.before'](task.input, task.output);
    expect(task.output.args.prompt).toMatch(/Export every loan.*SUB_PROMPT$/s);
    await plugin.event(payload('session.created-subagent'));
    const write = payload('tool.execute.before-write-in-subagent');
    await expect(plugin['tool.execute.before'](write.input, write.output)).rejects.toThrow('The role "check"');
    const done = payload('tool.execute.after-task');
    await plugin['tool.execute.after'](done.input, done.output);
    expect(done.output.output).toMatch(/sub done.*A check exited with 1/s);
  });
});

describe('the server', () => {
  const run = (root, mode, input = '') =>
    spawnSync(process.execPath, [join(root, '.specrail/bin/server.mjs'), mode], {
      cwd: join(root, 'src'),
      env: {},
      input,
      encoding: 'utf8',
    });

  test('speaks MCP from a sub-folder, by its registered command', async () => {
    const root = clone();
    const { args } = JSON.parse(readFileSync(join(root, '.mcp.json'), 'utf8')).mcpServers.specrail;
    const child = spawn(process.execPath, args, { cwd: join(root, 'src/deep'), env: {} });
    onTestFinished(() => void child.kill());
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    const ask = async (id, method, params) => {
      child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
      return JSON.parse((await lines.next()).value).result;
    };
    const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
    expect((await ask(1, 'initialize', hello)).serverInfo.name).toBe('specrail');
    expect((await ask(2, 'tools/call', { name: 'status', arguments: {} })).content[0].text).toContain('add-export');
    child.stdin.end();
    expect(await once(child, 'exit')).toEqual([0, null]);
  });

  test('takes one call on standard input, and lists the tools', () => {
    const root = clone();
    const { status, stdout } = run(root, 'call', '{"tool":"status","input":{"change":"add-export"}}');
    expect([status, JSON.parse(stdout).value.phase]).toEqual([0, 'open']);
    expect(run(root, 'call', '{"tool":"status","arguments":{}}')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('unknown-key'),
    });
    expect(run(root, 'call', 'status')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Send one call as JSON'),
    });
    expect(JSON.parse(run(root, 'list').stdout)).toContainEqual({
      name: 'status',
      description: expect.any(String),
      inputSchema: expect.objectContaining({ type: 'object' }),
    });
  });

  test("runs the user's own guards", async () => {
    const root = clone({
      'docs/flow/schemas/gated/schema.yaml': SCHEMA,
      '.specrail/guards.mjs': "export default { 'house-rule': () => 'Not on a Friday.' };",
    });
    unwrap(await (await openProject(root, { dir: 'docs/flow' })).createChange('mine', { schema: 'gated' }));
    const refused = run(root, 'call', '{"tool":"transition","input":{"change":"mine","event":"go"}}');
    expect(refused).toMatchObject({ status: 1, stdout: expect.stringContaining('Not on a Friday.') });
  });

  test('loads the Chinese instructions from their own file', () => {
    const root = clone({ 'docs/flow/config.yaml': 'language: zh\n' });
    const answer = run(root, 'call', '{"tool":"instructions","input":{"change":"add-export","step":"design"}}');
    expect(answer).toMatchObject({ status: 0, stdout: expect.stringContaining('这是设计概要') });
  });

  test('is stamped with the version, and names no path of the machine that built it', () => {
    const repository = join(import.meta.dirname, '..');
    const { version } = JSON.parse(readFileSync(join(repository, 'package.json'), 'utf8'));
    for (const name of [
      'hook.cjs',
      'glob.cjs',
      'policy.cjs',
      'server.cjs',
      'server.mjs',
      'library.cjs',
      'opencode.mjs',
      'zh.cjs',
    ]) {
      const text = readFileSync(join(original, `.specrail/bin/${name}`), 'utf8');
      expect(text.slice(0, 40)).toContain(`// specrail ${version}.`);
      expect(text.includes(`${repository}/packages`)).toBe(false);
    }
  });
});
