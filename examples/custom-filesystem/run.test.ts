import { fileSystemContract } from 'specrail/testing';
import { expect, it } from 'vitest';
import { runExample } from '../support.mjs';
import { mapFileSystem } from './map-file-system.mjs';

for (const { name, run } of fileSystemContract(() => mapFileSystem())) it(name, run);

it('holds a project through an archive', async () => {
  const { output } = await runExample('custom-filesystem/run.mjs');
  expect(output).toContain('openspec/specs/loans/spec.md requires: Borrow');
});
