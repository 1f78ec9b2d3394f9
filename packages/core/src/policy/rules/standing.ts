// What one project's verdict on a write counts for, where several projects hold the path.

import { DATA_FOLDER, isWithin, join } from '../../base/paths.ts';
import type { Diagnostic } from '../../base/result.ts';
import { isError } from '../../base/result.ts';
import { isScratch, type PolicyView, protectedBy, protectorOf } from './judge-writes.ts';
import { lenientPath } from './path-spellings.ts';

export interface Standing {
  /** The project has a change under way, or the path is in its own folders. Those around it then only protect. */
  isAtWork: boolean;
  /** The denials that hold while a project inside it has a change with phases, since this one's hooks serve that too. */
  reserved: Diagnostic[];
}

export interface Say extends Standing {
  denials: Diagnostic[];
}

/** What a project says when it cannot be read. */
export const failedSay = (why: readonly Diagnostic[]): Say => ({
  denials: why.filter(isError),
  isAtWork: true,
  reserved: [],
});

export function standingOf(
  paths: readonly string[],
  {
    dir,
    selection,
    protect,
    active,
  }: Pick<PolicyView, 'dir' | 'selection' | 'protect'> & { active: readonly string[] },
): Standing {
  const isOwn = (path: string): boolean => isWithin(dir, path) || isWithin(DATA_FOLDER, path);
  return {
    isAtWork: paths.some(isOwn) || active.some((id) => !selection.parked.includes(id)),
    reserved: paths.flatMap((path) => {
      const glob = isWithin(DATA_FOLDER, lenientPath(path)) ? DATA_FOLDER : protectorOf(path, protect);
      return glob === undefined || isScratch(path) ? [] : protectedBy(glob, path);
    }),
  };
}

/** What the tools call a change, a spec or a plan of the project in a folder. */
export const nameIn = (folder: string, name: string): string => (folder ? `${folder}:${name}` : name);

/** A project's denials, for an agent that works from elsewhere. `folder` leads from there to the project. */
export function seenFrom(folder: string, denials: Diagnostic[]): Diagnostic[] {
  if (folder === '') return denials;
  const reach = /^\.\.(?:\/|$)|^\/|:/.test(folder)
    ? 'Only tools that were started there reach it.'
    : `The tools know its changes as "${nameIn(folder, '<change>')}".`;
  return denials.map((one) => ({
    ...one,
    file: join(folder, one.file ?? ''),
    fix: `${one.fix ?? ''} This is the project in ${folder}. ${reach}`.trim(),
  }));
}
