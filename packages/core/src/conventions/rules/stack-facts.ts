// Draws facts from package manifests, and compares them with the recorded ones.

import { isRecord, parseJson } from '../../base/json.ts';
import { basename } from '../../base/paths.ts';
import { warning } from '../../base/report.ts';
import { fail, laterWins, type Result, result } from '../../base/result.ts';
import { applyEdits, lineEndAt, splitLines, stripBom, withLineEnd } from '../../base/text.ts';
import { withoutComments } from '../../markdown/prose.ts';
import { entriesOf } from './entries.ts';
import { JVM_SIGNS, NPM_SIGNS, PYTHON_SIGNS, type Signs } from './stack-signs.ts';

/** Something that a package manifest states. */
export interface ProjectFact {
  /** Such as `Framework` or `Tests`. */
  topic: string;
  name: string;
  /** The manifest. */
  file: string;
}

type Found = [topic: string, name: string];
/** Gives undefined for a manifest that does not parse. */
type ManifestReader = (text: string, parseToml: (text: string) => unknown) => Found[] | undefined;

const signsIn = (signs: Signs, has: (sign: string) => boolean): Found[] =>
  Object.entries(signs).flatMap(([topic, names]) =>
    Object.entries(names).flatMap(([sign, name]): Found[] => (has(sign) ? [[topic, name]] : [])),
  );

const at = (data: unknown, ...path: string[]): unknown =>
  path.reduce((value, key) => (isRecord(value) ? value[key] : undefined), data);
const valuesOf = (data: unknown): unknown[] => (isRecord(data) ? Object.values(data) : []);
/** The keys of a table, or the strings of a list. */
const namesIn = (data: unknown): string[] =>
  isRecord(data) ? Object.keys(data) : Array.isArray(data) ? data.filter((item) => typeof item === 'string') : [];

const npm: ManifestReader = (text) => {
  const data = parseJson(text);
  if (!isRecord(data)) return undefined;
  const names = new Set([data.dependencies, data.devDependencies, data.peerDependencies].flatMap(namesIn));
  const manager = /^(npm|pnpm|yarn|bun)@/.exec(String(data.packageManager))?.[1];
  const stated: [unknown, ...Found][] = [
    [true, 'Ecosystem', 'JavaScript'],
    [manager, 'Package manager', manager ?? ''],
    [data.type === 'module', 'Modules', 'ES modules'],
    [data.workspaces, 'Layout', 'workspaces'],
  ];
  return [
    ...stated.flatMap(([holds, ...found]): Found[] => (holds ? [found] : [])),
    ...signsIn(NPM_SIGNS, (sign) => names.has(sign)),
  ];
};

function python(requirements: string[]): Found[] {
  const names = new Set(
    requirements.map((line) =>
      /^[\w.-]+/
        .exec(line.trim())?.[0]
        .toLowerCase()
        .replace(/[_.-]+/g, '-'),
    ),
  );
  return [['Ecosystem', 'Python'], ...signsIn(PYTHON_SIGNS, (sign) => names.has(sign))];
}

const pythonToml: ManifestReader = (text, parseToml) => {
  const data = parseToml(text);
  if (data === undefined) return undefined;
  const poetry = at(data, 'tool', 'poetry');
  const lists = [
    at(data, 'project', 'dependencies'),
    ...valuesOf(at(data, 'project', 'optional-dependencies')),
    ...valuesOf(at(data, 'dependency-groups')),
    at(data, 'build-system', 'requires'),
    at(data, 'tool'),
    at(data, 'tool', 'uv', 'dev-dependencies'),
    at(poetry, 'dependencies'),
    at(poetry, 'dev-dependencies'),
    ...valuesOf(at(poetry, 'group')).map((group) => at(group, 'dependencies')),
    at(data, 'packages'),
    at(data, 'dev-packages'),
  ];
  return python(lists.flatMap(namesIn));
};

const captures = (text: string, pattern: RegExp): string[] =>
  Array.from(text.matchAll(pattern), ([, found = '']) => found);

// A script is read, never run, so only lists that are written out count.
const setupPy: ManifestReader = (text) => {
  const code = text.replace(/#.*/g, '');
  const lists = captures(
    code,
    /(?:install_requires|tests_require)\s{0,9}=\s{0,9}\[((?:[^[\]]|\[[\w, -]{0,99}\]){0,9999})\]/g,
  );
  return python(lists.flatMap((list) => captures(list, /["']([\w.-]+)/g)));
};

function jvm(build: string, coordinates: string[]): Found[] {
  const stems = new Set(
    coordinates.flatMap((name) =>
      Array.from(`${name.toLowerCase()}.`.matchAll(/[.-]/g), ({ index }) => name.slice(0, index).toLowerCase()),
    ),
  );
  return [['Ecosystem', 'JVM'], ['Build', build], ...signsIn(JVM_SIGNS, (sign) => stems.has(sign))];
}

// An exclusion or a managed version names a library without using it.
const maven: ManifestReader = (text) => {
  const pieces = withoutComments(text)
    .split(/<\/?dependencyManagement>/)
    .filter((_, i) => i % 2 === 0);
  const used = pieces
    .join('')
    .split(/<\/?exclusions>/)
    .filter((_, i) => i % 2 === 0)
    .join('');
  return jvm('Maven', captures(used, /<(?:groupId|artifactId)>\s*([\w.-]{1,200})/g));
};

const gradle: ManifestReader = (text) => {
  const code = text.replace(/"[^"\n]*"|'[^'\n]*'|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, (token) =>
    token[0] === '/' ? '' : token,
  );
  const used = splitLines(code)
    .filter((line) => !/^\s*exclude\b/.test(line))
    .join('\n');
  const names = captures(used, /["']([\w.:-]{1,200})/g).flatMap((coordinate) => coordinate.split(':'));
  return jvm('Gradle', /\bkotlin\("/.test(used) ? [...names, 'org.jetbrains.kotlin'] : names);
};

const READERS: [RegExp, ManifestReader][] = [
  [/^package\.json$/, npm],
  [/^(?:pyproject\.toml|Pipfile)$/, pythonToml],
  [/^requirements[\w.-]*\.txt$/, (text) => python(splitLines(text))],
  [/^setup\.py$/, setupPy],
  [/^pom\.xml$/, maven],
  [/^build\.gradle(?:\.kts)?$/, gradle],
];

const readerOf = (file: string): ManifestReader | undefined => READERS.find(([name]) => name.test(basename(file)))?.[1];

export const isPackageManifest = (file: string): boolean => readerOf(file) !== undefined;

/** `parseToml` gives undefined for text that is not TOML. */
export function factsOf(file: string, text: string, parseToml: (text: string) => unknown): Result<ProjectFact[]> {
  const found = readerOf(file)?.(stripBom(text), parseToml);
  if (!found)
    return fail([
      warning('package-manifest-unreadable', 'This manifest does not parse.', { file, fix: 'Correct its syntax.' }),
    ]);
  return result(
    laterWins(
      found.map(([topic, name]) => ({ topic, name, file })),
      entryOfFact,
    ),
  );
}

/** A line that discovery would add to the recorded facts, or take away. */
export interface FactDifference {
  kind: 'add' | 'remove';
  /** The line's text, which also names the difference. */
  entry: string;
}

const entryOfFact = ({ topic, name, file }: ProjectFact): string => `${topic}: ${name} (from \`${file}\`)`;

/** Only a line in the form that discovery writes is ever removed, and not while its manifest is `unread`. */
export function factDifferences(
  recorded: string,
  facts: readonly ProjectFact[],
  unread: ReadonlySet<string>,
): FactDifference[] {
  const found = new Set(facts.map(entryOfFact));
  const known = new Set(entriesOf(recorded).map(({ text }) => text));
  const isGone = (entry: string): boolean => {
    const file = /^[\w ]{1,30}: [^`]{1,60} \(from `([^`]+)`\)$/.exec(entry)?.[1];
    return file !== undefined && isPackageManifest(file) && !unread.has(file) && !found.has(entry);
  };
  return [
    ...[...found].filter((entry) => !known.has(entry)).map((entry): FactDifference => ({ kind: 'add', entry })),
    ...[...known].filter(isGone).map((entry): FactDifference => ({ kind: 'remove', entry })),
  ];
}

export function withDifferences(recorded: string, differences: readonly FactDifference[]): string {
  const removed = new Set(differences.flatMap(({ kind, entry }) => (kind === 'remove' ? entry : [])));
  const lineEnd = lineEndAt(recorded);
  const cuts = entriesOf(recorded)
    .filter(({ text }) => removed.has(text))
    .map(({ start, end }) => ({
      start,
      end: end + (recorded.startsWith(lineEnd, end) ? lineEnd.length : 0),
      text: '',
    }));
  const kept = applyEdits(recorded, cuts);
  const added = differences.flatMap(({ kind, entry }) => (kind === 'add' ? `- ${entry}\n` : [])).join('');
  return kept + withLineEnd(added && !/[\r\n]$/.test(kept) ? `\n${added}` : added, lineEnd);
}
