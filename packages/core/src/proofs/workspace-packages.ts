// Finds the packages in which a package manager runs a script for a whole workspace.

import { matchesGlob } from '../base/glob.ts';
import { isRecord, parseJson } from '../base/json.ts';
import { basename, dirname, join, normalizePath } from '../base/paths.ts';
import { parseYaml } from '../base/yaml/parse.ts';
import type { FileTree } from '../ports/git.ts';
import type { Session } from '../store/session.ts';

async function manifestOf(session: Session, file: string): Promise<Record<string, unknown>> {
  const data = parseJson((await session.files.text(file)) ?? '');
  return isRecord(data) ? data : {};
}

async function patternsIn(session: Session, root: string): Promise<string[]> {
  const { workspaces } = await manifestOf(session, join(root, 'package.json'));
  const pnpm = parseYaml((await session.files.text(join(root, 'pnpm-workspace.yaml'))) ?? '');
  return [workspaces, pnpm.ok && pnpm.value.data]
    .flatMap((list) => (isRecord(list) ? list.packages : list))
    .filter((pattern) => typeof pattern === 'string');
}

/** Their `package.json` files. A selector that is no package's name or folder may be a pattern, and picks them all. */
export async function workspacePackages(
  session: Session,
  tree: FileTree,
  root: string,
  selectors: readonly string[],
): Promise<string[]> {
  const patterns = await patternsIn(session, root);
  const fits = (file: string, pattern: string): boolean =>
    matchesGlob(normalizePath(join(root, `${pattern}/package.json`)) ?? '', file);
  const files = [...tree.keys()].filter(
    (file) =>
      basename(file) === 'package.json' &&
      patterns.some((pattern) => pattern[0] !== '!' && fits(file, pattern)) &&
      !patterns.some((pattern) => pattern[0] === '!' && fits(file, pattern.slice(1))),
  );
  const picked: string[] = [];
  for (const selector of selectors) {
    const count = picked.length;
    for (const file of files)
      if (dirname(file) === normalizePath(join(root, selector)) || (await manifestOf(session, file)).name === selector)
        picked.push(file);
    if (picked.length === count) return files;
  }
  return selectors.length > 0 ? picked : files;
}
