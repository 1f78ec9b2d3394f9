// Says what each runner means by its cases: which are tests, what they are called, and which did not really pass.

import { basename, dirname, isAbsolute } from '../../../base/paths.ts';
import type { TestResult } from '../../types.ts';
import type { Case, Group, Run } from './cases.ts';
import type { Runner } from './runner.ts';

export interface ReadCase extends TestResult {
  /** Readings of one test that share this are its attempts, if the runner tried it again. */
  series?: string;
}

type Dialect = (run: Run, source: { report: string; checkPassed: boolean }) => ReadCase[];

const withSlashes = (path: string): string => path.replaceAll('\\', '/');

/** An absolute path would differ between machines. */
const portable = (path: string | undefined): string | undefined =>
  path && !isAbsolute(path) ? withSlashes(path) : undefined;

const joined = (...parts: (string | undefined)[]): string | undefined => parts.filter(Boolean).join(' > ') || undefined;

const pathOf = (group: Group | undefined, nameOf: (name: string) => string): string | undefined =>
  group && joined(pathOf(group.parent, nameOf), nameOf(group.name));

/** The classname, where it adds to the name. */
const classOf = ({ name, classname }: Case): string | undefined =>
  classname.trim() === name.trim() || isAbsolute(classname) ? undefined : classname.trim() || undefined;

const plain = (one: Case): ReadCase => ({
  name: one.name,
  suite: classOf(one),
  file: portable(one.file),
  outcome: one.outcome,
  flaky: one.flaky,
});

const doubted = (reading: ReadCase, doubt: string | undefined): ReadCase => ({ ...reading, outcome: 'skipped', doubt });

const vitest: Dialect = ({ group, cases }, { checkPassed }) => {
  const file = portable(group.name);
  // A file that fails is named from its own project's root, and its suite from the workspace's.
  const standsIn = ({ name, outcome, message }: Case): boolean =>
    outcome === 'failed' && (`/${group.name}`.endsWith(`/${name}`) || message.startsWith('No test found in suite'));
  return cases
    .filter((one) => !standsIn(one))
    .map((one) => {
      const reading = { ...plain(one), file };
      // When a worker dies, its tests are written as bare cases.
      return one.outcome === 'passed' && one.instant && !checkPassed
        ? doubted(reading, 'It took no time in a run that failed, so it may not have run. Make the check pass.')
        : reading;
    });
};

const UNCLEAR_TODO =
  'Its file has a test.todo, which jest-junit writes like a quick test that passed. Write that test, or make it a test.skip.';

const jest: Dialect = ({ group, cases }) => {
  const tests = cases.filter(
    ({ name, classname }) =>
      classname !== 'Test suite failed to run' && !name.includes('Test execution failure: could be caused by'),
  );
  // The suite's count leaves out its todos, and a todo takes no time.
  const todos = tests.length - Number(group.element.attributes.tests);
  const suspects = new Set(todos > 0 ? tests.filter(({ outcome, instant }) => outcome === 'passed' && instant) : []);
  return tests.map((one) => {
    const { suite, file, ...rest } = plain(one);
    const inFile = joined(file, portable(suite) === file ? undefined : suite);
    const reading = { ...rest, name: one.name.trim(), suite: inFile, file };
    return suspects.has(one) ? doubted(reading, suspects.size > todos ? UNCLEAR_TODO : undefined) : reading;
  });
};

/** node:test lists a file as a case when it fails outside its tests, or runs none. */
function isNodeFile({ name, file, message }: Case): boolean {
  if (!/\.[cm]?[jt]sx?$/.test(name)) return false;
  if (file) return basename(file) === basename(withSlashes(name));
  return (
    isAbsolute(name) || message === 'test failed' || !/\s/.test(name) || /[\\/]|[._-](?:test|spec)\.\w+$/.test(name)
  );
}

/** Most versions escape a quotation mark twice. The others are read alike, so that a name is the same under all. */
const unquoted = (name: string): string => name.replaceAll('&quot;', '"');

const node: Dialect = ({ group, cases }) => {
  const suite = pathOf(group, unquoted);
  return cases
    .filter((one) => group.parent || !isNodeFile(one))
    .map((one) => ({ ...plain(one), name: unquoted(one.name), suite }));
};

const PYTHON_ESCAPE = /\\(?:x[\da-f]{2}|u[\da-f]{4}|U00(?:0[\da-f]|10)[\da-f]{4}|\\)/g;

/** Only parameters are escaped. Control characters stay so, to keep the name printable. */
const unescaped = (name: string): string =>
  name.replace(/\[.*/s, (parameters) =>
    parameters.replace(PYTHON_ESCAPE, (found) => {
      if (found === '\\\\') return '\\';
      const character = String.fromCodePoint(Number.parseInt(found.slice(2), 16));
      return /[\p{Cc}\p{Cs}]/u.test(character) ? found : character;
    }),
  );

const pytest: Dialect = ({ cases }) =>
  cases
    .filter(({ message }) => !/^(?:collection (?:failure|skipped)|internal error)$/.test(message))
    .map((one, i, all) => {
      // pytest-rerunfailures writes each failed attempt as a bare case, just before the next.
      const retried = all[i - 1]?.name === one.name && all[i - 1]?.classname === one.classname;
      return {
        ...plain(one),
        name: unescaped(one.name),
        suite: one.classname || undefined,
        flaky: retried || undefined,
      };
    });

/** Go passes a test whose subtests were all skipped. */
function withoutHollowParents(readings: ReadCase[]): ReadCase[] {
  const parentsOf = (tests: ReadCase[]): Set<string> => {
    const parents = new Set<string>();
    for (const { name } of tests)
      for (let up = dirname(name); up && !parents.has(up); up = dirname(up)) parents.add(up);
    return parents;
  };
  const parents = parentsOf(readings.filter(({ name }) => /^(?:Test|Fuzz)\S*\//.test(name)));
  if (parents.size === 0) return readings;
  const filled = parentsOf(readings.filter(({ name, outcome }) => outcome !== 'skipped' && !parents.has(name)));
  return readings.map((reading) =>
    reading.outcome === 'passed' && parents.has(reading.name) && !filled.has(reading.name)
      ? doubted(reading, 'All its subtests were skipped. Have one of them run.')
      : reading,
  );
}

const gotestsum: Dialect = ({ cases }, { report }) =>
  withoutHollowParents(
    cases
      .filter(({ name, outcome }) => name !== 'TestMain' || outcome !== 'failed')
      .map((one) => ({ ...plain(one), series: report })),
  );

/** A class, or the process, that failed outside its tests. */
const isJavaClass = ({ name, classname, outcome }: Case): boolean =>
  name === classname ||
  (outcome === 'failed' && /^(?:initializationError|executionError|classMethod|failed to execute tests)$/.test(name));

// With a nested class, the attempts land in different files of one folder.
const surefire: Dialect = ({ cases }, { report }) =>
  cases.filter((one) => !isJavaClass(one)).map((one) => ({ ...plain(one), series: dirname(report) }));

// Cases such as `[1] 1` lack their method, so a repeat of one may be another test.
const gradle: Dialect = ({ cases }, { report }) =>
  cases
    .filter((one) => !isJavaClass(one))
    .map((one) => ({ ...plain(one), series: /^\[\d+\]/.test(one.name) ? undefined : report }));

const other: Dialect = ({ group, cases }) => {
  const groups = pathOf(group, (name) => (isAbsolute(name) ? '' : name));
  return withoutHollowParents(cases.map((one) => (one.classname ? plain(one) : { ...plain(one), suite: groups })));
};

export const DIALECTS: Record<Runner, Dialect> = { node, vitest, jest, pytest, gotestsum, surefire, gradle, other };
