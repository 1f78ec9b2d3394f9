// One process of the tests in processes.test.ts: child.mjs FOLDER ROLE ARGUMENT...
import { existsSync } from 'node:fs';
import { unwrap } from 'specrail';
import { nodeFileSystem, openProject } from 'specrail/node';
import { withFault } from 'specrail/testing';

const [folder, role, ...rest] = process.argv.slice(2);

/** Sends itself a signal just before the filesystem call that `isDue` picks. */
function signalling(signal, isDue) {
  let isSent = false;
  const at = (call) => {
    if (isSent || !isDue(call)) return false;
    isSent = true;
    process.stdout.write('signalled');
    process.kill(process.pid, signal);
    return false;
  };
  return openProject(folder, { git: undefined, fs: withFault(nodeFileSystem(folder, { durable: false }), { at }) });
}

if (role === 'die') await (await signalling('SIGKILL', ({ index }) => index === Number(rest[0]))).archive('edit');
if (role === 'pause') unwrap(await (await signalling('SIGSTOP', ({ name }) => name === 'rename')).archive('edit'));

const project = await openProject(folder, { git: undefined, durable: false, lockTimeoutMs: 100_000 });
if (role === 'write') for (const id of rest) unwrap(await project.archive(id));
if (role === 'read') {
  const seen = new Set();
  process.stdout.write(' ');
  while (!existsSync(rest[0])) {
    const specs = unwrap(await project.listSpecs());
    seen.add(JSON.stringify(specs.map(({ requirements }) => requirements)));
  }
  process.stdout.write(`[${[...seen]}]`);
}
