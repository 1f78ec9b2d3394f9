// Has the other projects of a repository judge the paths that are theirs.

import { entryOf } from '../base/memo.ts';
import { dirname, isAbsolute, isWithin } from '../base/paths.ts';
import type { Diagnostic } from '../base/result.ts';
import { activeChangeIds } from '../changes/load-change.ts';
import type { FileTree } from '../ports/git.ts';
import type { Home, Neighbours } from '../ports/neighbours.ts';
import type { Schema } from '../schema/rules/definition.ts';
import type { Environment } from '../store/environment.ts';
import { read, type Session } from '../store/session.ts';
import { denialsOfOwners } from './owners.ts';
import { judgeWrites, readStanding, type WriteOptions } from './read-policy.ts';
import type { Say } from './rules/standing.ts';
import { failedSay } from './rules/standing.ts';

/** Another project, under the asking one's plugins. Protected globs start at a root, so only a twin takes them. */
export const environmentAt = (env: Environment, around: Neighbours, home: Home): Environment => ({
  ...env,
  ...around.open(around.folderOf(home)),
  dir: home.dir,
  schemas: [...around.rulesOf(home).schemas, ...env.schemas],
  protect: home.isTwin ? env.protect : [],
});

/** What `judgeWrites` gives for one path, with the denials of whichever project owns it. */
export async function judgeByOwner(
  session: Session,
  given: string,
  options: WriteOptions,
): Promise<{ paths: string[]; denials: Diagnostic[]; schemas: Schema[] }> {
  const { env } = session;
  const here = await judgeWrites(session, [given], options);
  const around = await env.neighbours?.(env);
  if (!around || given.includes('\0')) return here;
  const schemas = [...here.schemas];
  const ask = async (home: Home, path: string): Promise<Say> => {
    if (home.root === around.own.root) return { ...here, ...(await readStanding(session, here.paths, false)) };
    const said = await read(environmentAt(env, around, home), async (there) => {
      const isNamed = options.change && home.isTwin && (await activeChangeIds(there)).includes(options.change);
      const judged = await judgeWrites(there, [path], isNamed ? options : { role: options.role });
      schemas.push(...judged.schemas);
      return { ...judged, ...(await readStanding(there, judged.paths)) };
    });
    return said.ok ? said.value : failedSay(said.diagnostics);
  };
  const path = isAbsolute(given) ? given : `${around.own.root}/${given}`;
  return { paths: here.paths, denials: await denialsOfOwners(around, path, ask), schemas };
}

/** The paths less those of a nested project that has a change under way, or had one while `changed` came about. */
export async function withoutNested(
  { env }: Session,
  paths: string[],
  changed: readonly string[],
  tree: FileTree,
): Promise<string[]> {
  const around = paths.length > 0 ? await env.neighbours?.(env) : undefined;
  if (!around) return paths;
  const [atWork, theirs] = [new Map<string, Promise<boolean>>(), new Map<string, Promise<boolean>>()];
  const isAtWork = async (home: Home): Promise<boolean> => {
    const dir = `${around.folderOf(home)}/${home.dir}`;
    // A project that was made only now is itself a write, and vouches for none.
    const edited = new Set(changed);
    if (![...tree.keys()].some((path) => isWithin(dir, path) && !edited.has(path))) return false;
    if (changed.some((path) => isWithin(`${dir}/changes`, path) && !path.endsWith('/.gitkeep'))) return true;
    const found = await read(environmentAt(env, around, home), (there) => readStanding(there, []));
    return found.ok && found.value.isAtWork;
  };
  const isTheirs = async (path: string): Promise<boolean> => {
    const [owners = []] = await around.ownersOf(`${around.own.root}/${path}`);
    for (const home of owners)
      if (home.root !== around.own.root && (await entryOf(atWork, home.root, () => isAtWork(home)))) return true;
    return false;
  };
  const own: string[] = [];
  for (const path of paths) if (!(await entryOf(theirs, dirname(path), () => isTheirs(dirname(path))))) own.push(path);
  return own;
}
