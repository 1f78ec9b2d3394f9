import { unwrap } from 'specrail';
import { buildDelta, buildSpec, memoryProject, runAgent } from 'specrail/testing';
import { expect, test } from 'vitest';
import { driven, FOLDER, textOf } from '../workflow/support.ts';

const SPEC = 'openspec/specs/loans/spec.md';
const reason = 'The library closes.';

async function synced() {
  const project = memoryProject({ [SPEC]: buildSpec(['Borrow']) });
  const original = textOf(project, SPEC);
  unwrap(await project.createChange('demo'));
  project.fs.put({
    [`${FOLDER}/specs/loans/spec.md`]: buildDelta({ added: ['Renew'] }),
    [`${FOLDER}/tasks.md`]: '- [ ] 1.1 Renew\n',
  });
  unwrap(await project.sync('demo'));
  return { project, original };
}

test('takes back a sync, keeps the folder and the reason, and is no fault of the archive', async () => {
  const { project, original } = await synced();
  const { path } = unwrap(await project.abandon('demo', { reason }));
  expect(textOf(project, SPEC)).toBe(original);
  expect(textOf(project, `${path}/abandoned.md`)).toContain(reason);
  expect(textOf(project, `${path}/specs/loans/spec.md`)).toContain('Renew');
  expect(unwrap(await project.listChanges())).toEqual([]);
  expect((await project.validate({ archived: true })).diagnostics).toEqual([]);
  expect((await project.validate()).diagnostics.filter(({ code }) => code.startsWith('archive'))).toEqual([]);
  const history = await project.requirementHistory('loans', 'Renew');
  expect(history.ok ? history.value : []).toEqual([]);
});

test("keeps a later change's work in the same spec", async () => {
  const { project } = await synced();
  unwrap(await project.createChange('other'));
  project.fs.put({ 'openspec/changes/other/specs/loans/spec.md': buildDelta({ added: ['Return'] }) });
  unwrap(await project.archive('other'));
  unwrap(await project.abandon('demo', { reason }));
  expect(unwrap(await project.showSpec('loans')).requirements.map(({ name }) => name)).toEqual(['Borrow', 'Return']);
});

test('can be undone, and the change then merges as any other', async () => {
  const { project } = await synced();
  unwrap(await project.abandon('demo', { reason }));
  unwrap(await project.unarchive('demo'));
  expect(textOf(project, `${FOLDER}/abandoned.md`)).toBeUndefined();
  unwrap(await project.tick('demo', '1.1'));
  unwrap(await project.archive('demo'));
  expect(textOf(project, SPEC)).toContain('Renew');
});

test.each(['design', 'verify'])(
  'works in the phase %s on any branch, and goes on from there if undone',
  async (phase) => {
    const project = await driven('comet-full', phase);
    project.fs.put({ [`${FOLDER}/specs/loans/spec.md`]: 'Not a delta.\n' });
    project.git.checkout('other', { create: true });
    unwrap(await project.abandon('demo', { reason }));
    expect(await project.canWrite('src/app.js')).toBeOk();
    expect(await project.validate({ archived: true })).toBeOk();
    expect(unwrap(await project.trace('demo')).at(-1)).toMatchObject({ event: 'abandon', detail: reason });
    project.git.checkout('main');
    unwrap(await project.unarchive('demo'));
    project.fs.put({ [`${FOLDER}/specs/loans/spec.md`]: null });
    expect(unwrap(await project.status('demo')).phase).toBe(phase);
    expect(await runAgent(project, 'demo')).toBeOk();
  },
);

test('needs a reason', async () => {
  const { project } = await synced();
  expect(await project.abandon('demo', { reason: ' ' })).toBeRefused('field-invalid');
});
