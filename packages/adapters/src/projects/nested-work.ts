// Lists and opens the projects inside a project, for the tools and the context hooks that were started at its root.

import type { Project } from '@specrail/core';
import {
  activeChangeIds,
  environmentAt,
  environmentOf,
  firstFew,
  nameIn,
  normalizePath,
  projectIn,
  read,
} from '@specrail/core/internal';
import { workspacePorts } from '../workspace/port.ts';

/** A project inside another. Its changes are named as the tools take them. */
export interface NestedProject {
  folder: string;
  changes: string[];
}

export async function nestedProjects(project: Project): Promise<NestedProject[]> {
  const env = environmentOf(project);
  const around = await env.neighbours?.(env);
  if (!around) return [];
  const found: NestedProject[] = [];
  for (const home of await around.nestedIn(around.own)) {
    const folder = around.folderOf(home);
    const ids = await read(environmentAt(env, around, home), activeChangeIds);
    found.push({ folder, changes: ids.ok ? ids.value.map((id) => nameIn(folder, id)) : [] });
  }
  return found;
}

const MOST_NAMED = 20;

/** Empty where there are none. Those with changes come first. */
export function nestedText(nested: readonly NestedProject[]): string {
  if (nested.length === 0) return '';
  const names = [
    ...nested.flatMap(({ changes }) => changes),
    ...nested.flatMap(({ folder, changes }) => (changes.length > 0 ? [] : nameIn(folder, ''))),
  ];
  return `These folders have their own specs and changes, which the tools take as "<folder>:<name>": ${firstFew(names, MOST_NAMED).join(', ')}`;
}

/** Undefined where the folder is no project inside this one. Without `hasRules`, its install has plugins or guards that this one lacks. */
export async function openNested(
  outer: Project,
  given: string,
): Promise<{ project: Project; folder: string; hasRules: boolean } | undefined> {
  const env = environmentOf(outer);
  const [around, port, folder] = [await env.neighbours?.(env), workspacePorts.get(outer), normalizePath(given)];
  if (!around || !port || !folder) return undefined;
  const homes = (await around.ownersOf(`${around.own.root}/${folder}`)).flat();
  const home = homes.find((one) => around.folderOf(one) === folder);
  if (!home) return undefined;
  const { run } = environmentOf((await port()).projectAt(outer, folder));
  const project = projectIn({ ...environmentAt(env, around, home), run }) as Project;
  workspacePorts.set(project, port);
  return { project, folder, hasRules: around.rulesOf(home).isSame };
}

/** The project that a subagent works in: this one, unless it has no change and exactly one inside it has any. */
export async function projectAtWork(project: Project): Promise<{ project: Project; folder: string }> {
  const own = await read(environmentOf(project), activeChangeIds);
  if (!own.ok || own.value.length > 0) return { project, folder: '' };
  const [only, other] = (await nestedProjects(project)).filter(({ changes }) => changes.length > 0);
  const opened = only && !other ? await openNested(project, only.folder) : undefined;
  return opened?.hasRules ? opened : { project, folder: '' };
}
