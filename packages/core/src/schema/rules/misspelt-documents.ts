// Finds paths in a schema that were meant to name one of the change's documents, and do not.

import { alternativesOf, matchesGlob } from '../../base/glob.ts';
import { isGlob } from '../../base/glob-forms.ts';
import { basename, withFolders } from '../../base/paths.ts';
import { fold, typoBudget, withinEdits } from '../../base/suggest.ts';
import type { Schema } from './definition.ts';
import { IN_CHANGE } from './path-patterns.ts';

/** The segments before the first wildcard. */
function fixedPart(pattern: string): string {
  const segments = pattern.replace(/\/$/, '').split('/');
  const wild = segments.findIndex(isGlob);
  return (wild === -1 ? segments : segments.slice(0, wild)).join('/');
}

const withoutExtension = (path: string): string => path.replace(/\.\w+$/, '');
const withoutNumber = (path: string): string => path.replace(/[-_]?\d+/g, '');

/** `review2.md` beside `review.md` is no slip. */
function isSlipFor(typed: string, name: string): boolean {
  if (withoutNumber(typed) === withoutNumber(name)) return false;
  const budget = Math.max(1, typoBudget(withoutExtension(basename(name))));
  return typed === withoutExtension(name) || withinEdits(fold(typed), fold(name), budget);
}

/** The documents that a schema declares, as paths or globs from the change's folder. */
function documentsOf({ artifacts, state }: Schema): string[] {
  const ofFields = Object.entries(state?.fields ?? {}).flatMap(([name, { type, document }]) => {
    const path = document?.path ?? `${IN_CHANGE}${name}.md`;
    return type === 'path' && path.startsWith(IN_CHANGE) ? path.slice(IN_CHANGE.length) : [];
  });
  return [...artifacts.map(({ generates }) => generates), ...ofFields].flatMap(alternativesOf);
}

const namesIn = (documents: string[]): string[] => documents.map(fixedPart).filter(Boolean).flatMap(withFolders);

/** What a path with `$change/` was likely meant to be, where it nearly names a document or a folder of them. */
export function misspeltDocument(schema: Schema, pattern: string): string | undefined {
  if (!pattern.startsWith(IN_CHANGE)) return undefined;
  const documents = documentsOf(schema);
  const names = namesIn(documents);
  for (const path of alternativesOf(pattern.slice(IN_CHANGE.length))) {
    if (documents.some((one) => matchesGlob(one, path))) continue;
    for (const typed of withFolders(fixedPart(path)).filter((one) => one && !names.includes(one))) {
      const meant = names.find((name) => isSlipFor(typed, name));
      if (meant) return `${IN_CHANGE}${meant}${path.slice(typed.length)}`;
    }
  }
  return undefined;
}

/** Whether a path from the project root is just what a document is called in the change's folder. */
export function lacksChangeFolder(schema: Schema, pattern: string, orFolder: boolean): boolean {
  const documents = documentsOf(schema);
  const names = orFolder ? namesIn(documents) : documents;
  return alternativesOf(pattern).some((path) => names.includes(orFolder ? fixedPart(path) : path));
}
