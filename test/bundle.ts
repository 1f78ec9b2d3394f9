import { join } from 'node:path';
import { build } from 'esbuild';
import { lastingFolder } from './support.ts';

/** Joins a script with the library's source, and gives the path of a program that Node can run. */
export async function bundle(script) {
  const outdir = lastingFolder();
  await build({
    entryPoints: { program: script },
    outdir,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    format: 'esm',
    platform: 'node',
    mainFields: ['module', 'main'],
    tsconfig: join(import.meta.dirname, '../tsconfig.json'),
    loader: { '.md': 'text', '.yaml': 'text' },
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
    // Each test starts a process, which then parses only the code that it uses.
    splitting: true,
    logLevel: 'error',
  });
  return join(outdir, 'program.mjs');
}
