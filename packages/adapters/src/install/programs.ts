// The hook and server programs that `install` writes, and their settings.

import {
  attempt,
  INSTALLED_FILE,
  normalizePath,
  parseJson,
  refuse,
  type Session,
  storedText,
} from '@specrail/core/internal';
import type { Content } from '@specrail/schemas';
import { BIN, CACHE_PREFIX, type Installed, PLUGIN } from '../hooks/installed.ts';
import { NEUTRAL, spell } from '../platforms/documents.ts';
import type { RenderedFile, Rendering } from '../platforms/output.ts';
import type { Platform } from '../platforms/platform.ts';
import { loadsPlugin } from '../platforms/registration.ts';
import { error } from './codes.ts';
import { sortedJson } from './editor.ts';

/** The files in `.specrail/bin`. They are large, so they load on first use. */
export async function programFiles(
  session: Session,
  targets: Platform[],
  { agents, bootstrap }: Content,
  { files, settings }: Rendering,
  { rules = [], prompts }: Pick<Installed, 'rules' | 'prompts'>,
): Promise<RenderedFile[]> {
  const bundles = await (await import('../runtime/bundles.ts')).loadBundles();
  const plugins = files.filter(({ text }) => loadsPlugin(text));
  const protect = new Set([...settings, ...plugins].map(({ path }) => path));
  for (const path of targets.flatMap(({ overrides = [] }) => overrides)) protect.add(path);
  // A settings file that is a link can also be written under its target's name.
  for (const path of protect) {
    const real = await attempt(() => session.files.realPath(path));
    if (real.ok) protect.add(real.value);
  }
  for (const { module, protect: globs } of rules)
    for (const glob of [...globs, ...(module ? await filesOf(session, module) : [])]) protect.add(glob);
  const installed: Installed = {
    version: 1,
    dir: session.env.dir,
    protect: [...protect],
    readers: agents.filter(({ capabilities }) => capabilities?.includes('write') === false).map(({ name }) => name),
    bootstrap: spell(bootstrap, { invoke: NEUTRAL }),
    rules: rules.length > 0 ? rules : undefined,
    prompts,
  };
  return [
    ...Object.entries(bundles).flatMap(([name, text]) =>
      name !== PLUGIN || plugins.length > 0 ? { path: `${BIN}/${name}`, text } : [],
    ),
    { path: INSTALLED_FILE, text: storedText(installed) },
    // A rule further up, such as `*.mjs`, would leave a clone with hooks and no programs.
    { path: `${BIN}/.gitignore`, text: `!.gitignore\n!*.cjs\n!*.mjs\n!settings.json\n${CACHE_PREFIX}*\n` },
  ];
}

/** The programs wrote them, so the install record does not list them. One that is not text stays. */
export async function removeCaches({ files }: Session): Promise<void> {
  const entries = await attempt(() => files.list(BIN));
  for (const { name } of entries.ok ? entries.value : [])
    if (name.startsWith(CACHE_PREFIX)) await attempt(() => files.write(`${BIN}/${name}`, null));
}

/** An agent that could edit a plugin could take its rules out. A package of a workspace is a link to its real folder. */
async function filesOf({ files }: Session, module: string): Promise<string[]> {
  const name = module.split('/', module.startsWith('@') ? 2 : 1).join('/');
  const path = module.startsWith('.') ? normalizePath(module) : `node_modules/${name}`;
  if (!path) return [];
  const real = await attempt(() => files.realPath(path));
  // A package manager's own folders have names that differ from clone to clone.
  return real.ok && !real.value.startsWith('node_modules/') ? [path, real.value] : [path];
}

/** The programs' settings file is kept when it was edited by hand. This refuses if it then has other rules than the project. */
export async function requireRulesWritten({ files }: Session, wanted: readonly RenderedFile[]): Promise<void> {
  const rulesIn = (text: string | null | undefined): string => {
    const { rules, prompts } = (parseJson(text ?? '') ?? {}) as Partial<Installed>;
    return sortedJson([rules, prompts]);
  };
  const settings = wanted.find(({ path }) => path === INSTALLED_FILE);
  if (!settings || rulesIn(settings.text) === rulesIn(await files.text(INSTALLED_FILE))) return;
  const place = { file: INSTALLED_FILE, fix: 'Delete the file, or pass "overwrite: true".' };
  refuse(
    error('rule-not-carried', "This file was edited by hand, so the project's rules cannot be written to it.", place),
  );
}
