import { checkGlob, isGlob, matchesGlob } from './glob.ts';
import { memoByText } from './memo.ts';
import { basename } from './paths.ts';
import { splitLines, stripBom } from './text.ts';

interface Rule {
  glob: string;
  /** Matched against the path from the ignore file's folder, and not the last name alone. */
  anchored: boolean;
  foldersOnly: boolean;
  negated: boolean;
}

/** The rules in force in a folder, the innermost ignore file first. */
export type IgnoreFiles = readonly { folder: string; rules: Rule[] }[];

const parseRules = memoByText((text): Rule[] =>
  splitLines(stripBom(text)).flatMap((line) => {
    let pattern = line.trimEnd();
    if (pattern === '' || pattern[0] === '#') return [];
    if (pattern.endsWith('\\')) pattern += ' ';
    const negated = pattern[0] === '!';
    const foldersOnly = pattern.endsWith('/');
    pattern = pattern.slice(negated ? 1 : 0, foldersOnly ? -1 : undefined);
    // Git has neither braces nor groups.
    const escaped = pattern.replace(/^\//, '').replace(/\\.|[{}()]/g, (found) => found.padStart(2, '\\'));
    const glob = isGlob(escaped) ? escaped : escaped.replace(/\\(.)/g, '$1');
    const rule = { glob, anchored: pattern.includes('/'), foldersOnly, negated };
    if (checkGlob(glob).length === 0) return [rule];
    // A pattern that could take unbounded time is read so that more files count, never fewer.
    return negated ? [{ ...rule, glob: '**' }] : [];
  }),
);

export const withIgnoreFile = (outer: IgnoreFiles, folder: string, text: string | null | undefined): IgnoreFiles =>
  text ? [{ folder, rules: parseRules(text) }, ...outer] : outer;

/** Judges the last name of the path only. What lies in an ignored folder is for the caller to leave out. */
export function isIgnored(files: IgnoreFiles, path: string, isFolder: boolean): boolean {
  const name = basename(path);
  for (const { folder, rules } of files) {
    const inner = folder ? path.slice(folder.length + 1) : path;
    const rule = rules.findLast(
      ({ glob, anchored, foldersOnly }) => (isFolder || !foldersOnly) && matchesGlob(glob, anchored ? inner : name),
    );
    if (rule) return !rule.negated;
  }
  return false;
}
