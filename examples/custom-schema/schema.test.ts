// A workflow's test: no disk, git or model.
import { checkSchema, unwrap } from 'specrail';
import { builtInSchemas } from 'specrail/schemas';
import { matchers, memoryProject, type ResultMatchers, runAgent } from 'specrail/testing';
import { expect, it } from 'vitest';
import { type EventId, options, type PhaseId, schema } from './schema.ts';

declare module 'vitest' {
  interface Matchers<T> extends ResultMatchers<T> {}
}
expect.extend(matchers);

const SOURCED = '## Findings\n- Lookups take 80 ms (bench/lookup.ts:12).\n\n## Open Questions\n- Is it the disk?\n';

async function changeWith(research: string) {
  const project = memoryProject({}, options);
  const { id, path } = unwrap(await project.createChange('add-cache', { schema: schema.name }));
  project.fs.put({ [`${path}/research.md`]: research });
  return { project, fire: (event: EventId) => project.transition(id, event) };
}

it('has no way to the archive round the guard', () => {
  const check = checkSchema(schema, { schemas: builtInSchemas, mustPass: 'findings-sourced' });
  expect(unwrap(check).shortestPath).toEqual(['conclude', 'archive']);
});

it('points at a finding that has no source', async () => {
  const { fire } = await changeWith(
    '## Findings\n- Lookups take 80 ms (bench/lookup.ts:12).\n- Everyone wants a cache.\n',
  );
  const refusal = await fire('conclude');
  expect(refusal).toBeRefused('finding-unsourced');
  expect(refusal.diagnostics).toMatchObject([{ file: 'openspec/changes/add-cache/research.md', line: 3 }]);
});

it('moves on once every finding has one', async () => {
  const { fire } = await changeWith(SOURCED);
  expect(unwrap(await fire('conclude')).to).toBe('decide' satisfies PhaseId);
});

it('keeps agents out of the source', async () => {
  const { project } = await changeWith(SOURCED);
  expect(await project.canWrite('src/cache.ts')).toBeRefused();
  expect(await project.canWrite('openspec/changes/add-cache/research.md')).toBeOk();
});

it('takes an agent through the inherited artifacts and our own', async () => {
  const script = { schema: schema.name, artifacts: { research: SOURCED } };
  const { steps } = unwrap(await runAgent(memoryProject({}, options), 'add-cache', script));
  expect(steps.map((step) => (step.kind === 'artifact' ? step.artifact : step.kind))).toEqual([
    'research',
    'transition',
    'proposal',
    'decision',
    'archive',
  ]);
});
