import { spawn } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { unwrap } from 'specrail';
import { agentTools } from 'specrail/adapters';
import { openProject } from 'specrail/node';
import { expect, it, onTestFinished, vi } from 'vitest';
import { writeProject } from '../bench/make-project.mjs';
import { loadBundles } from '../packages/adapters/src/runtime/bundles.ts';
import { bundle } from './bundle.ts';
import { scratch, treeOf } from './support.ts';

const APPROVE = { name: 'approve', arguments: { change: 'pay', approval: 'artifacts' } };
const YES = { action: 'accept', content: { approve: true } };
const CLIENT = { name: 'test', version: '1' };
const program = await bundle(join(import.meta.dirname, 'mcp-server.mjs'));

/** The build alters how the SDK in the installed server loads, so that server is the one tested where it can be. */
async function installedIn(root) {
  const files = { ...(await loadBundles()), 'settings.json': '{ "version": 1, "dir": "openspec", "protect": [] }' };
  writeProject(join(root, '.specrail/bin'), files);
  return join(root, '.specrail/bin/server.cjs');
}

/** A server in a process of its own, on a project with one change. `answer` is what the person does. */
async function connect(answer, ...args) {
  const root = scratch({ 'openspec/config.yaml': 'schema: comet-full\n' });
  const project = await openProject(root);
  unwrap(await project.createChange('pay'));
  const propose = (text) => writeFileSync(join(root, 'openspec/changes/pay/proposal.md'), text);
  propose('Take cards\n');
  const command = args.length > 0 ? [program, ...args] : [await installedIn(root)];
  const child = spawn(process.execPath, command, { cwd: root, stdio: ['pipe', 'pipe', 'inherit'] });
  const exited = new Promise((done) => child.on('exit', done));
  const leave = () => child.stdin.end() && exited;
  onTestFinished(leave);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const asked = [];
  const notices = [];
  let id = 0;
  async function request(method, params) {
    send({ id: ++id, method, params });
    for (;;) {
      const message = JSON.parse((await lines.next()).value);
      if (!message.method) return message.result ?? message.error;
      if (message.id === undefined) notices.push(message.params);
      else {
        asked.push(message.params.message);
        send({ id: message.id, result: answer });
      }
    }
  }
  async function initialize(capabilities) {
    const server = await request('initialize', { protocolVersion: '2025-06-18', capabilities, clientInfo: CLIENT });
    send({ method: 'notifications/initialized' });
    return server;
  }
  const approvals = async () =>
    unwrap(await project.trace('pay')).flatMap(({ event, data }) => (event === 'approval' ? data.via : []));
  return { root, child, send, notices, project, propose, request, initialize, asked, approvals, leave };
}

it('lists the tools, answers, refuses, and ends with its client', async () => {
  const { project, request, initialize, leave } = await connect();
  await initialize({});
  expect((await request('tools/list')).tools).toMatchObject(
    Object.values(agentTools(project)).map(({ name, description, inputSchema, readOnly }) => ({
      name,
      description,
      inputSchema: structuredClone(inputSchema),
      annotations: { readOnlyHint: readOnly },
    })),
  );
  const status = await request('tools/call', { name: 'status' });
  expect(JSON.parse(status.content[0].text).changes).toMatchObject([{ id: 'pay', phase: 'open' }]);
  expect(await request('tools/call', { name: 'archive', arguments: { change: 'pay', accept: ['x'] } })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('unknown-key') }],
  });
  expect(await leave()).toBe(0);
});

it.each([
  [{ elicitation: {} }, YES, ['user']],
  [{ elicitation: { form: {} } }, YES, ['user']],
  [{ elicitation: {} }, { action: 'accept', content: { approve: false } }, []],
  [{ elicitation: {} }, { action: 'decline' }, []],
  [{ elicitation: {} }, { action: 'cancel' }, []],
  [{ elicitation: { url: {} } }, undefined, ['agent']],
  [{}, undefined, ['agent']],
])('with the capabilities %j and the answer %j, records %j', async (capabilities, answer, recorded) => {
  const { request, initialize, asked, approvals } = await connect(answer);
  await initialize(capabilities);
  expect((await request('tools/call', APPROVE)).isError).toBe(recorded.length === 0);
  expect(asked).toEqual(answer ? [expect.stringMatching(/^pay: Do the proposal.*\n.*proposal\.md$/)] : []);
  expect(await approvals()).toEqual(recorded);
});

it("takes the agent's report after a dismissed form, where no form was ever answered", async () => {
  const { request, initialize, asked, approvals } = await connect({ action: 'cancel' });
  await initialize({ elicitation: {} });
  expect((await request('tools/call', APPROVE)).content[0].text).toContain('approval-unanswered');
  expect(await approvals()).toEqual([]);
  await request('tools/call', APPROVE);
  expect([asked.length, await approvals()]).toEqual([1, ['agent']]);
});

it('shows a dismissed form again once a person has answered one', async () => {
  const answer = { action: 'decline' };
  const { request, initialize, asked, approvals } = await connect(answer);
  await initialize({ elicitation: {} });
  const approve = async () => (await request('tools/call', APPROVE)).content[0].text;
  for (const _ of [1, 2]) expect(await approve()).toContain('user-declined');
  answer.action = 'cancel';
  for (const _ of [1, 2, 3]) expect(await approve()).toContain('shows the form again');
  expect([asked.length, await approvals()]).toEqual([5, []]);
});

it('gives a list inside an object', async () => {
  const { request, initialize } = await connect();
  await initialize({});
  const { content } = await request('tools/call', { name: 'tasks', arguments: { change: 'pay' } });
  expect(JSON.parse(content[0].text)).toEqual({ tasks: [] });
});

it("prefers the host's callback", async () => {
  const { request, initialize, asked, approvals } = await connect({ action: 'decline' }, 'host');
  await initialize({ elicitation: {} });
  await request('tools/call', APPROVE);
  expect([asked, await approvals()]).toEqual([[], ['host']]);
});

it('asks a 2026 client in rounds, and again when the text has changed', async () => {
  const { request, propose, approvals } = await connect();
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientInfo': CLIENT,
    'io.modelcontextprotocol/clientCapabilities': { elicitation: { form: {} } },
  };
  const agree = ({ inputRequests }) =>
    request('tools/call', { ...APPROVE, _meta, inputResponses: { [Object.keys(inputRequests)[0]]: YES } });
  const first = await request('tools/call', { ...APPROVE, _meta });
  propose('Take cash\n');
  const second = await agree(first);
  expect([second.resultType, await approvals()]).toEqual(['input_required', []]);
  await agree(second);
  expect(await approvals()).toEqual(['user']);
});

it('gives instructions, titles and hints, and its read-only tools write nothing', async () => {
  const { root, request, initialize } = await connect();
  expect((await initialize({})).instructions).toMatch(/^.{20,100}$/);
  const { tools } = await request('tools/list');
  const having = (hint) => tools.filter(({ annotations }) => annotations[hint] !== false).map(({ name }) => name);
  expect(tools.filter(({ title }) => !title)).toEqual([]);
  expect(having('destructiveHint')).toEqual(['change', 'coverage', 'archive', 'repair', 'workspace', 'conventions']);
  expect(having('openWorldHint')).toEqual(['advance', 'checks', 'archive', 'qa', 'workspace']);
  const inputs = { specs: { action: 'list' }, mindmap: { action: 'change', of: 'pay' } };
  const before = treeOf(root);
  for (const name of having('readOnlyHint'))
    await request('tools/call', { name, arguments: inputs[name] ?? { change: 'pay' } });
  expect(treeOf(root)).toEqual(before);
});

it('tells the agent when it was started where no project is', async () => {
  const { root, initialize } = await connect();
  rmSync(join(root, 'openspec'), { recursive: true });
  expect((await initialize({})).instructions).toContain('No specrail project is set up in');
});

const CHECKS = { name: 'checks', arguments: { change: 'pay' } };

async function withCheck(script) {
  const server = await connect();
  writeFileSync(join(server.root, 'check.cjs'), script);
  writeFileSync(join(server.root, 'openspec/config.yaml'), 'schema: comet-full\nchecks:\n  test: node check.cjs\n');
  await server.initialize({});
  return server;
}

it('sends rising progress during a long call, only to a client that asks', async () => {
  const { request, notices } = await withCheck('setTimeout(() => {}, 2200);');
  await request('tools/call', { ...CHECKS, _meta: { progressToken: 0 } });
  expect(notices.splice(0).slice(0, 2)).toMatchObject([1, 2].map((progress) => ({ progressToken: 0, progress })));
  await request('tools/call', CHECKS);
  expect(notices).toEqual([]);
});

it.skipIf(process.platform === 'win32').each(['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGKILL', 'the end of its input'])(
  'ends a running check on %s',
  async (end) => {
    const { root, child, send } = await withCheck(`const { writeFileSync } = require('fs');
      process.on('SIGTERM', () => process.exit(writeFileSync('ended', '')));
      writeFileSync('started', '');
      setTimeout(() => {}, 30_000);`);
    const appears = (file) => vi.waitUntil(() => existsSync(join(root, file)), { timeout: 15_000 });
    send({ id: 9, method: 'tools/call', params: CHECKS });
    await appears('started');
    if (end.startsWith('SIG')) child.kill(end);
    else child.stdin.end();
    await appears('ended');
  },
);
