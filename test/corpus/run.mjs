// Runs the checks that read other people's projects, which this repository does not hold.

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { startVitest } from 'vitest/node';

const PROJECTS = [
  '0verL1nk+showta',
  'CoderCoco-Studios+Hyveon',
  'intent-driven-dev+openspec-schemas',
  'leo-lab-2026+opencode-lark-bridge',
  'rustyrazorblade+easy-db-lab',
];

function stop(problem) {
  console.error(
    `${problem}\nUsage: npm run test:corpus -- <folder>\nSee "The corpus" in docs/reference/coming-from.md.`,
  );
  process.exit(2);
}

const [folder] = process.argv.slice(2);
if (!folder) stop('No corpus folder was given.');
// npm runs a script in the package's root, wherever the command was typed.
const corpus = resolve(process.env.INIT_CWD ?? '', folder);
const absent = PROJECTS.filter((name) => !existsSync(join(corpus, name, 'openspec')));
if (absent.length > 0) stop(`${corpus} lacks ${absent.map((name) => `${name}/openspec`).join(', ')}.`);

await startVitest('test', [], {
  root: join(import.meta.dirname, '../..'),
  include: ['test/corpus/*.check.ts'],
  provide: { corpus },
  watch: false,
});
