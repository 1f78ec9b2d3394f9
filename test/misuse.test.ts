import { mergeSpec, mindMap, parseReviewReply, unwrap } from 'specrail';
import { install, uninstall } from 'specrail/adapters';
import { memoryProject, runAgent } from 'specrail/testing';
import { expect, it } from 'vitest';

const misuse = (text) => ({ kind: 'misuse', message: expect.stringContaining(text) });

it('does not take the default schema when one is given in the wrong place', async () => {
  const project = memoryProject();
  await expect(project.createChange('a', 'research-first')).rejects.toMatchObject(misuse('{ schema }'));
  expect(project.fs.snapshot()).toEqual({});
});

it('does not take a misspelt target for the whole project', async () => {
  await expect(memoryProject().validate({ id: 'a' })).rejects.toMatchObject(misuse('"change"'));
});

it('does not take a misspelt option for leave to do more', async () => {
  const project = memoryProject();
  unwrap(await install(project, { platforms: ['claude', 'codex'] }));
  const installed = project.fs.snapshot();
  await expect(uninstall(project, { platform: ['codex'] })).rejects.toMatchObject(misuse('Did you mean "platforms"?'));
  await expect(project.canWrite('a.js', { rol: 'check' })).rejects.toMatchObject(misuse('"role"'));
  await expect(project.set('a', {}, { as: 'agent' })).rejects.toMatchObject(misuse('"by"'));
  await expect(project.transition('a', 'go', { as: 'agent' })).rejects.toMatchObject(misuse('"by"'));
  expect(project.fs.snapshot()).toEqual(installed);
});

it('says how to pass a schema as YAML', () => {
  expect(() => memoryProject({}, { schemas: ['name: mine\n'] })).toThrow('{ name, yaml }');
});

it.each([
  [{ until: 'biuld' }, 'Did you mean "build"?'],
  [{ artifacts: { propsal: 'Text' } }, 'Did you mean "proposal"?'],
])('does not pass over a misspelt name in the script %j', async (script, hint) => {
  await expect(runAgent(memoryProject(), 'a', { schema: 'comet-full', ...script })).rejects.toMatchObject(misuse(hint));
});

it.each([
  ['"current"', (project) => project.rebase('a', { resolve: [{ requirement: 'R', take: 'ours' }] })],
  ['must be a list', (project) => project.archive('a', { accept: 'open-tasks' })],
  ['"accept"', (project) => project.sync('a', { acept: [] })],
  ['must be a list', (project) => project.transition('a', 'go', { accept: 'open-tasks' })],
  ['must be a list', async () => mergeSpec(null, '', { accept: 'text-dropped' })],
  ['conventionTemplates', (project) => project.initConventions('frontend')],
  ['{ change }', (project) => project.mindMap('a')],
  ['label', async () => mindMap(null)],
  ['"open"', async () => parseReviewReply('Fine.', { role: 're-review' })],
])('says %s for a wrong argument (%#)', async (words, call) => {
  const project = memoryProject();
  unwrap(await project.createChange('a'));
  await expect(call(project)).rejects.toMatchObject(misuse(words));
});
