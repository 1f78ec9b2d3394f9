// Installs the package outside the checkout, as a tarball and from git, and checks it there as a consumer would.

import assert from 'node:assert/strict';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { checkBundles, checkSizes } from './package-checks/bundles.mjs';
import { builtFiles, checkDependencies, checkSourceMaps } from './package-checks/contents.mjs';
import { consume } from './package-checks/install.mjs';
import { checkout, entries, run, tool } from './package-checks/support.mjs';

const work = mkdtempSync(join(tmpdir(), 'specrail-package-'));

function pack() {
  const packed = join(work, 'packed');
  mkdirSync(packed);
  run(checkout, 'npm', 'pack', '--silent', '--pack-destination', packed);
  return join(packed, readdirSync(packed)[0]);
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
  const tarball = pack();
  run(checkout, tool('publint'), 'run', tarball, '--strict');
  const consumer = consume(join(work, 'from-tarball'), tarball);
  checkDependencies(consumer);
  checkSourceMaps(consumer);
  checkSizes(consumer);
  await checkBundles(consumer, join(work, 'bundles'));
  assert.deepEqual(builtFiles(consume(join(work, 'from-git'), commitCopy())), builtFiles(consumer));
  console.log(`The tarball and the git install both work: ${entries.join(', ')}.`);
} finally {
  rmSync(work, { recursive: true, force: true });
}
