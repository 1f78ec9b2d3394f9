import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseSpec, unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { memoryProject } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { CASES, codesOf, scratch, treeOf } from './support.ts';

const before = (name) => join(CASES, name, 'before');
const inMemory = (name) => memoryProject(treeOf(before(name), null));
const specsOf = (name) =>
  treeOf(join(CASES, name, existsSync(join(CASES, name, 'after')) ? 'after' : 'before', 'openspec/specs'));
const scripted = readdirSync(CASES).filter((name) => existsSync(join(CASES, name, 'steps.json')));

/** What each refusal must be for, and what each success must still report. */
const CODES = {
  'commented-out-removal': ['openspec-incompatible'],
  'delta-file-misplaced': ['delta-misplaced'],
  'delta-trailing-notes': ['text-left-out'],
  'group-headings': ['openspec-incompatible'],
  'inline-triple-backticks': ['openspec-incompatible'],
  'latin1-bytes': ['not-utf8'],
  'modified-drops-detail': ['text-dropped'],
  'modified-empties-scenario': ['text-dropped'],
  'modified-partial-block': ['scenario-dropped'],
  'nfd-name-added': ['requirement-exists'],
  'parallel-edit-same-scenario': ['conflict'],
  'parallel-modify-then-remove': ['conflict'],
  'parallel-rename-then-remove': ['conflict'],
  'removed-name-typo': ['requirement-missing'],
  'removed-plain-bullet': ['delta-unapplied'],
  'removed-wrong-capability': ['capability-missing'],
  'renamed-lines-unpaired': ['rename-unpaired'],
  'requirement-outside-delta-section': ['delta-unapplied'],
  'requirements-heading-in-purpose': ['openspec-incompatible'],
  'scenario-remove': ['scenario-dropped'],
  'scenario-rename': ['scenario-renamed'],
  'section-heading-typo': ['delta-unapplied'],
  'setext-headings': ['openspec-incompatible'],
  'unclosed-fence': ['unclosed-block'],
  'unfilled-template': ['name-missing', 'statement-missing', 'scenario-missing'],
  'unrelated-invalid-requirement': ['scenario-missing'],
};

test.each(scripted)('%s', async (name) => {
  const folder = scratch(before(name));
  const project = await openProject(folder, { durable: false });
  const reported = [];
  for (const step of JSON.parse(readFileSync(join(CASES, name, 'steps.json'), 'utf8'))) {
    const untouched = treeOf(folder);
    const isValid = (await project.validate({ change: step.archive })).ok;
    const outcome = await project.archive(step.archive, step.options);
    reported.push(...outcome.diagnostics.map(({ code }) => code));
    if (!step.options) expect(isValid).toBe(outcome.ok);
    if (step.expect === 'archived') expect(outcome).toBeOk();
    else {
      expect(outcome).toBeRefused(...CODES[name]);
      expect(treeOf(folder)).toEqual(untouched);
      for (const found of outcome.diagnostics.filter(({ severity }) => severity === 'error')) {
        expect(found).toMatchObject({ file: expect.any(String), line: expect.any(Number), fix: expect.any(String) });
      }
    }
  }
  expect(reported).toEqual(expect.arrayContaining(CODES[name] ?? []));
  expect(treeOf(join(folder, 'openspec/specs'))).toEqual(specsOf(name));
});

describe('what the refusals say', () => {
  const refusal = async (name, change = 'edit') => (await inMemory(name).archive(change)).diagnostics;

  test('each dropped line', async () => {
    expect((await refusal('modified-drops-detail')).map(({ message }) => message.split('line: ')[1])).toEqual([
      'The system MUST refuse a sixth loan.',
      '| Card | Limit |',
      '| Child | 2 |',
      '- **AND** the due date is emailed',
    ]);
  });

  test('the likely name, the emptied scenario and the open fence', async () => {
    expect((await refusal('removed-name-typo'))[0].fix).toContain('"Return"');
    expect((await refusal('removed-wrong-capability'))[0].fix).toContain('"loans"');
    expect((await refusal('modified-empties-scenario'))[0].message).toContain('"Book on loan"');
    expect((await refusal('unclosed-fence'))[0].line).toBe(19);
  });

  test('base, current and incoming text, or the rename', async () => {
    const project = inMemory('parallel-edit-same-scenario');
    await project.archive('first');
    const [{ message }] = (await project.archive('second')).diagnostics;
    expect(message).toMatch(/--- base\n.*the loan starts\n--- current\n.*receipt prints\n--- incoming\n- \*\*THEN/);
    const renamed = inMemory('parallel-rename-then-remove');
    await renamed.archive('first');
    expect((await renamed.archive('second')).diagnostics[0].message).toContain('renamed to "Lend" by "first"');
  });
});

describe('cases about other calls', () => {
  const statuses = async (project, id = 'update-loans') =>
    Object.fromEntries(unwrap(await project.status(id)).artifacts.map((artifact) => [artifact.id, artifact.status]));

  test.each([
    ['chinese-normative-keyword', { change: 'update-loans' }],
    ['chinese-text-strict', {}],
    ['keyword-on-wrapped-line', { change: 'update-loans' }],
  ])('%s is strictly valid', async (name, target) => {
    expect(await inMemory(name).validate({ ...target, strict: true })).toMatchObject({ ok: true, diagnostics: [] });
  });

  test('config-rule-with-colon', async () => {
    const project = inMemory('config-rule-with-colon');
    expect(unwrap(await project.instructions('update-loans', 'proposal')).rules).toEqual([
      'Stay under one page',
      'Name who is affected: members or volunteers',
      'Say how to undo the change',
    ]);
    expect((await project.validate()).diagnostics).toMatchObject([{ code: 'rule-as-text', line: 5 }]);
  });

  test('config-unparseable', async () => {
    const outcome = await inMemory('config-unparseable').validate();
    expect(outcome).toMatchObject({ ok: false, diagnostics: [{ file: 'openspec/config.yaml', line: 4 }] });
  });

  test('delta-file-misplaced', async () => {
    expect((await statuses(inMemory('delta-file-misplaced'))).specs).toBe('ready');
  });

  test('empty-artifact-counts-as-done', async () => {
    const project = inMemory('empty-artifact-counts-as-done');
    expect(await statuses(project)).toEqual({ proposal: 'ready', specs: 'done', design: 'blocked', tasks: 'done' });
    expect(unwrap(await project.status('update-loans')).planned).toBe(false);
    expect(unwrap(await project.next('update-loans'))).toMatchObject({ kind: 'artifact', artifact: 'proposal' });
  });

  test('main-spec-holds-delta-headers', async () => {
    const name = 'main-spec-holds-delta-headers';
    const folder = scratch(before(name));
    const read = parseSpec(readFileSync(join(folder, 'openspec/specs/loans/spec.md'), 'utf8'));
    expect(read.value.requirements).toHaveLength(2);
    expect(read.diagnostics).toMatchObject([{ code: 'delta-heading-in-spec', line: 7 }]);
    const project = await openProject(folder);
    expect(await project.archive('update-loans')).toBeRefused('delta-heading-in-spec');
    expect(unwrap(await project.repair()).repaired).toEqual(['loans']);
    expect(await project.archive('update-loans')).toBeOk();
    expect(treeOf(join(folder, 'openspec/specs'))).toEqual(specsOf(name));
  });

  test('new-spec-keeps-purpose', async () => {
    const folder = scratch(before('new-spec-keeps-purpose'));
    expect(await (await openProject(folder)).archive('update-loans')).toBeOk();
    expect(treeOf(join(folder, 'openspec/specs'))).toEqual(specsOf('new-spec-keeps-purpose'));
  });

  test('review-after-implementation', async () => {
    const project = inMemory('review-after-implementation');
    const file = 'openspec/schemas/reviewed/schema.yaml';
    project.fs.put({ [file]: project.fs.snapshot()[file].replace('generates: review.md', '$&\n    after: apply') });
    const step = unwrap(await project.next('update-loans'));
    expect(step.kind).toBe('task');
    await project.tick('update-loans', step.task.id);
    expect(await project.archive('update-loans')).toBeRefused('artifact-missing');
    project.fs.put({ 'openspec/changes/update-loans/review.md': 'It does what the spec says.\n' });
    expect(await project.archive('update-loans')).toBeOk();
  });

  test('schema-apply-unknown-artifact', async () => {
    const outcome = await inMemory('schema-apply-unknown-artifact').validate({ schema: 'short' });
    expect(outcome).toBeRefused('schema-reference');
    expect(outcome.diagnostics[0]).toMatchObject({
      line: 15,
      fix: 'Did you mean "tasks"? Use one of: "proposal", "tasks".',
    });
  });

  test('schema-brace-pattern', async () => {
    expect(await statuses(inMemory('schema-brace-pattern'))).toEqual({ notes: 'done', tasks: 'ready' });
  });

  test('schema-unknown-key', async () => {
    const outcome = await inMemory('schema-unknown-key').validate({ schema: 'short' });
    expect(codesOf(outcome, 'warning')).toEqual(['unknown-key', 'unknown-key']);
    expect(outcome.diagnostics).toMatchObject([{ line: 3 }, { line: 14, fix: 'Did you mean "requires"?' }]);
  });

  test('task-example-in-code-fence', async () => {
    const project = inMemory('task-example-in-code-fence');
    expect(unwrap(await project.status('update-loans')).tasks).toEqual({ total: 1, done: 1 });
    project.fs.put({ 'openspec/changes/update-loans/tasks.md': '- [x] 1.1 Done\n\n```\n- [ ] 1.2 Real work\n' });
    const unclosed = await project.status('update-loans');
    expect(unclosed).toMatchObject({
      value: { tasks: { total: 2, done: 1 } },
      diagnostics: [{ code: 'unclosed-block', line: 3 }],
    });
  });

  test('task-markers', async () => {
    expect(unwrap(await inMemory('task-markers').status('update-loans')).tasks).toEqual({ total: 6, done: 2 });
  });
});
