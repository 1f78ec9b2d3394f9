import { environmentOf, read, unfinishedSummary } from '@specrail/core/internal';
import { unwrap } from 'specrail';
import { memoryProject } from 'specrail/testing';
import { expect, test, vi } from 'vitest';

const CONFLICT = '<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n';
const fileOf = (i, name) => `openspec/changes/c-${i}/${name}`;
const summaryOf = async (project) => unwrap(await read(environmentOf(project), unfinishedSummary));

async function projectOf(count, files = {}) {
  const tasks = Array.from({ length: count }, (_, i) => [fileOf(10 + i, 'tasks.md'), '- [ ] 1.1 Do it\n']);
  const project = memoryProject({ ...Object.fromEntries(tasks), ...files });
  for (const id of ['x-parked', 'y-open', 'z-selected'])
    unwrap(await project.createChange(id, { schema: 'comet-full' }));
  unwrap(await project.park('x-parked'));
  unwrap(await project.select('z-selected'));
  return project;
}

test.each([
  ['a few changes', 3, {}],
  ['just as many as it lists', 17, {}],
  ['more than it lists', 30, {}],
  ['a listed change whose artifact cannot be read', 30, { [fileOf(12, 'tasks.md')]: CONFLICT }],
  ['a counted change whose artifact cannot be read', 30, { [fileOf(38, 'tasks.md')]: CONFLICT }],
  ['a change whose schema is unknown', 30, { [fileOf(12, '.openspec.yaml')]: 'schema: absent\n' }],
])("the start hook's summary is the text of resume, with %s", async (_, count, files) => {
  const project = await projectOf(count, files);
  const summary = await summaryOf(project);
  expect(summary).toMatch(/z-selected.*\n.*y-open/);
  expect(summary).toBe(unwrap(await project.resume()).text);
});

test('it reads no artifact of a change that it only counts', async () => {
  const project = await projectOf(30);
  const reading = vi.spyOn(project.fs, 'read');
  await summaryOf(project);
  expect(reading.mock.calls.filter(([path]) => path.endsWith('tasks.md'))).toHaveLength(18);
});
