// Reads the code blocks of the manual's pages, and plays them in a folder. `docs.test.ts` describes their marks.

import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import ts from 'typescript';
import { expect } from 'vitest';
import { writeProject } from '../bench/make-project.mjs';
import { copyBuild } from './built-package.ts';

export const ROOT = join(import.meta.dirname, '..');
const MARKS = ['output', 'run', 'fails', 'file', 'shows'];

/** Each block has its marks as properties, and as `lead` the text that stands before it. */
export function blocksIn(page, text = readFileSync(join(ROOT, page), 'utf8')) {
  const tokens = new MarkdownIt().parse(text, {});
  return tokens.flatMap(({ type, info, content, map }, i) => {
    if (type !== 'fence') return [];
    const place = `${page}:${map[0] + 1}`;
    const [language, ...words] = info.trim().split(/\s+/);
    const marks = Object.fromEntries(words.map((word) => word.split('=')).map(([mark, path = true]) => [mark, path]));
    for (const mark of Object.keys(marks)) expect(MARKS, place).toContain(mark);
    const lead = tokens.slice(0, i).findLast((token) => token.type === 'inline')?.content ?? '';
    return { place, language, code: content, lead, ...marks };
  });
}

export const isProgram = ({ language, file, shows, output }) =>
  ['ts', 'js'].includes(language) && !file && !shows && !output;
export const isVitestFile = (block) => isProgram(block) && block.code.includes("from 'vitest'");

export const toJavaScript = (code) =>
  ts.transpileModule(code, { compilerOptions: { target: 'es2023', module: 'preserve' } }).outputText;

/** Installs a build of today's source, so that every program below `work` can import it. */
export function installPackage(work) {
  const folder = join(work, 'node_modules/specrail');
  copyBuild(join(folder, 'dist'));
  const { name, version, type, exports } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ name, version, type, exports }));
  cpSync(join(ROOT, 'examples'), join(folder, 'examples'), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  symlinkSync(join(ROOT, 'node_modules/vitest'), join(work, 'node_modules/vitest'), 'junction');
}

/** The reader's shell has no settings of ours, and its npm never goes to a registry. */
const environmentOf = (work) => ({
  ...Object.fromEntries(['PATH', 'HOME', 'TMPDIR', 'GIT_CONFIG_NOSYSTEM'].map((name) => [name, process.env[name]])),
  npm_config_offline: 'true',
  npm_config_audit: 'false',
  npm_config_update_notifier: 'false',
  SPECRAIL_PACKAGE: join(work, 'node_modules/specrail'),
});

function printedBy(block, folder, work) {
  const [command, ...args] = block.run
    ? ['sh', '-ec', block.code.replace(/(?<=npm install (?:-D )?)specrail\b/, () => '"$SPECRAIL_PACKAGE"')]
    : [process.execPath, '--input-type=module', '-e', toJavaScript(block.code)];
  const options = { cwd: folder, env: environmentOf(work), encoding: 'utf8', timeout: 100_000 };
  const { status, stdout, stderr, error } = spawnSync(command, args, options);
  if (error) throw error;
  expect(status === 0 ? 'succeeds' : 'fails', `${block.place}\n${stdout}${stderr}`).toBe(
    block.fails ? 'fails' : 'succeeds',
  );
  return stdout;
}

function expectShown({ place, code }, actual) {
  const tidy = (text) => text.replace(/[ \t]+$/gm, '').trim();
  const pattern = tidy(code)
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replace(/^ *…$/gm, '[^]*')
    .replaceAll('…', '.*');
  // Comparing the texts gives the failure a diff.
  if (!new RegExp(`^${pattern}$`).test(tidy(actual))) expect(tidy(actual), place).toBe(tidy(code));
}

/** Does what a reader of the blocks would do, and throws where the page shows something that does not happen. */
export function play(blocks, folder, work) {
  mkdirSync(folder, { recursive: true });
  let printed: string | undefined;
  for (const block of blocks) {
    const path = block.file ?? block.shows;
    if (path) expect(block.lead, `${block.place} must follow a sentence that names its file`).toContain(path);
    if (block.file) writeProject(folder, { [path]: block.code });
    else if (block.shows) expectShown(block, readFileSync(join(folder, path), 'utf8'));
    else if (block.output) expectShown(block, printed ?? expect.fail(`${block.place} follows nothing that ran`));
    else if (isVitestFile(block)) printed = undefined;
    else if (block.run || isProgram(block)) printed = printedBy(block, folder, work);
  }
}
