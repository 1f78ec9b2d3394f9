// Finds the package scripts and the files that a command line names.

import { isRecord, parseJson } from '../../base/json.ts';
import { join, normalizePath } from '../../base/paths.ts';
import { stripBom } from '../../base/text.ts';

/** A file, or one entry under `scripts` in that file. It need not exist. */
export interface CommandPart {
  file: string;
  script?: string;
  /** The script runs in the packages of this file's workspace: in those that these name, or else in all. */
  packages?: string[];
}

export const PACKAGE_SETTINGS = '.npmrc';

const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun)$/;
/** Each of their arguments names a script. */
const SCRIPT_RUNNER = /^(?:npm-run-all|run-s|run-p)$/;
const RUN = /^(?:run|run-script|--run)$/;
const FOLDER_OPTION = /^(?:-C|--prefix|--dir|--directory|--cwd|--workspace|-w)$/;
/** By package manager, the words that pick all packages of a workspace, and those whose value picks some. */
const WORKSPACE_WORDS: Record<string, { all: RegExp; one: RegExp }> = {
  npm: { all: /^(?:--workspaces|--?ws)$/, one: /^(?:--workspace|-w)$/ },
  pnpm: { all: /^(?:-r|--recursive|recursive)$/, one: /^(?:--filter(?:-prod)?|-F)$/ },
  yarn: { all: /^(?:workspaces|foreach)$/, one: /^workspace$/ },
  bun: { all: /^--workspaces$/, one: /^(?:--filter|-F)$/ },
};
const VALUE_OPTION = /^(?:-j|--jobs|--from|--include|--exclude|--workspace-concurrency|--reporter)$/;
const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];
const JUSTFILES = ['justfile', 'Justfile', '.justfile'];

/** Null for a path that leaves the project. */
const from = (folder: string, path: string): string | null =>
  path[0] === '/' ? null : normalizePath(join(folder, path));

/** The scripts that the words after a program's name call. */
function scriptsCalled(program: string, rest: readonly string[]): string[] {
  const plain = rest.filter((word) => word[0] !== '-');
  if (SCRIPT_RUNNER.test(program)) return plain;
  const run = rest.findIndex((word) => RUN.test(word));
  if (!PACKAGE_MANAGER.test(program) && !(program === 'node' && rest[run] === '--run')) return [];
  const name = rest.slice(run + 1).find((word) => word[0] !== '-');
  return name === undefined ? [] : [run === -1 && /^(?:t|tst)$/.test(name) ? 'test' : name];
}

/** The packages of a workspace that a command picks, and its other words. Undefined where it runs in one folder. */
function inWorkspace(program: string, words: readonly string[]): { packages: string[]; rest: string[] } | undefined {
  const rules = Object.hasOwn(WORKSPACE_WORDS, program) ? WORKSPACE_WORDS[program] : undefined;
  if (!rules) return undefined;
  const own = words.includes('--') ? words.slice(0, words.indexOf('--')) : words;
  const packages = own.filter((_, i) => rules.one.test(own[i - 1] ?? ''));
  if (packages.length === 0 && !own.some((word) => rules.all.test(word))) return undefined;
  const isValue = (i: number): boolean => [rules.one, VALUE_OPTION].some((option) => option.test(own[i - 1] ?? ''));
  return { packages, rest: own.filter((word, i) => !rules.all.test(word) && !rules.one.test(word) && !isValue(i)) };
}

/** The folder that a command runs in, and its words without the option that names it. Null outside the project. */
function inFolder(
  words: readonly string[],
  outer: string,
  wNamesFolder: boolean,
): { folder: string; rest: readonly string[] } | null {
  const at = words.findIndex((word) => FOLDER_OPTION.test(word) && (wNamesFolder || word !== '-w'));
  if (at === -1) return { folder: outer, rest: words };
  const folder = from(outer, words[at + 1] ?? '');
  return folder === null ? null : { folder, rest: words.toSpliced(at, 2) };
}

function partsInWorkspace([program = '', ...given]: readonly string[], outer: string): CommandPart[] {
  const picked = inWorkspace(program, given);
  const call = picked && inFolder(picked.rest, outer, false);
  if (!call) return [];
  const file = join(call.folder, 'package.json');
  return scriptsCalled(program, call.rest).map((script) => ({ file, script, packages: picked.packages }));
}

export const withPreAndPost = (file: string, script: string): CommandPart[] =>
  ['pre', '', 'post'].map((hook) => ({ file, script: hook + script }));

function partsOfProgram([program = '', ...given]: readonly string[], outer: string): CommandPart[] {
  // For pnpm, `-w` takes no value.
  const call = inFolder(given, outer, program !== 'pnpm');
  if (!call) return [];
  const { folder, rest } = call;
  const recipes = /^g?make$/.test(program) ? MAKEFILES : program === 'just' ? JUSTFILES : [];
  const file = join(folder, 'package.json');
  return [
    ...(PACKAGE_MANAGER.test(program) ? [{ file: join(folder, PACKAGE_SETTINGS) }] : []),
    ...recipes.map((name) => ({ file: join(folder, name) })),
    ...scriptsCalled(program, rest).flatMap((name) => withPreAndPost(file, name)),
  ];
}

const isProgram = (word: string): boolean =>
  PACKAGE_MANAGER.test(word) || SCRIPT_RUNNER.test(word) || /^(?:node|g?make|just)$/.test(word);

/** It reads loosely, and inside quotes too. A word that names no file or script is for the caller to drop. */
export function commandPartsOf(command: string, start: string): CommandPart[] {
  const parts: CommandPart[] = [];
  let folder: string | null = start;
  // What a command writes is not what it runs.
  for (const step of command.replace(/>\s*[^\s;&|]+/g, ' ').split(/[;&|()\n]+/)) {
    const words = step.split(/[\s"'`=<]+/).filter(Boolean);
    if (words[0] === 'cd') folder = folder === null ? null : from(folder, words[1] ?? '');
    if (folder === null) continue;
    const quoted = Array.from(step.matchAll(/"([^"]*)"|'([^']*)'/g), ([, double, single]) => double ?? single ?? '');
    for (const word of [...words, ...quoted]) {
      const file = from(folder, word);
      if (file) parts.push({ file });
    }
    const starts = words.flatMap((word, i) => (isProgram(word) ? i : []));
    for (const [i, at] of starts.entries()) {
      const call = words.slice(at, starts[i + 1]);
      for (const part of [...partsOfProgram(call, folder), ...partsInWorkspace(call, folder)]) parts.push(part);
    }
  }
  return parts;
}

/** The `scripts` of a `package.json`. One that does not parse has none. */
export function scriptsIn(text: string | null | undefined): Map<string, string> {
  const data = text && parseJson(stripBom(text));
  const entries = isRecord(data) && isRecord(data.scripts) ? Object.entries(data.scripts) : [];
  return new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
}

/** By name, the commands under `checks`. In a list, each is its own name. */
export function commandsIn(checks: unknown): Map<string, string> {
  const entries = Array.isArray(checks)
    ? checks.map((one) => [one, one])
    : isRecord(checks)
      ? Object.entries(checks)
      : [];
  return new Map(entries.map(([name, command]) => [String(name), String(command)]));
}
