// Reads the folders and files by which config.yaml widens the source that the checks are bound to.

import { basename, DATA_FOLDER, dirname, isWithin, WORK_FOLDER, withFolders } from '../../base/paths.ts';
import { error } from '../../base/report.ts';
import { refuse } from '../../base/result.ts';
import { configFile, configOf } from '../../config/read-config.ts';
import { DEFAULT_DIR } from '../../config/rules/layout.ts';
import type { FileTree } from '../../ports/git.ts';
import type { Neighbours } from '../../ports/neighbours.ts';
import { askGit } from '../../store/repository.ts';
import { Session } from '../../store/session.ts';
import { treeWithoutGit } from './source.ts';

/** A digest for each path. */
export type Widened = Record<string, string>;

/** Another project's ticks and logs are no more source than our own. */
const isBookkeeping = (path: string): boolean =>
  withFolders(path).some((one) => [DEFAULT_DIR, DATA_FOLDER, WORK_FOLDER].includes(basename(one)));

/** What git does not ignore at a path, less the asking project's own files. Empty where there is nothing. */
async function filesAt({ env }: Session, around: Neighbours, path: string): Promise<FileTree> {
  const folder = around.open(path);
  const ports = folder ?? around.open(dirname(path));
  if (!ports) return new Map();
  const tree = (await ports.git.state())
    ? await ports.git.workingTree()
    : await treeWithoutGit(new Session({ ...env, ...ports }, [], true));
  // The project's own digest leaves out its documents and reports, which a folder above it would bring back.
  const own = await ports.fs.realPath(around.own.root);
  const isWanted = (file: string): boolean =>
    folder ? !isWithin(own, file) && !isBookkeeping(file) : file === basename(path);
  return new Map([...tree].filter(([file]) => isWanted(file)));
}

/** Undefined where the project names none. It refuses a path that it cannot read, since a slip would watch nothing. */
export function readWidened(session: Session): Promise<Widened | undefined> {
  return session.once('widened', async () => {
    const { env } = session;
    const { source = [] } = await configOf(session);
    if (source.length === 0) return undefined;
    const around = await env.neighbours?.(env);
    const digests: Widened = {};
    for (const given of source) {
      const path = given.replaceAll('\\', '/').replace(/^\.\/|\/+$/g, '');
      const found = around && (await askGit(() => filesAt(session, around, path)));
      if (!found?.ok || found.value.size === 0) {
        const cause = found
          ? (found.diagnostics[0]?.message ?? 'It holds no file that git sees.')
          : 'Only openProject can read it.';
        const place = {
          file: await configFile(session),
          fix: 'Check it out, or ask the user to correct "source".',
        };
        return refuse(
          error('source-unknown', `The checks depend on "${given}", which cannot be read. ${cause}`, place),
        );
      }
      digests[path] = env.sha256(
        Array.from(found.value, (entry) => `${entry.join('\0')}\n`)
          .sort()
          .join(''),
      );
    }
    return digests;
  });
}

/** The paths that differ from a run's. One that the run did not watch counts. */
export const widenedSince = async (session: Session, before: Widened = {}): Promise<string[]> =>
  Object.entries((await readWidened(session)) ?? {}).flatMap(([path, digest]) => (before[path] === digest ? [] : path));
