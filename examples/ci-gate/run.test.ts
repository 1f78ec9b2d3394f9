import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openProject } from 'specrail/node';
import { buildDelta } from 'specrail/testing';
import { afterEach, expect, it, vi } from 'vitest';
import { copySample, runExample } from '../support.mjs';

afterEach(() => vi.unstubAllEnvs());

async function gate(folder) {
  const file = join(folder, 'summary.md');
  vi.stubEnv('GITHUB_STEP_SUMMARY', file);
  const { exitCode } = await runExample('ci-gate/run.mjs', folder);
  return { exitCode, summary: readFileSync(file, 'utf8') };
}

it('passes a sound project, and draws each change', async () => {
  const folder = copySample();
  await (await openProject(folder)).createChange('fix-login', { schema: 'comet-hotfix' });
  writeFileSync(
    join(folder, 'openspec/changes/fix-login/proposal.md'),
    '## Why\nLogin fails for members whose name has a space in it.\n\n## What Changes\nIt works.\n',
  );
  const { exitCode, summary } = await gate(folder);
  expect(summary).toMatch(/^# Specs: passed\n/);
  expect(summary).toContain('## longer-loans\n\n1 of 2 tasks done.\n\n```mermaid\nflowchart LR\n');
  expect(summary).toContain('```mermaid\nstateDiagram-v2\n');
  expect(exitCode).toBe(0);
});

it('fails a delta that would drop a scenario, and shows its name as text', async () => {
  const folder = copySample();
  const spec = join(folder, 'openspec/specs/loans/spec.md');
  writeFileSync(spec, readFileSync(spec, 'utf8').replace('On time', '<b>On time</b>'));
  writeFileSync(
    join(folder, 'openspec/changes/longer-loans/specs/loans/spec.md'),
    buildDelta({ modified: ['Return'] }),
  );
  const { exitCode, summary } = await gate(folder);
  expect(summary).toMatch(/^# Specs: failed\n/);
  expect(summary).toMatch(/^ {4}openspec\/.* error scenario-dropped: .*<b>On time<\/b>/m);
  expect(exitCode).toBe(1);
});

it('fails a folder that holds no project', async () => {
  const folder = copySample();
  rmSync(join(folder, 'openspec'), { recursive: true });
  expect((await gate(folder)).exitCode).toBe(1);
});
