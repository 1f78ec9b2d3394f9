// Proves what `install` writes on the real clients. Usage: node test/clients/run.mjs [client...], after a build.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { clients } from './clients.mjs';

const TIMEOUT_SECONDS = 900;
const PATH = `${dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin:/sbin`;

/** Runs a program with an empty environment and loopback as its only network. All that it starts ends with it. */
function isolated(command, stdio) {
  const namespaces = ['unshare', '-n', '-p', '-f', '--kill-child', '--mount-proc'];
  const withLoopback = ['sh', '-c', 'ip link set lo up && "$@"', 'sh'];
  const args = ['-s', 'KILL', String(TIMEOUT_SECONDS), ...namespaces, ...withLoopback, ...command];
  return spawnSync('timeout', args, { env: { PATH }, stdio: ['ignore', stdio, stdio] }).status === 0;
}

function installClients() {
  const folder = join(import.meta.dirname, '../../node_modules/.cache/specrail-clients');
  const dependencies = Object.fromEntries(Object.values(clients).map(({ npm, version }) => [npm, version]));
  const isPresent = ([name, version]) => {
    const file = join(folder, 'node_modules', name, 'package.json');
    return existsSync(file) && JSON.parse(readFileSync(file, 'utf8')).version === version;
  };
  if (!Object.entries(dependencies).every(isPresent)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }));
    const args = ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund'];
    execFileSync('npm', args, { stdio: 'inherit' });
  }
  return join(folder, 'node_modules');
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(clients);
if (!chosen.every((id) => Object.hasOwn(clients, id))) {
  console.error(`The clients are: ${Object.keys(clients).join(', ')}.`);
  process.exit(2);
}
if (process.platform !== 'linux' || !isolated(['true'], 'ignore')) {
  console.log('SKIPPED: no client was run, since a network namespace cannot be made. That takes Linux, root and `ip`.');
  process.exit(0);
}

const modules = installClients();
for (const id of chosen) {
  const work = realpathSync(mkdtempSync(join(tmpdir(), `specrail-${id}-`)));
  console.log(`\n${clients[id].npm} ${clients[id].version}`);
  if (isolated([process.execPath, join(import.meta.dirname, 'prove.mjs'), id, modules, work], 'inherit')) {
    rmSync(work, { recursive: true });
  } else {
    console.log(`FAILED. The project, the client's output and the model's requests are in ${work}`);
    process.exitCode = 1;
  }
}
