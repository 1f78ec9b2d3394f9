// Installs the package outside the checkout, as a tarball and from git, and uses it there as a consumer would.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { writeProject } from '../bench/make-project.mjs';

const checkout = fileURLToPath(new URL('..', import.meta.url));
const { exports, devDependencies, peerDependencies } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
const entries = Object.keys(exports)
  .filter((key) => exports[key].endsWith('.js'))
  .map((key) => `specrail${key.slice(1)}`);
const work = mkdtempSync(join(tmpdir(), 'specrail-package-'));
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, stdio: 'inherit' });
const tool = (name) => join(checkout, 'node_modules/.bin', name);
const install = (folder, ...specs) => run(folder, 'npm', 'install', '--no-audit', '--no-fund', ...specs);

const ARCHIVE = `
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { type Archived, SpecrailError, unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { buildDelta, memoryProject } from 'specrail/testing';

const root = mkdtempSync('project-');
const project = await openProject(root);
unwrap(await project.init());
const { path } = unwrap(await project.createChange('add-loans'));
mkdirSync(\`\${root}/\${path}/specs/loans\`, { recursive: true });
writeFileSync(\`\${root}/\${path}/specs/loans/spec.md\`, buildDelta({ added: ['Borrow'] }));
const archived: Archived = unwrap(await project.archive('add-loans'));
assert.deepEqual(archived.specs.map(({ action }) => action), ['created']);
assert.deepEqual(unwrap(await project.showSpec('loans')).requirements.map(({ name }) => name), ['Borrow']);
// @ts-expect-error This line fails to compile if the types have decayed to any.
await assert.rejects(memoryProject().status(1), SpecrailError);
`;

const IMPORT_ALL = entries
  .map((entry, i) => `import * as e${i} from '${entry}';\nif (!Object.keys(e${i}).length) throw '${entry} is empty';\n`)
  .join('');

const compilerOptions = { module: 'nodenext', target: 'es2023', strict: true, skipLibCheck: false, types: ['node'] };

/** Gives the names of the built files that were installed. */
function consume(name, source) {
  const folder = join(work, name);
  writeProject(folder, {
    'package.json': JSON.stringify({ private: true, type: 'module' }),
    'tsconfig.json': JSON.stringify({ compilerOptions, include: ['*.ts'] }),
    'archive.ts': ARCHIVE,
  });
  install(folder, source, `@types/node@${devDependencies['@types/node']}`);
  run(folder, tool('tsc'));
  run(folder, 'node', 'archive.js');

  // The optional peers come only now, since the main job must not need them.
  install(folder, ...Object.keys(peerDependencies).map((peer) => `${peer}@${devDependencies[peer]}`));
  writeProject(folder, { 'entries.ts': IMPORT_ALL });
  run(folder, tool('tsc'));
  run(folder, 'node', 'entries.js');

  const dist = join(folder, 'node_modules/specrail/dist');
  const files = readdirSync(dist, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  for (const file of files)
    assert(!readFileSync(file, 'utf8').includes('@specrail/'), `${file} names a private workspace`);
  return files.map((file) => relative(dist, file)).sort();
}

/** A repository of the files as they are now, so that uncommitted work is checked too. */
function commitCopy() {
  const repository = join(work, 'repository');
  const filter = (path) => !['.git', 'node_modules', 'dist'].includes(relative(checkout, path));
  cpSync(checkout, repository, { recursive: true, filter });
  run(repository, 'git', 'init', '-q');
  run(repository, 'git', 'add', '-A');
  run(repository, 'git', '-c', 'user.name=check', '-c', 'user.email=check@example.com', 'commit', '-qm', 'Check');
  return `git+${pathToFileURL(repository)}`;
}

try {
  const packed = join(work, 'packed');
  mkdirSync(packed);
  run(checkout, 'npm', 'pack', '--silent', '--pack-destination', packed);
  const tarball = join(packed, readdirSync(packed)[0]);
  run(checkout, tool('publint'), 'run', tarball, '--strict');
  assert.deepEqual(consume('from-tarball', tarball), consume('from-git', commitCopy()));
  console.log(`The tarball and the git install both work: ${entries.join(', ')}.`);
} finally {
  rmSync(work, { recursive: true, force: true });
}
