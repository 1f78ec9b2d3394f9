// What the checks of the package share: its manifest, and ways to run programs.

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const checkout = fileURLToPath(new URL('../..', import.meta.url));
export const manifest = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
export const entries = Object.keys(manifest.exports)
  .filter((key) => manifest.exports[key].endsWith('.js'))
  .map((key) => `specrail${key.slice(1)}`);

export const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, stdio: 'inherit' });
export const tool = (name) => join(checkout, 'node_modules/.bin', name);
