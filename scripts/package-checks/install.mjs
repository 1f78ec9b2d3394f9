// Makes a consumer of the package, compiles it with strict types, and runs it.

import { cpSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { writeProject } from '../../bench/make-project.mjs';
import { entries, manifest, run, tool } from './support.mjs';

const IMPORT_ALL = entries
  .map((entry, i) => `import * as e${i} from '${entry}';\nif (!Object.keys(e${i}).length) throw '${entry} is empty';\n`)
  .join('');

const compilerOptions = {
  module: 'nodenext',
  target: 'es2023',
  strict: true,
  skipLibCheck: false,
  declaration: true,
  types: ['node'],
};

const install = (folder, ...specs) => run(folder, 'npm', 'install', '--no-audit', '--no-fund', ...specs);
const pinned = (name) => `${name}@${manifest.devDependencies[name]}`;

/** Gives the consumer's folder, with the package and its peers installed. */
export function consume(folder, source) {
  cpSync(fileURLToPath(new URL('consumer', import.meta.url)), folder, { recursive: true });
  writeProject(folder, {
    'package.json': JSON.stringify({ private: true, type: 'module' }),
    'tsconfig.json': JSON.stringify({ compilerOptions, include: ['*.ts'] }),
  });
  install(folder, source, pinned('@types/node'));
  run(folder, tool('tsc'));
  run(folder, 'node', 'archive.js');

  // The optional peers come only now, since the main job must not need them, nor the zod that they bring.
  install(folder, ...Object.keys(manifest.peerDependencies).map(pinned));
  writeProject(folder, { 'entries.ts': IMPORT_ALL });
  run(folder, tool('tsc'));
  run(folder, 'node', 'entries.js');
  return folder;
}
