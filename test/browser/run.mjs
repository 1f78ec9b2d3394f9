// Drives the playground and the live mind map in Chromium, which is found in CHROMIUM or on PATH, and saves screenshots.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { after, test } from 'node:test';
import { chromium } from 'playwright-core';
import { builtInSchemas } from 'specrail/schemas';
import { pathsOf, projectOf } from '../../examples/browser/inspect.mjs';
import { server as playground, url } from '../../examples/browser/run.mjs';
import { faultsOfDrawing, labelsOfDrawing } from './measure.mjs';
import { AWKWARD_NAMES } from './names.mjs';

const executablePath =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(existsSync);
assert(executablePath, 'Install Chromium, or set CHROMIUM to its path.');

const work = mkdtempSync(join(tmpdir(), 'specrail-browser-'));
console.log(`The screenshots go to ${work}`);
const examples = join(import.meta.dirname, '../../examples');
const paths = pathsOf('starter');
const sample = (name) => readFileSync(join(examples, 'sample', paths[name]), 'utf8');
const START = {
  schema: readFileSync(join(examples, 'browser/schema.yaml'), 'utf8'),
  spec: sample('spec'),
  delta: sample('delta'),
  proposal: sample('proposal'),
};

const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
after(async () => {
  await browser.close();
  playground.close();
});

/** A test with a page of its own, which may throw nothing and ask no other host for anything. */
function onPage(name, act) {
  test(name, async (context) => {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    context.after(() => page.close());
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    await page.route(
      ({ hostname }) => hostname !== '127.0.0.1',
      (route) => {
        faults.push(`The page asked for ${route.request().url()}`);
        return route.abort();
      },
    );
    await act(page, context);
    assert.deepEqual(faults, []);
  });
}

const onPlayground = (name, act) =>
  onPage(name, async (page) => {
    await page.goto(url);
    await drawn(page);
    await act(page);
  });

async function drawn(page) {
  await page.locator('body[aria-busy=false]').waitFor();
}

async function openTab(page, name) {
  await page.locator(`nav label:has([value=${name}])`).click();
  await drawn(page);
}

async function write(page, name, text) {
  await openTab(page, name);
  await page.locator(`#${name} .cm-content`).focus();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText(text);
  await page.locator('#reset:enabled').waitFor();
  await drawn(page);
}

const shoot = (page, name) => page.screenshot({ path: join(work, `${name}.png`) });
const faultsOf = (page, svg, mayScroll = false) => page.locator(svg).evaluate(faultsOfDrawing, { mayScroll });
const labelsOf = (page, svg) => page.locator(svg).evaluate(labelsOfDrawing);
const linesOf = async (page, editor) => (await page.locator(`${editor} .cm-line`).allTextContents()).join('\n');

for (const name of ['starter', ...builtInSchemas.map((schema) => schema.name)])
  onPlayground(`${name} can be read at 1280 by 800`, async (page) => {
    await page.selectOption('#schemas', name);
    await drawn(page);
    await shoot(page, name);
    const faults = [...(await faultsOf(page, '#artifacts svg')), ...(await faultsOf(page, '#phases svg'))];
    await page.check('#guards');
    await drawn(page);
    await shoot(page, `${name}-guards`);
    assert.deepEqual([...faults, ...(await faultsOf(page, '#phases svg', true))], []);
    assert.match(await page.textContent('#verdict'), /^Valid/);
  });

onPlayground('the measure of a drawing finds each kind of fault', async (page) => {
  await page.locator('#artifacts svg').evaluate((svg) => {
    const [first, second, third] = svg.querySelectorAll('.node');
    const link = [...svg.querySelectorAll('path[data-edge]')].at(-1);
    const { x, y } = link.getPointAtLength(link.getTotalLength() / 2);
    for (const node of [first, second]) node.setAttribute('transform', `translate(${x} ${y})`);
    third.setAttribute('transform', 'translate(900 0) scale(0.5)');
  });
  const faults = String(await faultsOf(page, '#artifacts svg'));
  for (const fault of [/overlaps/, /passes behind/, /px high/, /out of sight/]) assert.match(faults, fault);
});

onPlayground('the spec is shown before and after the merge', async (page) => {
  await openTab(page, 'delta');
  await openTab(page, 'merge');
  await shoot(page, 'merge');
  assert.equal(await linesOf(page, '.cm-merge-a'), START.spec);
  assert.match(await linesOf(page, '.cm-merge-b'), /21 days.*Requirement: Renew/s);
  assert.doesNotMatch(await linesOf(page, '.cm-merge-b'), /Late fee/);

  await write(page, 'delta', START.delta.replace('Requirement: Borrow', 'Requirement: Borow'));
  await shoot(page, 'merge-refused');
  assert(await page.isHidden('#comparison'));
  assert(await page.isVisible('#merge .reason'));
});

onPlayground('the mind map can be read', async (page) => {
  await openTab(page, 'mind-map');
  await page.waitForTimeout(200);
  await shoot(page, 'mind-map');
  assert.deepEqual(await faultsOf(page, '#map'), []);
});

onPlayground('the messages are those of validate, stay in sight, and lead to their lines', async (page) => {
  const texts = {
    ...START,
    schema: START.schema.replace('[tasks-done]', '[tasks-dome]'),
    delta: START.delta
      .replace('The system SHALL let', 'The system lets')
      .replace('21 days.', `21 days${', and no more'.repeat(40)}.`),
  };
  await write(page, 'schema', texts.schema);
  await write(page, 'delta', texts.delta);
  await shoot(page, 'messages');
  const { diagnostics } = await (await projectOf('starter', texts)).validate();
  assert.deepEqual(
    await page.locator('#messages .message').allTextContents(),
    diagnostics.map(({ message }) => message),
  );
  const inks = new Set();
  for (const severity of ['error', 'warning', 'info']) {
    const item = page.locator(`#messages .${severity}`).first();
    inks.add(await item.evaluate((element) => getComputedStyle(element).borderLeftColor));
  }
  assert.equal(inks.size, 3);
  const { y, height } = await page.locator('#messages').boundingBox();
  assert(height > 50 && y + height <= 800);

  await page.locator('#messages li', { hasText: 'tasks-dome' }).first().locator('.place').click();
  assert(await page.isVisible('#schema'));
  assert.match(await page.textContent('#schema .cm-activeLine'), /tasks-dome/);
  const { line } = diagnostics.find(({ message }) => message.includes('tasks-dome'));
  assert.equal(await page.textContent('#schema .cm-lineNumbers .cm-activeLineGutter'), String(line));
  await shoot(page, 'message-line');
});

onPlayground('edits survive a reload, until they are reset', async (page) => {
  await page.selectOption('#schemas', 'research-first');
  await write(page, 'schema', 'name: mine\nartifacts: [{ id: memo, generates: memo.md }]\n');
  await write(page, 'delta', '');
  await page.reload();
  await drawn(page);
  assert.deepEqual(await labelsOf(page, '#artifacts svg'), ['memo (ready)']);
  await openTab(page, 'delta');
  assert.equal(await linesOf(page, '#delta'), '');

  page.once('dialog', (dialog) => dialog.accept());
  await page.click('#reset');
  await page.reload();
  await openTab(page, 'delta');
  assert.equal(await linesOf(page, '#delta'), START.delta);
  assert.match(String(await labelsOf(page, '#artifacts svg')), /research/);
});

onPlayground('Mermaid shows every name as it was typed', async (page) => {
  const schema = {
    name: 'starter',
    artifacts: AWKWARD_NAMES.map((id, i) => ({ id, generates: `${i}.md` })),
    phases: [...AWKWARD_NAMES, 'last'].map((id) => ({ id })),
    events: AWKWARD_NAMES.map((id, i) => ({ id, from: id, to: AWKWARD_NAMES[i + 1] ?? 'last' })),
  };
  await write(page, 'schema', JSON.stringify(schema));
  const shows = async (svg, labels) => assert.deepEqual((await labelsOf(page, svg)).sort(), labels.sort());
  await shows(
    '#artifacts svg',
    AWKWARD_NAMES.map((name) => `${name} (ready)`),
  );
  await shows('#phases svg', [...AWKWARD_NAMES, ...AWKWARD_NAMES, 'last', 'archive']);
});

onPlayground('the mind map, the merge and the messages show text as text', async (page) => {
  const name = '<img src=x> src/**/*.ts $x$ 设计';
  await write(page, 'delta', START.delta.replace('Renew', name));
  await openTab(page, 'mind-map');
  assert((await labelsOf(page, '#map')).includes(`Requirement: ${name}`));
  await openTab(page, 'merge');
  assert((await linesOf(page, '.cm-merge-b')).includes(name));
  await write(page, 'delta', START.delta.replace('Borrow', name));
  assert((await page.textContent('#messages')).includes(name));
  assert.equal(await page.locator('img[src=x]').count(), 0);
});

onPage('the live mind map follows the files', async (page, context) => {
  const folder = join(work, 'sample');
  cpSync(join(examples, 'sample'), folder, { recursive: true });
  const server = spawn(process.execPath, [join(examples, 'live-mind-map/run.mjs'), folder, 'longer-loans'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  context.after(() => server.kill());
  await page.goto(String(await once(server.stdout, 'data', { signal: AbortSignal.timeout(30_000) })));
  await page.getByText('☐ 1.2 Add renewal').waitFor();
  appendFileSync(join(folder, 'openspec/changes/longer-loans/tasks.md'), '- [x] 1.3 Check src/**/*.ts\n');
  await page.getByText('☑ 1.3 Check src/**/*.ts').waitFor();
  await page.waitForTimeout(200);
  await shoot(page, 'live-mind-map');
  assert.deepEqual(await faultsOf(page, 'svg'), []);

  rmSync(join(folder, 'openspec/changes/longer-loans'), { recursive: true });
  await page.getByText('error change-').waitFor();
});
