import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { memoryProject, runAgent } from 'specrail/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { allCodesOf, codesOf, scratch } from './support.ts';

const FOLDER = 'openspec/changes/pay';
const BUG = { id: 'qa-001', severity: 'major', message: 'Rounds down' };

async function onDisk(service, files = {}) {
  const root = scratch();
  const put = (file, text) => fs.writeFileSync(path.join(root, file), text);
  fs.mkdirSync(path.join(root, FOLDER), { recursive: true });
  put('openspec/config.yaml', JSON.stringify({ qa: { services: [{ name: 'e2e', ...service }] } }));
  for (const [file, text] of Object.entries({ [`${FOLDER}/proposal.md`]: 'Why', ...files })) put(file, text);
  return { project: await openProject(root), put };
}

async function serve(answer, extra) {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    requests.push(JSON.parse(Buffer.concat(await request.toArray())));
    answer(response, requests.length);
  });
  await new Promise((ready) => server.listen(0, '127.0.0.1', ready));
  onTestFinished(() => void server.close().closeAllConnections());
  const endpoint = `http://127.0.0.1:${server.address().port}/qa?token=hush`;
  return { requests, ...(await onDisk({ type: 'managed', endpoint, ...extra })) };
}

it('takes an issue from a managed service to clean, and believes no edit or mark', async () => {
  const { project, put, requests } = await serve((response, round) =>
    response.end(JSON.stringify(round === 1 ? [BUG] : [])),
  );
  expect(unwrap(await project.runQa('pay')).queue).toEqual(['qa-001']);
  put(`${FOLDER}/qa-issues.json`, '[]');
  put('pay.js', 'fixed');
  expect(unwrap(await project.markQaFixed('pay', 'qa-001'))).toMatchObject({ clean: false, next: 'run' });
  expect(unwrap(await project.runQa('pay')).clean).toBe(true);
  expect(requests[1]).toMatchObject({
    task: 'pay',
    round: 2,
    documents: { 'proposal.md': 'Why' },
    issues: [{ ...BUG, fix_round: 1 }],
  });
  put('pay.js', 'edited');
  expect(unwrap(await project.qaStatus('pay')).clean).toBe(false);
});

it.each([
  ['an error status', 'qa-call-failed', (response) => response.writeHead(500).end('[]')],
  ['a redirect', 'qa-call-failed', (response) => response.writeHead(307, { location: '/other' }).end('[]')],
  ['a huge reply', 'qa-call-failed', (response) => response.end(`[${' '.repeat(9_000_000)}]`)],
  ['junk', 'qa-reply-invalid', (response) => response.end('<html>')],
  ['a stalled reply', 'qa-timeout', (response) => response.write('['), { timeout_ms: 300 }],
])('never passes on %s', async (_, code, answer, extra) => {
  const { project, requests } = await serve(answer, extra);
  const outcome = await project.runQa('pay');
  expect(allCodesOf(outcome)).toEqual([code]);
  expect(JSON.stringify(outcome)).not.toContain('hush');
  expect(requests.length).toBeLessThan(2);
  expect(unwrap(await project.qaStatus('pay'))).toMatchObject({ clean: false, round: 1 });
});

const writing = (issues, exit) =>
  `require('fs').writeFileSync('openspec/changes/'+process.argv[2]+'/out.json','${JSON.stringify(issues)}');process.exit(${exit})`;

it.each([
  [writing([], 0), []],
  [writing([BUG], 1), []],
  [writing([], 1), ['qa-call-failed']],
  ['', ['qa-output-stale']],
  ['setInterval(() => {}, 1000)', ['qa-timeout'], 300],
])('judges the command %j', async (script, expected, timeout_ms) => {
  const service = {
    type: 'autonomous',
    command: 'node qa.cjs {task}',
    output: 'openspec/changes/{task}/out.json',
    timeout_ms,
  };
  const { project } = await onDisk(service, { 'qa.cjs': script, [`${FOLDER}/out.json`]: '[]' });
  expect(allCodesOf(await project.runQa('pay'))).toEqual(expected);
  expect(unwrap(await project.qaStatus('pay')).clean).toBe(script === writing([], 0));
});

it('holds a superharness change in QA until a person accepts the issue', async () => {
  const project = memoryProject({
    '.superharness/config.yaml': `platforms: [x]\nqa:\n  services:\n    - {name: e2e, type: autonomous, command: e2e, output: ${FOLDER}/out.json}`,
  });
  project.run.outcomes = (command) =>
    void (command === 'e2e' && project.fs.put({ [`${FOLDER}/out.json`]: JSON.stringify([BUG]) }));
  expect(allCodesOf(await runAgent(project, 'pay', { schema: 'superharness' }))).toEqual(['qa-open']);
  expect(allCodesOf(await project.transition('pay', 'qa-pass'))).toContain('qa-open');
  expect((await project.canWrite(`${FOLDER}/.specrail/qa.json`)).ok).toBe(false);
  expect(unwrap(await project.resume('pay')).text).toContain('- QA: not clean after run 1; next: fix qa-001');
  unwrap(await project.decideQa('pay', 'qa-001', { decision: 'accept', by: 'owner', reason: 'Intended' }));
  expect(unwrap(await runAgent(project, 'pay')).archived).toBeDefined();
  const { path: taken, expected, anomalies } = unwrap(await project.traceSummary('pay'));
  expect(taken).toEqual(expected);
  expect(anomalies.map(({ kind }) => kind)).toEqual(['failure', 'refusal', 'waiver']);
});

it('does not count a run during which the source changed, even once the edit is undone', async () => {
  const service = { name: 'e2e', type: 'autonomous', command: 'e2e', output: `${FOLDER}/out.json` };
  const config = JSON.stringify({ qa: { services: [service] } });
  const project = memoryProject({ 'openspec/config.yaml': config, [`${FOLDER}/proposal.md`]: 'Why', 'pay.js': 'old' });
  project.run.outcomes = () => void project.fs.put({ [service.output]: '[]', 'pay.js': 'new' });
  expect(allCodesOf(await project.runQa('pay'))).toEqual(['qa-stale']);
  project.fs.put({ 'pay.js': 'old' });
  expect(unwrap(await project.qaStatus('pay'))).toMatchObject({ clean: false, next: 'run' });
});

it('passes over the QA phase of a superharness change when the project has no service', async () => {
  const { steps, archived } = unwrap(await runAgent(memoryProject(), 'pay', { schema: 'superharness' }));
  expect(steps.flatMap(({ approval }) => approval ?? [])).toEqual(['design', 'merge']);
  expect(archived).toBeDefined();
});

describe.each(['openspec/config.yaml', '.superharness/config.yaml'])('with the services in %s', (file) => {
  async function inQa(issues) {
    const project = memoryProject({ 'openspec/config.yaml': 'checks: none\nqa: { max_fix_rounds: 2 }\n' });
    const service = (name) => ({
      name,
      type: 'autonomous',
      command: name,
      output: `.superharness/tasks/{task}/${name}.json`,
    });
    const configure = (...names) =>
      project.fs.put({ [file]: JSON.stringify({ checks: 'none', qa: { services: names.map(service) } }) });
    project.run.outcomes = (name) =>
      void project.fs.put({ [`.superharness/tasks/pay/${name}.json`]: JSON.stringify(issues) });
    configure('e2e');
    unwrap(await runAgent(project, 'pay', { schema: 'superharness', until: 'qa' }));
    unwrap(await project.runQa('pay'));
    return { project, configure, obstacles: async () => codesOf(await project.transition('pay', 'qa-pass')) };
  }

  it('the guard wants a run of a service that was added', async () => {
    const { project, configure, obstacles } = await inQa([]);
    configure('e2e', 'load');
    expect(await obstacles()).toEqual(['qa-stale']);
    unwrap(await project.runQa('pay'));
    expect(await obstacles()).toEqual([]);
  });

  it('removing the services excuses no issue, and locks nobody out', async () => {
    const { project, configure, obstacles } = await inQa([BUG]);
    configure();
    project.fs.put({ 'pay.js': 'edited' });
    expect(await obstacles()).toEqual(['review-incomplete', 'qa-open', 'report-outdated']);
    unwrap(await project.decideQa('pay', 'qa-001', { decision: 'accept', by: 'owner', reason: 'Intended' }));
    expect(await runAgent(project, 'pay')).toBeOk();
  });

  it.each([
    ['checks: none\nqa: { services: [{ name: e2e }] }', 'field-invalid'],
    [new Uint8Array([0xff, 0xfe, 0x71, 0]), 'not-utf8'],
  ])('services that cannot be read are not taken for none', async (content, code) => {
    const { project, obstacles } = await inQa([]);
    project.fs.put({ [file]: content });
    expect(await obstacles()).toContain(code);
  });
});

it.each([
  ['type: Managed', '"qa.services[0].type" must be one of "managed", "autonomous".'],
  ['type: managed', '"qa.services[0].endpoint" is missing.'],
  ['type: autonomous, command: e2e, output: out.json, timeout: 5', 'The key "qa.services[0].timeout" is unknown.'],
])('names the fault of a service with %s', async (keys, message) => {
  const config = `qa: { services: [{ name: e2e, ${keys} }] }`;
  const project = memoryProject({ '.superharness/config.yaml': config, [`${FOLDER}/proposal.md`]: 'Why' });
  expect((await project.runQa('pay')).diagnostics[0].message).toBe(message);
});
