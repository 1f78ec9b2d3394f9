// The guides: their examples are right, and they reach the agent wherever a skill points to one.

import { spawnSync } from 'node:child_process';
import { posix } from 'node:path';
import { unwrap } from 'specrail';
import { callTool, install, platforms, uninstall, update } from 'specrail/adapters';
import { builtInContent, builtInSchemas } from 'specrail/schemas';
import { memoryProject } from 'specrail/testing';
import { describe, expect, test } from 'vitest';

const guidesOf = (options) => builtInContent([], options).skills.find(({ files }) => files).files;
const blocksIn = (text, language) =>
  [...text.matchAll(new RegExp(`^\`\`\`${language} ?(\\w*)\n(.*?)^\`\`\`$`, 'gms'))].map(([, mark, code]) => ({
    mark,
    code,
  }));

// A guide's blocks make one module. Those marked `faulty` and `mended` are two versions of the same code.
describe.each(Object.entries(guidesOf()).filter(([, text]) => text.includes('```js')))('%s', (_, text) => {
  const blocks = blocksIn(text, 'js');
  const runWithout = (left) => {
    const input = blocks.flatMap(({ mark, code }) => (mark === left ? [] : code)).join('\n');
    return spawnSync(process.execPath, ['--input-type=module'], { input, encoding: 'utf8' });
  };

  test('passes its own tests', () => expect(runWithout('faulty')).toMatchObject({ status: 0 }));

  if (blocks.some(({ mark }) => mark === 'faulty'))
    test('fails them with the faulty code', () => {
      expect(runWithout('mended')).toMatchObject({ status: 1, stdout: expect.stringContaining('ERR_ASSERTION') });
    });
});

test.each(['en', 'zh'])('the example of a delta is valid in %s', async (language) => {
  const [{ code }] = blocksIn(guidesOf({ language })['references/writing-requirements.md'], 'markdown');
  const purpose = '## Purpose\n\nMembers borrow books from the library, and keep them until a due date.\n\n';
  const project = memoryProject({ 'openspec/changes/renew/specs/loans/spec.md': purpose + code });
  const { diagnostics } = await project.validate({ change: 'renew', strict: true });
  expect(diagnostics.filter(({ severity }) => severity !== 'info')).toEqual([]);
});

test.each(['en', 'zh'])('the form of a plan passes the lint in %s', async (language) => {
  const { body } = builtInContent([], { language }).skills.find(({ name }) => name === 'writing-plans');
  const project = memoryProject({ 'plan.md': blocksIn(body, 'markdown')[0].code });
  expect(await callTool(project, 'review', { action: 'lint', plan: 'plan.md' })).toMatchObject({
    ok: true,
    diagnostics: [],
  });
});

test.each(platforms.map(({ id }) => id))('on %s, the guides are installed, updated and removed', async (id) => {
  const project = memoryProject({ 'openspec/config.yaml': 'schema: spec-driven\n' }, { git: undefined });
  const { written } = unwrap(await install(project, { platforms: [id] }));
  const guides = written.filter((path) => path.includes('/references/'));
  const pointedTo = new Set();
  for (const path of written.filter((one) => one.endsWith('/SKILL.md'))) {
    const text = new TextDecoder().decode(await project.fs.read(path));
    for (const [, link] of text.matchAll(/`([^`]*references\/[^`]+)`/g)) pointedTo.add(posix.join(path, '..', link));
  }
  expect(guides).toHaveLength(6);
  expect([...pointedTo].sort()).toEqual(guides);
  const { removed } = unwrap(await update(project, { superpowers: true }));
  expect(removed.filter((path) => path.includes('engineering-guides'))).toEqual([]);
  expect(unwrap(await update(project, { language: 'zh' })).written).toEqual(expect.arrayContaining(guides));
  expect(unwrap(await uninstall(project)).removed).toEqual(expect.arrayContaining(guides));
});

test("a hotfix starts from a bug's template, and a tweak does not", async () => {
  const project = memoryProject();
  const headingsOf = async (schema) => {
    unwrap(await project.createChange(schema, { schema }));
    return unwrap(await project.instructions(schema, 'proposal')).template.match(/(?<=^## ).*/gm);
  };
  expect(await headingsOf('comet-hotfix')).toEqual(['Symptom', 'Reproduction', 'Cause']);
  expect(await headingsOf('comet-tweak')).toEqual(['Why', 'What Changes']);
});

describe.each(['en', 'zh'])('in %s', (language) => {
  test.each(builtInSchemas.map(({ name }) => name))('no untouched template of %s counts as done', async (schema) => {
    const project = memoryProject({ 'openspec/config.yaml': `schema: ${schema}\nlanguage: ${language}\n` });
    unwrap(await project.createChange('pay'));
    for (const { id } of unwrap(await project.status('pay')).artifacts) {
      const { output, template } = unwrap(await project.instructions('pay', id));
      expect(/\p{Script=Han}/u.test(template)).toBe(language === 'zh');
      project.fs.put({ [output.replace('**/*', 'pay/spec')]: template });
    }
    for (const { files, status } of unwrap(await project.status('pay')).artifacts) {
      expect(files).toHaveLength(1);
      expect(status).not.toBe('done');
    }
  });
});
