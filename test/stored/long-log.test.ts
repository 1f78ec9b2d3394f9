import fs from 'node:fs';
import { unwrap } from 'specrail';
import { nodeFileSystem, openProject } from 'specrail/node';
import { expect, test, vi } from 'vitest';
import { scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';

const SCHEMA = `
name: logged
artifacts: [{ id: proposal, generates: proposal.md }]
state: { fields: { note: {}, ticket: {} } }
`;
const FILES = 24;

/** A change whose state log has a file for each commit. The ticket is set in the second. */
async function longLog() {
  const repo = scratchRepository({ 'openspec/schemas/logged/schema.yaml': SCHEMA });
  const project = await openProject(repo.folder, { durable: false });
  unwrap(await project.createChange('a', { schema: 'logged' }));
  for (let n = 1; n < FILES; n++) {
    repo.commit();
    unwrap(await project.set('a', n === 1 ? { ticket: 'T-1' } : { note: `n${n}` }));
  }
  repo.commit();
  const file = `${repo.folder}/${repo.git('grep', '-l', '"field:ticket":"T-1"')}`;
  // A file has a stamp only once it is a few seconds old.
  const now = Date.now;
  vi.spyOn(Date, 'now').mockImplementation(() => now() + 60_000);
  const ticket = async () => unwrap(await project.set('a', {})).ticket ?? null;
  expect(await ticket()).toBe('T-1');
  return { repo, project, file, ticket };
}

test('a call opens only the newest files of a log that the process has read', async () => {
  const { project } = await longLog();
  const open = vi.spyOn(fs, 'openSync');
  unwrap(await project.status('a'));
  expect(open.mock.calls.filter(([path]) => /\/state\/.*\.jsonl$/.test(path))).toHaveLength(16);
});

test('an old file counts as it is now, once it is edited, removed or brought back', async () => {
  const { repo, project, file, ticket } = await longLog();
  const { atime, mtime } = fs.statSync(file);
  const text = fs.readFileSync(file, 'utf8');
  fs.writeFileSync(file, text.replace('T-1', 'T-2'));
  fs.utimesSync(file, atime, mtime);
  expect(await ticket()).toBe('T-2');
  fs.rmSync(file);
  expect(await ticket()).toBeNull();
  fs.writeFileSync(file, `${text}{`);
  expect(await project.status('a')).toBeRefused('data-unreadable');
  repo.git('checkout', '--', file);
  expect(await ticket()).toBe('T-1');
});

test('a file that was just written has no stamp, since a second write could leave it the same', async () => {
  const { folder } = scratchRepository({ a: 'one\n' });
  fs.utimesSync(`${folder}/a`, 0, 0);
  expect((await nodeFileSystem(folder).stat('a')).stamp).toBeUndefined();
});
