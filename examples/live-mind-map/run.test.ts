import { once } from 'node:events';
import { appendFileSync, rmSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { openProject } from 'specrail/node';
import { expect, it, onTestFinished } from 'vitest';
import { copySample, runExample } from '../support.mjs';

async function serve() {
  const folder = copySample();
  const { server, output: url } = await runExample('live-mind-map/run.mjs', folder, 'longer-loans');
  onTestFinished(() => server.close());
  const map = async () => (await fetch(`${url}map`)).json();
  return { folder, change: join(folder, 'openspec/changes/longer-loans'), server, url, map };
}

it('gives the files as they are now, with their text as text', async () => {
  const { folder, change, map } = await serve();
  expect((await map()).text).toContain('☐ 1.2 Add renewal');
  await (await openProject(folder)).tick('longer-loans', '1.2');
  appendFileSync(join(change, 'proposal.md'), '\n## <b>Risks</b>\n');
  expect((await map()).text).toContain('☑ 1.2 Add renewal');
  expect((await map()).text).toContain('\\<b\\>Risks');

  rmSync(change, { recursive: true });
  expect(await map()).toEqual({ problem: expect.stringContaining('error change-') });
});

it('answers only on loopback, and under its own name', async () => {
  const { server, url } = await serve();
  expect(server.address().address).toBe('127.0.0.1');
  const [response] = await once(get(url, { headers: { host: 'elsewhere.invalid' } }), 'response');
  expect(response.resume().statusCode).toBe(403);
});
