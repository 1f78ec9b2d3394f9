// The installed program that serves the agent tools.

import { messageOf } from '@specrail/core/internal';
import { nameJob } from './load-program.ts';
import { rootOf } from './locate.ts';
import { readJson, writeAll } from './stdio.ts';

/** Long enough for a command to be stopped, and for its call to end. */
const LAST_CALLS_MS = 3000;

const root = rootOf(process.cwd());
const mode = process.argv[2];
const print = (value: unknown): void => writeAll(1, `${JSON.stringify(value)}\n`);

async function run(): Promise<void> {
  nameJob(mode === undefined ? 'serve' : mode === 'list' ? mode : 'call');
  const { callOnce, listTools, serve } = await import('./library.ts');
  if (mode === undefined) {
    await serve(root);
    // A plugin may have left a timer running, which would keep the server alive with no client.
    process.stdin.once('close', () => setTimeout(() => process.exit(), LAST_CALLS_MS).unref());
  } else if (mode === 'list') print(await listTools(root));
  else {
    const outcome = await callOnce(root, await readJson());
    print(outcome);
    process.exit(outcome.ok ? 0 : 1);
  }
}

run().catch((thrown) => {
  const hint =
    thrown instanceof SyntaxError ? ' Send one call as JSON on standard input: {"tool":"status","input":{}}' : '';
  writeAll(2, `specrail: ${messageOf(thrown)}.${hint}\n`);
  process.exit(2);
});
