// Reads a project's config.yaml, once for each call.

import { error } from '../base/report.ts';
import { orRefuse, type Result, refuse, result } from '../base/result.ts';
import type { Session } from '../store/session.ts';
import { parseConfig } from './rules/config-file.ts';
import type { Config } from './rules/config-shapes.ts';

/** `config.yaml` with all its diagnostics. `file` is null when the project has none. */
export function readConfig(session: Session): Promise<{ file: string | null; parsed: Result<Config> }> {
  const { dir } = session.env;
  return session.once('config', async () => {
    for (const file of [`${dir}/config.yaml`, `${dir}/config.yml`]) {
      const text = await session.files.text(file);
      if (text !== null) return { file, parsed: parseConfig(text, file) };
    }
    return { file: null, parsed: result({}) };
  });
}

/** Refuses when the config is broken, or sends the project to another repository. */
export async function configOf(session: Session): Promise<Config> {
  const { files, specsFolder, changesFolder } = session;
  const { file, parsed } = await readConfig(session);
  const config = orRefuse(parsed);
  if (config.store && !(await files.kind(specsFolder)) && !(await files.kind(changesFolder))) {
    const place = { file: file ?? undefined, fix: "Open the store's own folder." };
    refuse(error('store-redirect', `This project keeps its specs and changes in the store "${config.store}".`, place));
  }
  return config;
}

/** For a diagnostic's place. Undefined where the project has no such file. */
export const configFile = async (session: Session): Promise<string | undefined> =>
  (await readConfig(session)).file ?? undefined;
