// Drives this page and the live mind map in Chromium, which is found in CHROMIUM or on PATH, and saves screenshots.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { bundler, url } from './run.mjs';

const executablePath =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(existsSync);
assert(executablePath, 'Install Chromium, or set CHROMIUM to its path.');

const work = mkdtempSync(join(tmpdir(), 'specrail-browser-'));
const examples = join(import.meta.dirname, '..');
let mindMap;

const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
try {
  const page = await browser.newPage({ viewport: { width: 1500, height: 960 } });
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  await page.route(
    ({ hostname }) => hostname !== '127.0.0.1',
    (route) => {
      faults.push(`The page asked for ${route.request().url()}`);
      return route.abort();
    },
  );
  const shows = (selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();
  async function edit(editor, from, to) {
    const text = await page.inputValue(editor);
    assert(text.includes(from), `${editor} lacks "${from}".`);
    await page.fill(editor, text.replace(from, to));
  }

  await page.goto(url);
  await shows('#graph .ready', 'design');
  await shows('#phases .ready', 'plan');
  await shows('#merge .modified', 'Borrow');
  await shows('#map .box', 'Requirement: Renew');
  assert.equal(await page.textContent('#problems'), '');
  await page.screenshot({ path: join(work, 'page.png'), fullPage: true });

  await edit(
    '#schema',
    'phases:\n',
    '  - { id: notes, generates: notes.md, requires: [tasks] }\nphases:\n  - id: triage\n',
  );
  await edit('#schema', 'events:\n', 'events:\n  - { id: accept, from: triage, to: plan }\n');
  await shows('#graph .blocked', 'notes');
  await shows('#phases .ready', 'triage');
  await shows('#phases .caption', 'accept');

  // This check needs ajv, which the page fetches on first use.
  await edit('#schema', 'proposal.md }', 'proposal.md, checks: { frontMatter: { required: [owner] } } }');
  await shows('#problems', 'owner');

  const markup = '<img src=x onerror=alert(1)>';
  await edit('#delta', 'Requirement: Renew', `Requirement: ${markup}`);
  await shows('#merge .added', markup);
  await shows('#map .box', '<img src=x');
  await shows('#merged', markup);
  assert.equal(await page.locator('img').count(), 0);

  await edit('#delta', 'Requirement: Borrow', 'Requirement: Borow');
  await shows('#problems', 'Borow');
  assert.equal(await page.locator('#merge svg').count(), 0);

  await edit('#schema', 'requires: [tasks]', 'requires: [taks]');
  await shows('#problems', 'taks');
  assert.equal(await page.locator('#graph svg').count(), 0);

  cpSync(join(examples, 'sample'), work, { recursive: true });
  mindMap = spawn(process.execPath, [join(examples, 'live-mind-map/run.mjs'), work, 'longer-loans'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  await page.goto(String(await once(mindMap.stdout, 'data', { signal: AbortSignal.timeout(30_000) })));
  await shows('.box', 'Add renewal');
  appendFileSync(join(work, 'openspec/changes/longer-loans/tasks.md'), '- [x] 1.3 End late fees\n');
  await shows('.done', 'End late fees');
  await page.screenshot({ path: join(work, 'mind-map.png') });

  assert.deepEqual(faults, []);
  console.log(`Both pages redraw. The screenshots are in ${work}`);
} finally {
  mindMap?.kill();
  await browser.close();
  await bundler.dispose();
}
