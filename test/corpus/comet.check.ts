import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { expect, inject, test } from 'vitest';

test('every .comet.yaml of the corpus opens', async () => {
  const root = join(inject('corpus'), 'leo-lab-2026+opencode-lark-bridge');
  const files = readdirSync(root, { recursive: true }).filter((path) => path.endsWith('.comet.yaml'));
  const project = await openProject(root);
  expect(files).toHaveLength(26);
  for (const file of files) {
    const { schema, state } = unwrap(await project.showChange(file.split('/').at(-2)));
    expect([schema, state.phase, state.archived]).toEqual([`comet-${state.workflow}`, 'archive', true]);
  }
});
