import { unwrap } from 'specrail';
import { memoryProject } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { cloneOf, onMain, opened, peeking, started, WATCHED } from './disk.ts';

const SCRIPTS = { test: 'npm run unit && npm test', unit: 'node tools/run.js test/ src/*.js', start: 'node .' };
const scripts = (edits = {}, rest = {}) => ({
  'package.json': JSON.stringify({ ...rest, scripts: { ...SCRIPTS, ...edits } }, null, 2),
});
const FILES = { ...scripts(), 'tools/run.js': '', 'test/a.js': '', 'src/a.js': '', Makefile: '', '.gitignore': 'dist' };
const config = (command) => ({ 'openspec/config.yaml': JSON.stringify({ checks: { test: command } }) });
const altered = ({ alteredChecks }) => alteredChecks;

describe.each(['a commit', 'no commit', 'no repository'])('from %s', (start) => {
  test.each([
    [
      'npm test',
      scripts({ unit: 'exit 0' }),
      ['"unit" in package.json was `node tools/run.js test/ src/*.js`, and is now `exit 0`'],
    ],
    ['pnpm t', scripts({ pretest: 'rm test/*' }), ['"pretest" in package.json was absent']],
    ['yarn unit', scripts({ unit: undefined }), ['and is now absent']],
    ['CI=1 bun run --silent unit', { 'tools/run.js': 'x' }, ['tools/run.js was edited']],
    ['sh -c "npm run-script unit"', { 'tools/run.js': null }, ['tools/run.js was deleted']],
    ['./check.sh --all', { 'check.sh': 'exit 0' }, ['check.sh was created']],
    ['vitest --config=v.js', { 'v.js': '' }, ['v.js was created']],
    ['make test', { Makefile: 'test:' }, ['Makefile was edited']],
    ['make -C lib', { Makefile: 'x', 'lib/Makefile': '' }, ['lib/Makefile was created']],
    ['just test', { justfile: '' }, ['justfile was created']],
    ['cd app && npm test', { 'app/package.json': '{"scripts":{"test":"true"}}' }, ['"test" in app/package.json']],
    [
      'npm test',
      { ...scripts({ start: 'x' }, { version: '2' }), 'test/a.js': 'x', 'test/b.js': '', 'src/a.js': 'x' },
      [],
    ],
    ['node dist/a.js > out.txt', { 'dist/a.js': '', 'out.txt': '' }, []],
  ])('%s, case %#', async (command, edits, expected) => {
    const { guards, factOf } = peeking();
    const project = memoryProject({ ...WATCHED, ...FILES, ...config(command) }, { guards });
    if (start === 'a commit') project.git.commit();
    project.git.repository = start !== 'no repository';
    unwrap(await project.createChange('demo', { schema: 'watched' }));
    expect(await factOf(project, altered)).toEqual([]);
    project.fs.put(edits);
    expect(await factOf(project, altered)).toMatchObject(
      expected.map((what) => ({ check: 'test', what: expect.stringContaining(what) })),
    );
  });
});

test("leaves out the trunk's edits, and has one key in every clone until the script changes again", async () => {
  const repo = await started({ ...FILES, ...config('npm test') });
  repo.put(scripts({ posttest: 'mine' }));
  repo.commit();
  const own = await repo.fact(altered);
  expect(own).toMatchObject([{ file: 'package.json', what: expect.stringContaining('posttest') }]);
  repo.commit();
  onMain(repo, { ...scripts({ test: 'npm run unit' }), 'tools/run.js': 'theirs' });
  repo.git('merge', 'main');
  expect(await repo.fact(altered)).toEqual(own);
  expect(await (await opened(cloneOf(repo, 'work'))).fact(altered)).toEqual(own);
  repo.put(scripts({ test: 'npm run unit', posttest: 'again' }));
  expect((await repo.fact(altered)).map(({ key }) => key === own[0].key)).toEqual([false]);
});

test.each([
  ['npm test --workspaces', ['a', 'b']],
  ['npm run -ws --if-present test', ['a', 'b']],
  ['npm test -w @my/a', ['a']],
  ['npm --workspace=packages/b test', ['b']],
  ['pnpm -r test', ['a', 'b']],
  ['pnpm --filter @my/b run test', ['b']],
  ['pnpm --filter "@my/*" test', ['a', 'b']],
  ['yarn workspaces foreach -A -j 2 run test', ['a', 'b']],
  ['yarn workspaces run test', ['a', 'b']],
  ['yarn workspace @my/a test', ['a']],
])('%s runs the scripts of %j, and of no package that is new or outside', async (command, expected) => {
  const packages = (test, ...folders) =>
    Object.fromEntries(
      folders.map((folder) => [
        `${folder}/package.json`,
        JSON.stringify({ name: `@my/${folder.at(-1)}`, scripts: { test } }),
      ]),
    );
  const folders = ['packages/a', 'packages/b', 'fixtures/c'];
  const root = command.startsWith('pnpm')
    ? { 'pnpm-workspace.yaml': 'packages: [packages/*]' }
    : { 'package.json': '{"workspaces":["packages/*"]}' };
  const { guards, factOf } = peeking();
  const project = memoryProject(
    { ...WATCHED, ...root, ...packages('check', ...folders), ...config(command) },
    { guards },
  );
  project.git.commit();
  unwrap(await project.createChange('demo', { schema: 'watched' }));
  project.fs.put(packages('check || true', ...folders, 'packages/d'));
  expect((await factOf(project, altered)).map(({ file }) => file)).toEqual(
    expected.map((name) => `packages/${name}/package.json`),
  );
});

test('shows the edit of a file', async () => {
  const repo = await started({ ...config('node t.js'), 't.js': 'one\n' });
  repo.put({ 't.js': 'one\ntwo\n' });
  expect(await repo.fact(altered)).toMatchObject([{ diff: '@@\n one\n+two' }]);
});
