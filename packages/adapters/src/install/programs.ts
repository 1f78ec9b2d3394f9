import { attempt, basename, INSTALLED_FILE, type Session, storedText } from '@specrail/core/internal';
import type { Content } from '@specrail/schemas';
import { BIN, CACHE_FILE, GUARDS_FILE, type Installed, PLUGIN } from '../hooks/installed.ts';
import { NEUTRAL, spell } from '../platforms/documents.ts';
import type { RenderedFile, Rendering } from '../platforms/output.ts';
import type { Platform } from '../platforms/platform.ts';

/** The files in `.specrail/bin`. They are large, so they load on first use. */
export async function programFiles(
  session: Session,
  targets: Platform[],
  { agents, bootstrap }: Content,
  { files, settings }: Rendering,
): Promise<RenderedFile[]> {
  const bundles = await (await import('../runtime/bundles.ts')).loadBundles();
  const plugins = files.filter(({ text }) => text.includes(`${BIN}/${PLUGIN}`));
  const protect = new Set([...settings, ...plugins].map(({ path }) => path));
  for (const path of targets.flatMap(({ overrides = [] }) => overrides)) protect.add(path);
  // A settings file that is a link can also be written under its target's name.
  for (const path of protect) {
    const real = await attempt(() => session.files.realPath(path));
    if (real.ok) protect.add(real.value);
  }
  const installed: Installed = {
    version: 1,
    dir: session.env.dir,
    protect: [...protect],
    readers: agents.filter(({ capabilities }) => capabilities?.includes('write') === false).map(({ name }) => name),
    bootstrap: spell(bootstrap, { invoke: NEUTRAL }),
  };
  return [
    ...Object.entries(bundles).flatMap(([name, text]) =>
      name !== PLUGIN || plugins.length > 0 ? { path: `${BIN}/${name}`, text } : [],
    ),
    { path: INSTALLED_FILE, text: storedText(installed) },
    { path: `${BIN}/.gitignore`, text: `${basename(CACHE_FILE)}*\n` },
  ];
}

/** The hook wrote it, so the install record does not list it. One that is not text stays. */
export const removeCache = ({ files }: Session): Promise<unknown> => attempt(() => files.write(CACHE_FILE, null));

/** The programs run apart from the host, so they cannot see what it passed in code. */
export async function programTodo({ env, files }: Session): Promise<string[]> {
  if (Object.keys(env.guards ?? {}).length === 0 || (await files.kind(GUARDS_FILE))) return [];
  return [`Put your guards in ${GUARDS_FILE} as its default export, so that the hooks and the server have them.`];
}
