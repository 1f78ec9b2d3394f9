// Each of OpenSpec's validation rules: our code and severity for it, and its own verdict on the same files.
import { unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { buildDelta, buildRequirement, buildSpec, memoryProject } from 'specrail/testing';
import { expect, test } from 'vitest';
import { oracle } from './oracle.ts';
import { codesOf, scratch } from './support.ts';

const SPEC = 'openspec/specs/loans/spec.md';
const CHANGE = 'openspec/changes/edit';
const DELTA = 'specs/loans/spec.md';
const borrow = (parts) => ({ name: 'Borrow', ...parts });
const renew = (parts) => ({ [DELTA]: buildDelta({ added: [{ name: 'Renew', ...parts }] }) });
const delta = (parts, more = '') => ({ [DELTA]: buildDelta(parts) + more });
const verdictsAt = (severity) => ({ normal: severity !== 'error', strict: severity === 'info' });
const inChange = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${CHANGE}/${path}`, text]));

async function expectRule(files, target, code, severity) {
  const root = scratch(files);
  const project = await openProject(root);
  const { ok, diagnostics } = await project.validate(target);
  const action = severity === 'info' ? {} : { fix: expect.any(String) };
  expect(diagnostics).toContainEqual(expect.objectContaining({ code, severity, file: expect.any(String), ...action }));
  expect({ normal: ok, strict: (await project.validate({ ...target, strict: true })).ok }).toEqual(
    verdictsAt(severity),
  );
  return oracle(root);
}

test.each([
  ['purpose-missing', 'error', buildSpec(['Borrow']).replace(/## Purpose\n.*/, '')],
  ['purpose-missing', 'error', buildSpec(['Borrow'], { purpose: '' })],
  ['requirements-missing', 'error', buildSpec([]).replace('## Requirements', '')],
  ['requirements-missing', 'error', buildSpec([])],
  ['scenario-missing', 'error', buildSpec([borrow({ scenarios: {} })])],
  ['statement-missing', 'error', buildSpec([borrow({ statement: '' })])],
  ['delta-heading-in-spec', 'error', `${buildSpec(['Borrow'])}\n${buildDelta({ added: ['Renew'] })}`],
  ['requirement-outside', 'error', `${buildSpec(['Borrow'])}\n## Notes\n${buildRequirement('Renew')}`],
  ['requirement-duplicate', 'error', buildSpec(['Borrow', 'Borrow'])],
  ['keyword-missing', 'warning', buildSpec([borrow({ statement: 'The system shall lend.' })])],
  ['purpose-placeholder', 'warning', buildSpec(['Borrow'], { purpose: `TODO ${'write it later '.repeat(5)}` })],
  [
    'purpose-placeholder',
    'warning',
    buildSpec(['Borrow'], { purpose: 'TBD - created by archiving change a. Update Purpose after archive.' }),
  ],
  ['purpose-short', 'warning', buildSpec(['Borrow'], { purpose: 'Loans.' })],
  ['statement-long', 'info', buildSpec([borrow({ statement: `It SHALL ${'lend '.repeat(100)}.` })])],
])('a spec: %s is %s (%#)', async (code, severity, text) => {
  const theirs = await expectRule({ [SPEC]: text }, { spec: 'loans' }, code, severity);
  expect(await theirs.spec('loans')).toEqual(verdictsAt(severity));
});

const SKIPS = { '.openspec.yaml': 'schema: spec-driven\nskip_specs: true\n' };
const change = (files) => ({
  [SPEC]: buildSpec(['Borrow', 'Return']),
  ...inChange({ 'proposal.md': 'Why', ...files }),
});

test.each([
  ['no-deltas', 'error', {}],
  ['delta-empty', 'error', { [DELTA]: '# Loans\n' }],
  ['delta-empty', 'error', { [DELTA]: '## ADDED Requirements\n' }],
  ['delta-misplaced', 'error', { ...renew(), 'specs/spec.md': buildDelta({ added: ['Fine'] }) }],
  ['delta-misplaced', 'error', { ...renew(), 'specs/loans/more.md': buildDelta({ added: ['Fine'] }) }],
  ['skip-specs', 'error', { ...SKIPS, 'specs/notes.txt': 'Notes' }],
  ['field-invalid', 'error', { '.openspec.yaml': 'schema: 5\nskip_specs: true\n' }],
  ['statement-missing', 'error', renew({ statement: '' })],
  ['scenario-missing', 'error', renew({ scenarios: {} })],
  ['scenario-missing', 'error', delta({ added: [{ name: 'Renew', scenarios: {} }] }, '#### Scenario: Empty\n')],
  ['delta-duplicate', 'error', delta({ added: ['Renew', 'Renew'] })],
  ['delta-duplicate', 'error', delta({ modified: ['Borrow'], removed: ['Borrow'] })],
  ['delta-duplicate', 'error', delta({ added: ['Borrow'], removed: ['Borrow'] })],
  ['delta-duplicate', 'error', delta({ renamed: { Borrow: 'Lend' }, modified: ['Borrow'] })],
  ['delta-duplicate', 'error', delta({ renamed: { Borrow: 'Lend' }, removed: ['Borrow'] })],
  ['delta-duplicate', 'error', delta({ renamed: { Borrow: 'Lend' }, added: ['Lend'] })],
  ['delta-duplicate', 'error', delta({ renamed: { Borrow: 'Lend', Return: 'Lend' } })],
  ['rename-unpaired', 'error', delta({ renamed: { Borrow: 'Lend' } }, '- FROM: `### Requirement: Return`\n')],
  ['scenario-dropped', 'error', delta({ modified: [borrow({ scenarios: { Other: ['it rains', 'it waits'] } })] })],
  ['keyword-missing', 'warning', renew({ statement: 'It renews.' })],
  ['tasks-without-boxes', 'warning', { ...renew(), 'tasks.md': '- Do it\n' }],
  ['task-number', 'warning', { ...renew(), 'tasks.md': '## 1. Work\n- [ ] 1.1 One\n- [ ] 1.1 Two\n' }],
  ['task-number', 'warning', { ...renew(), 'tasks.md': '## 1. Work\n- [ ] 2.1 One\n' }],
  ['text-left-out', 'info', delta({ added: ['Renew'] }, '\n### Later\n')],
  ['skip-specs', 'info', SKIPS],
])('a change: %s is %s (%#)', async (code, severity, files) => {
  const theirs = await expectRule(change(files), { change: 'edit' }, code, severity);
  expect(await theirs.change('edit')).toEqual(verdictsAt(severity));
});

test.each([
  ['delta-unapplied', 'warning', delta({ added: ['Renew'] }, `\n## Notes\n${buildRequirement('Fine')}`)],
  ['requirement-missing', 'info', delta({ modified: ['Reserve'] })],
])('%s stops our archive, so it is an error where OpenSpec has %s', async (code, severity, files) => {
  const theirs = await expectRule(change(files), { change: 'edit' }, code, 'error');
  expect(await theirs.change('edit')).toEqual(verdictsAt(severity));
});

test.each([
  '## MODIFIED Requirements\n\nThis change does not modify any requirements.\n',
  '## MODIFIED Requirements\n\nThere are no modified requirements.\n## REMOVED Requirements\n\n> Nenhum.\n',
  '## REMOVED Requirements\n\n本次变更不移除任何需求。\n## RENAMED Requirements\n\n（暂无）\n',
  '## Modified files\n- loans.ts\n',
  `## ADDED Requirements\n\nThese cover fines.\n\n${buildRequirement('Fine')}`,
  `${buildDelta({ renamed: { Borrow: 'Lend' } })}**Reason**: borrow → lend is clearer\n`,
])('prose that asks for nothing is strictly valid to both (%#)', async (more) => {
  const root = scratch(change(delta({ added: ['Renew'] }, `\n${more}`)));
  expect(await (await openProject(root)).validate({ change: 'edit', strict: true })).toBeOk();
  expect(await oracle(root).change('edit')).toEqual({ normal: true, strict: true });
});

test.each([
  '## REMOVED Requirements\n\nReturn is no longer needed.\n',
  '## REMOVED Requirements\n\nThis change removes Return.\n',
  '## MODIFIED behaviour\n- Loans last longer\n',
  '## Removed\n- Return\n',
])('prose that asks for something is refused, where OpenSpec ignores it (%#)', async (more) => {
  const files = change(delta({ added: ['Renew'] }, `\n${more}`));
  const theirs = await expectRule(files, { change: 'edit' }, 'delta-unapplied', 'error');
  expect(await theirs.change('edit')).toEqual({ normal: true, strict: true });
});

test('an archived change with open tasks fails only the check of the archive', async () => {
  const project = memoryProject({
    'openspec/changes/archive/2026-01-01-done/tasks.md': '- [x] 1.1 One\n',
    'openspec/changes/archive/2026-01-02-left/tasks.md': '- [x] 1.1 One\n- [ ] 1.2 Two\n',
  });
  expect(await project.validate({ strict: true })).toBeOk();
  expect(await project.validate({ archived: true })).toMatchObject({
    ok: false,
    diagnostics: [{ code: 'archived-open-tasks', file: 'openspec/changes/archive/2026-01-02-left/tasks.md', line: 2 }],
  });
});

test.each([
  [`## Why\n${'Members ask for it. '.repeat(3)}\n## What Changes\n- Renewal\n`, 10, []],
  ['Some words.\n', 1, ['proposal-section', 'proposal-section']],
  [`## Why\nShort.\n## What Changes\n${'Much. '.repeat(20)}`, 11, ['proposal-length', 'many-deltas']],
  [`## Why\n${'Long. '.repeat(200)}\n## What Changes\n`, 1, ['proposal-length']],
])('notes on the proposal do not block an archive (%#)', async (proposal, count, codes) => {
  const added = Array.from({ length: count }, (_, i) => `Rule ${i}`);
  const outcome = await memoryProject(change({ 'proposal.md': proposal, ...delta({ added }) })).archive('edit');
  expect(unwrap(outcome).specs).toMatchObject([{ added: count }]);
  expect(codesOf(outcome, 'info')).toEqual(codes);
});
