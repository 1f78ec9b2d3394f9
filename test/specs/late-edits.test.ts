import { unwrap } from 'specrail';
import { buildSpec } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { bringIn, cloneOf, member } from '../stored/team.ts';
import { codesOf } from '../support.ts';
import { borrow, change, deltaPath, edit, filesWith, SPEC, specPath, specWith, textOf, world } from './world.ts';

const SIX = 'A member SHALL borrow up to six books.';
const ARCHIVED = 'archive/2026-01-15-a';

describe('a delta that is edited after its archive', () => {
  test.each(['merge', 'rebase'])('by a %s is reported, until it is archived again', async (how) => {
    const one = await member(scratchRepository(filesWith({ a: edit({ A: 'a' }) })));
    const two = await cloneOf(one);
    unwrap(await one.project.archive('a'));
    two.put({ [deltaPath('a')]: textOf(edit({ A: 'more' })) });
    for (const who of [one, two]) who.commit();
    expect(bringIn(two, one, how)).toEqual([]);
    const { project } = two;
    for (const options of [{}, { change: 'a' }, { archived: true }])
      expect(codesOf(await project.validate(options), 'error')).toContain('archive-edited');
    unwrap(await project.unarchive('a'));
    unwrap(await project.archive('a'));
    expect(await project.validate()).toBeOk();
    expect(unwrap(await project.showSpec('loans')).requirements[0]).toSatisfy((one) =>
      JSON.stringify(one).includes('more'),
    );
  });

  const both = { ...edit({ A: 'a' }), added: ['Renew'] };
  test.each([
    ['a new entry', change(ARCHIVED, { ...both, removed: ['Return'] }), [borrow({ A: 'a' }), 'Renew']],
    ['an entry that has left', change(ARCHIVED, edit({ A: 'a' })), [borrow({ A: 'a' }), 'Return']],
    ['a new delta', change(ARCHIVED, { added: ['Pay'] }, 'fines'), [borrow({ A: 'a' }), 'Return', 'Renew']],
  ])('with %s is reported too', async (_, files, requirements) => {
    const project = world({ a: both });
    await project.archiveAll('a');
    project.fs.put(files);
    expect(await project.validate()).toBeRefused('archive-edited');
    unwrap(await project.unarchive('a'));
    await project.archiveAll('a');
    expect(project.text()).toBe(buildSpec(requirements));
    expect(Boolean(project.text(specPath('fines')))).toBe(deltaPath(ARCHIVED, 'fines') in files);
  });

  test.each([
    ['a formatter', (text) => text.replaceAll('\n- ', '\n* ').replaceAll('\n', '\r\n'), false],
    ['an edit that the spec got as well', (text) => text.replace('five', 'six'), true],
  ])('by %s is in order', async (_, rewrite, alsoSpec) => {
    const project = world({ a: edit({ A: 'a' }) });
    await project.archiveAll('a');
    for (const path of [deltaPath(ARCHIVED), ...(alsoSpec ? [SPEC] : [])])
      project.fs.put({ [path]: rewrite(project.text(path)) });
    expect(await project.validate({ archived: true })).toBeOk();
  });
});

test('no kind of merge looks like a late edit', async () => {
  const project = world({
    a: { renamed: { Borrow: 'Lend' }, added: ['Renew'] },
    b: edit({ B: 'b' }),
    c: { removed: ['Return', 'Never there'] },
    d: { added: ['Renew', 'Pay'] },
    e: { added: ['Hold', 'Fine'] },
    f: { modified: [{ name: 'Pay', scenarios: { Late: 'a fine' } }] },
  });
  unwrap(await project.sync('e'));
  project.rewrite('e', { added: ['Hold'] });
  await project.archiveAll('a', 'b', 'c', 'd', 'e');
  unwrap(await project.archive('f', { keepUnmentioned: true }));
  project.fs.put({ [SPEC]: buildSpec(['Other']) });
  const validation = await project.validate({ archived: true });
  expect(validation).toBeOk();
});

test('conflict markers are named in the state file and the logs of an archived change', async () => {
  const project = world();
  unwrap(await project.createChange('a'));
  project.rewrite('a', edit({ A: 'a' }));
  await project.archiveAll('a');
  const log = Object.keys(project.fs.snapshot()).find((path) => path.endsWith('.jsonl'));
  const files = [`openspec/changes/${ARCHIVED}/.comet.yaml`, log];
  for (const file of files) project.fs.put({ [file]: '<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> other\n' });
  for (const options of [{}, { archived: true }]) {
    const { diagnostics } = await project.validate(options);
    expect(diagnostics.flatMap(({ code, file }) => (code === 'conflict-markers' ? file : []))).toEqual(files);
  }
});

describe("another tool's archive, whose earlier text git does not show", () => {
  const SETTINGS = 'openspec/changes/b/.openspec.yaml';
  const archivedBy = (project, parts, day = '2026-01-15') =>
    project.fs.put({ [SPEC]: specWith(parts), ...change(`archive/${day}-a`, edit(parts)) });

  function ignoring() {
    const project = world({}, { '.gitignore': 'openspec/\n', [SETTINGS]: 'created: 2026-01-10\n' });
    project.git.commit();
    return project;
  }

  test('is not undone where git ignores the specs', async () => {
    const project = ignoring();
    project.rewrite('b', edit({ B: 'b' }));
    archivedBy(project, { statement: SIX });
    const refused = await project.archive('b');
    expect(refused).toBeRefused('base-unclear');
    expect(refused.diagnostics[0].message).toContain('"2026-01-15-a"');
    unwrap(await project.modify('b', { capability: 'loans', requirement: 'Borrow' }));
    project.rewrite('b', edit({ statement: SIX, B: 'b' }));
    await project.archiveAll('b');
  });

  test('is no matter for a change that was created later, or for another requirement', async () => {
    const project = ignoring();
    archivedBy(project, { statement: SIX }, '2026-01-09');
    project.fs.put(change('archive/2026-01-12-c', { modified: ['Return'] }));
    project.rewrite('b', edit({ B: 'b' }));
    expect(await project.archive('b')).toBeOk();
  });

  test('is not undone with no git, by a change that noted its start', async () => {
    const project = world();
    project.git.repository = false;
    unwrap(await project.createChange('b'));
    project.rewrite('b', edit({ B: 'b' }));
    archivedBy(project, { statement: SIX });
    unwrap(await project.tick('b', '1.1'));
    expect(await project.archive('b')).toBeRefused('base-unclear');
  });

  test('is not undone in a shallow clone by a block that only adds text', async () => {
    const project = world({ b: edit({ B: 'b' }) });
    archivedBy(project, { Taken: null });
    project.git.commit();
    project.git.makeShallow();
    expect(await project.validate({ change: 'b' })).toReport('history-shallow');
    expect(await project.archive('b')).toBeRefused('base-unclear');
    expect(await project.recordBase('b')).toReport('edit-undone');
    await project.archiveAll('b');
  });
});
