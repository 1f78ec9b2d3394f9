// The Chinese assets keep in step with the English ones, and reach the projects that ask for them.

import { unwrap } from 'specrail';
import { agentTools, install, platforms, render } from 'specrail/adapters';
import { builtInContent, builtInSchemas } from 'specrail/schemas';
import { memoryProject } from 'specrail/testing';
import { describe, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { treeOf } from './support.ts';

const ASSETS = Object.fromEntries(
  Object.entries(treeOf(`${import.meta.dirname}/../packages/schemas/assets`, 'utf8')).map(([path, text]) => [
    path.replaceAll('\\', '/'),
    text,
  ]),
);
// The task loop's prompts and the starters for conventions have one language. The load sentence has a file for each.
const english = Object.keys(ASSETS).filter((path) => !/^(?:zh\/|review\/|conventions\/|rules\/load-)/.test(path));
const chinese = Object.keys(ASSETS).flatMap((path) => (path.startsWith('zh/') ? path.slice('zh/'.length) : []));
const pairs = (pattern) =>
  chinese.filter((path) => pattern.test(path)).map((path) => [path, ASSETS[path], ASSETS[`zh/${path}`]]);

const HAN = /\p{Script=Han}/u;
const FENCE = /^```(.*)\n([\s\S]*?)^```$/gm;
const TOOLS = Object.keys(agentTools(memoryProject()));

/** What a translation must keep. An example in Markdown is prose, and any other block is code. */
function skeletonOf(text) {
  const prose = text.replace(FENCE, '');
  const all = (pattern, from = prose) => (from.match(pattern) ?? []).sort();
  const spans = all(/``.+?``|`[^`\n]+`/g);
  return {
    placeholders: all(/\{\{.*?\}\}/g, text),
    spans,
    tools: TOOLS.filter((name) => spans.includes(`\`${name}\``)),
    keywords: [...new Set(all(/\b(?!PR\b|QA\b|CI\b)[A-Z][A-Z_]+\b/g))],
    code: [...text.matchAll(FENCE)].map(([, info, code]) => (info === 'markdown' ? info : code)),
    frontMatter: text.match(/^---\n[\s\S]*?\n---\n/)?.[0].replace(/^(description|argumentHint):.*/gm, '$1'),
    outline: text.match(/^ *(?:#+|\d+\.|-|\|)(?= )/gm),
    paragraphs: prose.trim().split(/\n\n+/).length,
  };
}

test('every asset has a Chinese one', () => {
  expect(chinese.toSorted()).toEqual(english.sort());
});

test.each([...pairs(/^(?!schemas\/)/), ['the load sentence', ASSETS['rules/load-en.md'], ASSETS['rules/load-zh.md']]])(
  '%s keeps its placeholders, tools, code and outline',
  (_, original, translated) => {
    expect(translated).toMatch(HAN);
    expect(skeletonOf(translated)).toEqual(skeletonOf(original));
  },
);

// So parsers and guards read both alike, and `status` can tell an untouched one without loading it.
function expectSameFrame(original, translated) {
  expect(translated.replace(/<!--.*?\p{Script=Han}.*?-->/gu, '…')).toBe(original.replace(/<!--.*?-->/g, '…'));
}

test.each(pairs(/\/templates\//))('%s differs only in its comments', (_, original, translated) => {
  expectSameFrame(original, translated);
});

/** Each text of a schema under its path. Nothing shows an event's description. */
const wordsIn = (part, path = '') =>
  Object.entries(part ?? {}).flatMap(([key, child]) => {
    const at = `${path}.${child?.id ?? key}`;
    if (typeof child === 'object') return at === '.events' ? [] : wordsIn(child, at);
    return /\.(?:description|instruction|question|document\.template)$/.test(at) ? [[at, child]] : [];
  });

test.each(pairs(/schema\.yaml$/))('%s has all the words of the English one', (_, original, translated) => {
  const [en, zh] = [original, translated].map((yaml) => Object.fromEntries(wordsIn(parse(yaml))));
  expect(Object.keys(zh).sort()).toEqual(Object.keys(en).sort());
  for (const [path, text] of Object.entries(zh)) {
    expect(text, path).toMatch(HAN);
    expect(skeletonOf(text), path).toEqual(skeletonOf(en[path]));
    if (path.endsWith('.template')) expectSameFrame(en[path], text);
  }
});

describe('content in Chinese', async () => {
  const project = memoryProject();
  const schemas = await Promise.all(builtInSchemas.map(async ({ name }) => unwrap(await project.showSchema(name))));
  const content = builtInContent(schemas, { language: 'zh' });

  test('holds every translated asset', () => {
    const served = JSON.stringify(content);
    for (const [, , text] of pairs(/^(?!schemas\/)/)) expect(served).toContain(text.match(/\p{Script=Han}{6,}/u)[0]);
  });

  test('keeps the bootstrap and the rule as short as the English must be', () => {
    expect(Buffer.byteLength(content.bootstrap)).toBeLessThan(4000);
    expect(Buffer.byteLength(content.rule)).toBeLessThan(2000);
  });

  test.each(platforms.map(({ id }) => id))('renders for %s within its limits', (id) => {
    expect(render([id], content).diagnostics.filter(({ severity }) => severity !== 'info')).toEqual([]);
  });
});

describe('the language of instructions', () => {
  const OWN = 'openspec/schemas/own/schema.yaml';
  const ZH = { 'openspec/config.yaml': 'language: zh\n' };
  async function instructionsIn(files, schema, step = 'proposal', options = {}) {
    const project = memoryProject(files, options);
    unwrap(await project.createChange('pay', { schema }));
    return unwrap(await project.instructions('pay', step));
  }

  test.each([
    ['none', {}, 'spec-driven', undefined, false],
    ["the project's", ZH, 'spec-driven', 'zh', true],
    ['one with no translation', { 'openspec/config.yaml': 'language: pt-BR\n' }, 'spec-driven', 'pt-BR', false],
    ['no tag', { 'openspec/config.yaml': 'language: TypeScript\n' }, 'spec-driven', undefined, false],
    ["Comet's", { '.comet/config.yaml': 'language: zh-CN\n' }, 'comet-hotfix', 'zh-CN', true],
    ["the change's first", { ...ZH, '.comet/config.yaml': 'language: en\n' }, 'comet-full', 'en', false],
    ["the schema's next", { ...ZH, [OWN]: 'name: own\nextends: spec-driven\nlanguage: es\n' }, 'own', 'es', false],
  ])('is %s', async (_, files, schema, expected, isChinese) => {
    const { language, description, instruction, template } = await instructionsIn(files, schema);
    expect(language).toBe(expected);
    for (const text of [description, instruction, template]) expect(HAN.test(text)).toBe(isChinese);
  });

  test("never replaces a project's own words", async () => {
    const files = {
      ...ZH,
      [OWN]: 'name: own\nextends: spec-driven\nartifacts: [{ id: proposal, instruction: Be brief. }]\n',
      'openspec/schemas/spec-driven/templates/proposal.md': '## Ours\n',
    };
    expect(await instructionsIn(files, 'own')).toMatchObject({
      description: expect.stringMatching(HAN),
      instruction: 'Be brief.',
      template: '## Ours\n',
    });
    expect((await instructionsIn(files, 'own', 'apply')).instruction).toMatch(HAN);
  });

  test('can be one that a supplied schema brings', async () => {
    const yaml = 'name: own\nartifacts: [{ id: proposal, generates: proposal.md, instruction: Be brief. }]\n';
    const es = async () => ({ yaml: 'name: own\nartifacts: [{ id: proposal, instruction: Sé breve. }]\n' });
    const options = { schemas: [{ name: 'own', yaml, translations: { es } }] };
    const files = { 'openspec/config.yaml': 'language: es-MX\n' };
    expect((await instructionsIn(files, 'own', 'proposal', options)).instruction).toBe('Sé breve.');
  });
});

describe('the steps of a change in Chinese', () => {
  const FOLDER = 'openspec/changes/pay';
  const PLANNED = {
    [`${FOLDER}/proposal.md`]: '## Why\n\n用户需要付款。\n',
    [`${FOLDER}/design.md`]: '## Context\n\n使用现有的网关。\n',
    [`${FOLDER}/tasks.md`]: '- [ ] 1.1 接入网关\n',
  };
  async function planned(files = {}, schema = 'comet-full', options = {}) {
    const project = memoryProject({ 'openspec/config.yaml': 'language: zh\n', ...files }, options);
    unwrap(await project.createChange('pay', { schema }));
    project.fs.put(PLANNED);
    return project;
  }

  test.each([
    ['the one that next has', 'artifacts', '提案、设计和任务是否符合你的想法？'],
    ['any other', 'retry', '验证多次未通过。是否再次退回 build 阶段？'],
  ])('approve asks for %s in Chinese', async (_, approval, question) => {
    const approve = vi.fn(() => true);
    await agentTools(await planned(), { approve }).approve.execute({ change: 'pay', approval });
    expect(approve.mock.calls).toMatchObject([[{ question }]]);
  });

  test.each([
    ["the project's language", {}, '提案、设计和任务是否符合你的想法？'],
    ["the change's language", { '.comet/config.yaml': 'language: en\n' }, expect.stringMatching(/^Do the proposal/)],
  ])('next asks in %s', async (_, files, question) => {
    expect(unwrap(await (await planned(files)).next('pay'))).toMatchObject({ kind: 'approval', question });
  });

  test("next keeps a project's own question", async () => {
    const yaml = 'name: own\nextends: comet-full\napprovals: { artifacts: { question: Go? } }\n';
    const project = await planned({ 'openspec/schemas/own/schema.yaml': yaml }, 'own');
    expect(unwrap(await project.next('pay'))).toMatchObject({
      question: 'Go?',
      instruction: expect.stringMatching(HAN),
    });
  });

  test('a translation alters no rule', async () => {
    const yaml = 'name: own\nextends: comet-full\nphases: [{ id: open, skill: ours }]\n';
    const zh = async () => ({ yaml: 'name: own\nphases: [{ id: open, skill: theirs }]\n' });
    const project = await planned({}, 'own', { schemas: [{ name: 'own', yaml, translations: { zh } }] });
    expect(unwrap(await project.next('pay')).skill).toBe('ours');
  });

  test.each(['design_doc', 'plan', 'verification_report'])('an untouched template of %s is not done', async (field) => {
    const events = [{ id: 'open-complete', guards: [{ use: 'file', with: { field } }] }];
    const yaml = JSON.stringify({ name: 'own', extends: 'comet-full', events });
    const project = await planned({ 'openspec/schemas/own/schema.yaml': yaml }, 'own');
    const { document, suggestedPath } = unwrap(await project.next('pay'));
    expect(document).toEqual({ instruction: expect.stringMatching(HAN), template: expect.stringMatching(HAN) });
    project.fs.put({ [suggestedPath]: document.template });
    unwrap(await project.set('pay', { [field]: suggestedPath }));
    expect(unwrap(await project.next('pay'))).toMatchObject({
      kind: 'write',
      field,
      unmet: [{ code: 'file-missing' }],
    });
    project.fs.put({ [suggestedPath]: `${document.template}\n使用现有的网关。\n` });
    expect(unwrap(await project.next('pay')).kind).toBe('transition');
  });
});

describe('install', () => {
  const SKILL = '.claude/skills/brainstorming/SKILL.md';
  async function installed(files, options) {
    const project = memoryProject(files);
    const { todo } = unwrap(await install(project, { platforms: ['claude'], ...options }));
    const textOf = async (path) => new TextDecoder().decode(await project.fs.read(path));
    const asks = todo.some((line) => line.includes('language: zh'));
    return { asks, config: await textOf('openspec/config.yaml'), isChinese: HAN.test(await textOf(SKILL)) };
  }

  test("gives the schemas' own words in Chinese", async () => {
    const project = memoryProject();
    unwrap(await install(project, { platforms: ['claude'], language: 'zh' }));
    const skills = builtInSchemas.map(({ name }) => `skills/workflow-${name}/SKILL.md`);
    for (const path of [...skills, 'agents/code-reviewer.md', 'agents/check.md']) {
      const text = new TextDecoder().decode(await project.fs.read(`.claude/${path}`));
      expect(text.replace(/<!--.*?-->/g, ''), path).not.toMatch(/(?:[a-z]+ ){3}/);
    }
  });

  test('writes the language into a new config.yaml', async () => {
    const config = expect.stringContaining('\nlanguage: zh\n');
    expect(await installed({}, { language: 'zh' })).toEqual({ asks: false, config, isChinese: true });
  });

  test.each([
    ['schema: spec-driven\n', { language: 'zh' }, { asks: true, isChinese: true }],
    ['language: zh-CN\n', {}, { asks: false, isChinese: true }],
    ['language: zh\n', { language: 'en' }, { asks: false, isChinese: false }],
  ])('leaves %j as it is, given %j', async (config, options, expected) => {
    expect(await installed({ 'openspec/config.yaml': config }, options)).toEqual({ config, ...expected });
  });
});
