import { expect, it } from 'vitest';
import { runExample } from '../support.mjs';

it('keeps the contract, and holds a project through an archive', async () => {
  const { output } = await runExample('custom-filesystem/run.mjs');
  expect(output).toMatch(/^ok {2}\w/);
  expect(output).toContain('openspec/specs/loans/spec.md requires: Borrow');
});
