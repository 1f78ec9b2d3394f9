// The Chinese assets keep in step with the English ones, and reach the projects that ask for them.

import { unwrap } from 'specrail';
import { agentTools, install, platforms, render } from 'specrail/adapters';
import { builtInContent, builtInSchemas } from 'specrail/schemas';
import { memoryProject } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { treeOf } from './support.ts';

/** These are served in English until they are translated. */
const UNTRANSLATED = `
  commands/apply.md commands/archive.md commands/continue.md commands/explore.md commands/go.md commands/preset.md
  commands/propose.md commands/resume.md commands/sync.md commands/update.md commands/verify.md
  roles/schema-role.md rules/rule.md
  skills/discovering-conventions.md skills/driving-a-change.md skills/executing-plans.md
  skills/finishing-a-development-branch.md skills/fixing-qa-issues.md skills/recording-conventions.md
  skills/requesting-code-review.md skills/running-qa.md skills/subagent-driven-development.md
  skills/using-git-worktrees.md skills/using-specrail.md skills/workflow.md`.match(/\S+/g);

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

test('every asset has a Chinese one, or is listed as untranslated', () => {
  expect([...chinese, ...UNTRANSLATED].sort()).toEqual(english.sort());
});

test.each([...pairs(/^(?!schemas\/)/), ['the load sentence', ASSETS['rules/load-en.md'], ASSETS['rules/load-zh.md']]])(
  '%s keeps its placeholders, tools, code and outline',
  (_, original, translated) => {
    expect(translated).toMatch(HAN);
    expect(skeletonOf(translated)).toEqual(skeletonOf(original));
  },
);

// So parsers and guards read both alike, and `status` can tell an untouched one without loading it.
test.each(pairs(/\/templates\//))('%s differs only in its comments', (_, original, translated) => {
  expect(translated.replace(/<!--.*?\p{Script=Han}.*?-->/gu, '…')).toBe(original.replace(/<!--.*?-->/g, '…'));
});

test.each(pairs(/schema\.yaml$/))('%s has each instruction and description', (_, original, translated) => {
  const wordsIn = (yaml) => {
    const { artifacts = [], apply } = parse(yaml);
    return [...artifacts, { id: 'apply', instruction: apply?.instruction }].flatMap((step) =>
      ['description', 'instruction'].flatMap((key) => (step[key] ? [[`${step.id}.${key}`, step[key]]] : [])),
    );
  };
  const skeletons = (yaml) => Object.fromEntries(wordsIn(yaml).map(([key, text]) => [key, skeletonOf(text)]));
  expect(skeletons(translated)).toEqual(skeletons(original));
  for (const [, text] of wordsIn(translated)) expect(text).toMatch(HAN);
});

describe('content in Chinese', async () => {
  const project = memoryProject();
  const schemas = await Promise.all(builtInSchemas.map(async ({ name }) => unwrap(await project.showSchema(name))));
  const content = builtInContent(schemas, { language: 'zh' });

  test('holds every translated asset', () => {
    const served = JSON.stringify(content);
    for (const [, , text] of pairs(/^(?!schemas\/)/)) expect(served).toContain(text.match(/\p{Script=Han}{6,}/u)[0]);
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

describe('install', () => {
  const SKILL = '.claude/skills/brainstorming/SKILL.md';
  async function installed(files, options) {
    const project = memoryProject(files);
    const { todo } = unwrap(await install(project, { platforms: ['claude'], ...options }));
    const textOf = async (path) => new TextDecoder().decode(await project.fs.read(path));
    const asks = todo.some((line) => line.includes('language: zh'));
    return { asks, config: await textOf('openspec/config.yaml'), isChinese: HAN.test(await textOf(SKILL)) };
  }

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
