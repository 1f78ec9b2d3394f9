import { type Session, storedText } from '@specrail/core/internal';
import { BIN, GUARDS_FILE, INSTALLED_FILE, type Installed, PLUGIN } from '../hooks/installed.ts';
import { NEUTRAL, spell } from '../platforms/documents.ts';
import type { RenderedFile, Rendering } from '../platforms/output.ts';

/** The files in `.specrail/bin`. They are large, so they load on first use. */
export async function programFiles(
  dir: string,
  bootstrap: string,
  { files, settings }: Rendering,
): Promise<RenderedFile[]> {
  const bundles = await (await import('../runtime/bundles.ts')).loadBundles();
  const plugins = files.filter(({ text }) => text.includes(`${BIN}/${PLUGIN}`));
  const protect = [...settings, ...plugins].map(({ path }) => path);
  const installed: Installed = { version: 1, dir, protect, bootstrap: spell(bootstrap, { invoke: NEUTRAL }) };
  return [
    ...Object.entries(bundles).flatMap(([name, text]) =>
      name !== PLUGIN || plugins.length > 0 ? { path: `${BIN}/${name}`, text } : [],
    ),
    { path: INSTALLED_FILE, text: storedText(installed) },
  ];
}

/** The programs run apart from the host, so they cannot see what it passed in code. */
export async function programTodo({ env, files }: Session): Promise<string[]> {
  if (Object.keys(env.guards ?? {}).length === 0 || (await files.kind(GUARDS_FILE))) return [];
  return [`Put your guards in ${GUARDS_FILE} as its default export, so that the hooks and the server have them.`];
}
