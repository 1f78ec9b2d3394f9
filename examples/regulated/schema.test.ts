// The regulated workflow's tests: no disk, git or model.
import { checkSchema, unwrap } from 'specrail';
import { callTool } from 'specrail/adapters';
import { builtInSchemas } from 'specrail/schemas';
import { matchers, memoryProject, type ResultMatchers, runAgent } from 'specrail/testing';
import { expect, it } from 'vitest';
import { schema } from './schema.ts';

declare module 'vitest' {
  interface Matchers<T> extends ResultMatchers<T> {}
}
expect.extend(matchers);

/** A change that has come as far as its first question, or with `taskFile` as far as its tasks take it. */
async function change(taskFile?: string) {
  const project = memoryProject({}, { schemas: [schema] });
  project.git.commit();
  const until = ({ kind, phase }: { kind: string; phase?: string }) =>
    taskFile ? phase === 'build' && kind !== 'task' : kind === 'approval';
  unwrap(await runAgent(project, 'demo', { schema: 'regulated', taskFile, until }));
  return project;
}

it('is a sound workflow', () => {
  expect(unwrap(checkSchema(schema, { schemas: builtInSchemas })).shortestPath).toEqual(['start', 'archive']);
});

it('needs two of the named people before the work starts', async () => {
  const project = await change();
  expect(await project.approve('demo', 'plan', { by: 'intern' })).toBeRefused('approver-not-allowed');
  for (const by of ['tech-lead', 'Tech-Lead']) unwrap(await project.approve('demo', 'plan', { by }));
  expect(await project.transition('demo', 'start')).toBeRefused('approval-missing');
  // The host's callback says who answered.
  const approve = () => ({ by: 'product-lead' });
  unwrap(await callTool(project, 'approve', { change: 'demo', approval: 'plan' }, { approve }));
  expect(await project.transition('demo', 'start')).toBeOk();
});

it('needs both again once the plan has changed', async () => {
  const project = await change('src/list.ts');
  project.fs.put({ 'openspec/changes/demo/proposal.md': 'Another plan altogether.\n' });
  expect(await project.archive('demo')).toBeRefused('approval-stale');
  unwrap(await project.approve('demo', 'plan', { by: 'tech-lead' }));
  expect(await project.archive('demo')).toBeRefused('approval-missing');
  unwrap(await project.approve('demo', 'plan', { by: 'compliance-lead' }));
  expect(await project.archive('demo')).toBeOk();
});

it('asks for a security review only where a sensitive path has changed, and from someone else', async () => {
  expect(await (await change('src/list.ts')).archive('demo')).toBeOk();
  const project = await change('src/auth/login.ts');
  expect(await project.archive('demo')).toBeRefused('approval-missing');
  expect(await project.approve('demo', 'security', { by: 'tech-lead' })).toBeRefused('approver-not-allowed');
  unwrap(await project.approve('demo', 'security', { by: 'security-lead' }));
  expect(await project.archive('demo')).toBeOk();
});

it('lets only the host reject a change, which then merges nothing', async () => {
  const project = await change('src/list.ts');
  unwrap(await project.sync('demo'));
  expect(await callTool(project, 'transition', { change: 'demo', event: 'reject' })).toBeRefused('event-not-allowed');
  unwrap(await project.transition('demo', 'reject'));
  expect(unwrap(await project.next('demo')).kind).toBe('archive');
  unwrap(await project.archive('demo'));
  expect(unwrap(await project.listSpecs())).toEqual([]);
  expect(await project.validate({ archived: true })).toBeOk();
});
