// Builds the self-contained programs that `install` writes into `.specrail/bin`.

import { hash } from 'node:crypto';
import { basename, dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type OutputChunk, type Plugin, rolldown } from 'rolldown';
import manifest from '../../package.json' with { type: 'json' };
import { asciiPatterns, WIDE } from './ascii.ts';
import { assetText, preparedSchemas } from './assets.ts';
import { lazyShapes } from './lazy-shapes.ts';
import { licencesOf, RAW_MINIMATCH } from './licences.ts';
import { quickBuiltIns } from './quick-built-ins.ts';

const REPOSITORY = fileURLToPath(new URL('../../', import.meta.url));
const source = (file: string): string => resolve(REPOSITORY, 'packages/adapters/src/runtime', file);

/** Each program's file, with its source. Where one imports another's source, it loads that file. */
const PROGRAMS = {
  // As CommonJS, the hook and the server do not wait for Node's loader of ES modules.
  'hook.cjs': source('hook.ts'),
  'server.cjs': source('server.ts'),
  'answer.cjs': source('answer.ts'),
  'glob.cjs': source('glob.ts'),
  'policy.cjs': source('policy.ts'),
  // The same, under the name by which agents and people call it.
  'server.mjs': source('server.ts'),
  'library.cjs': source('library.ts'),
  'opencode.mjs': source('opencode.ts'),
  'zh.cjs': resolve(REPOSITORY, 'packages/schemas/src/zh/schemas.ts'),
};

type Program = keyof typeof PROGRAMS;

/** Node loads these. They run the others through `loadProgram`. */
const STARTED: Program[] = ['hook.cjs', 'server.cjs', 'server.mjs', 'opencode.mjs'];

/** The library program holds all the code. In the others, these are the only imports that mean something else. */
function standInFor(program: Program, imported: string, importer: string, isLazy: boolean): string | undefined {
  if (program === 'library.cjs') return undefined;
  if (imported === source('../git/isomorphic.ts')) return PROGRAMS['library.cjs'];
  if (imported === 'minimatch' && program === 'answer.cjs') return source('stand-ins/minimatch.ts');
  // These programs make no write, and old files are moved only by one.
  const isWriting = ['writing.ts', 'move.ts'].includes(basename(imported));
  const isFeatureCode = basename(importer) === 'feature.ts' && basename(imported) !== 'guards.ts';
  if (isLazy && (isFeatureCode || isWriting)) return source('stand-ins/feature-code.ts');
  return undefined;
}

/** The text of each program, by its file name. */
export async function buildPrograms(): Promise<Record<Program, string>> {
  const policy = bundle('policy.cjs');
  const textOf = async (program: Program): Promise<string> => {
    if (program === 'policy.cjs') return policy;
    if (program !== 'answer.cjs') return bundle(program);
    return bundle(program, { POLICY_HASH: JSON.stringify(hash('sha256', await policy)) });
  };
  const names = Object.keys(PROGRAMS) as Program[];
  return Object.fromEntries(await Promise.all(names.map(async (name) => [name, await textOf(name)])));
}

const LINK = '\0link:';

const linkPrograms = (program: Program): Plugin => ({
  name: 'link-programs',
  resolveId(path, importer, { kind }) {
    if (!importer) return null;
    const imported = path.startsWith('.') ? resolve(dirname(importer), path) : path;
    const standIn = standInFor(program, imported, importer, kind === 'dynamic-import');
    const [other] = Object.entries(PROGRAMS).find(([, file]) => file === (standIn ?? imported)) ?? [];
    if (STARTED.includes(program)) return other ? LINK + other : standIn;
    if (imported === source('../node/import-module.ts')) return { id: 'host', external: true };
    return other ? { id: other, external: true } : standIn;
  },
  load(id) {
    if (!id.startsWith(LINK)) return null;
    const loader = JSON.stringify(source('load-program.ts'));
    return `module.exports = require(${loader}).loadProgram('${id.slice(LINK.length)}');`;
  },
});

/** The form that `loadProgram` runs. V8 compiles a part only when it is first required. */
function inParts(chunks: OutputChunk[]): string {
  const parts = chunks.map(
    ({ isEntry, fileName, code }) =>
      `'${isEntry ? '.' : `./${fileName}`}'(exports, require, module, __dirname) {${code.trim()}\n},\n`,
  );
  if (parts.some((part) => WIDE.test(part))) throw new Error('The code of a loaded program must be ASCII.');
  return `'use strict';({\n${parts.join('')}});\n`;
}

async function bundle(program: Program, define: Record<string, string> = {}): Promise<string> {
  const isStarted = STARTED.includes(program);
  const build = await rolldown({
    cwd: REPOSITORY,
    input: PROGRAMS[program],
    // The portable builds of the hook's dependencies are ES modules, which shake better.
    platform: program === 'library.cjs' ? 'node' : 'neutral',
    resolve: { mainFields: ['module', 'main'], alias: { minimatch$: RAW_MINIMATCH } },
    transform: {
      target: 'es2023',
      define: { ...define, ...(program.endsWith('.cjs') && { 'import.meta.dirname': '__dirname' }) },
    },
    checks: { bundlerTimings: false, ineffectiveDynamicImport: false },
    plugins: [linkPrograms(program), quickBuiltIns, assetText, preparedSchemas, lazyShapes, asciiPatterns],
  });
  const { output } = await build.generate({
    format: program.endsWith('.cjs') ? 'cjs' : 'esm',
    codeSplitting: !isStarted,
    chunkFileNames: '[name].js',
    dynamicImportInCjs: isStarted,
    externalLiveBindings: false,
    esModule: false,
    charset: 'ascii',
    minify: true,
    comments: false,
  });
  await build.close();
  const chunks = output.filter((file) => file.type === 'chunk');
  const used = chunks.flatMap(({ modules }) => Object.keys(modules).filter((id) => modules[id]?.renderedLength));
  const notices = licencesOf(used).flatMap((text) => ['', ...text.split(/\r?\n/)]);
  return [
    `// specrail ${manifest.version}. Written by install, which replaces it on an update.\n`,
    isStarted ? `${output[0].code.trim()}\n` : inParts(chunks),
    ...notices.map((line) => `// ${line}\n`),
  ].join('');
}
