// Proposes check commands, and the test reports that they write, from a project's manifests.

import { isRecord, parseJson } from '../../base/json.ts';
import { LOCAL_FOLDER } from '../../base/paths.ts';

export interface Proposal {
  name: string;
  command: string;
  /** The glob of the JUnit XML that the command is known to write. */
  report?: string;
  /** For tests with no `report`: how to have one written, and where it would be. */
  hint?: { how: string; report: string };
}

/** The names at the project root, with the text of those that are telling and can be read. */
type Root = ReadonlyMap<string, string | null>;

/** How a test command comes to write a report. `command` is given only where it is known to work. */
interface Reporting {
  report: string;
  how: string;
  command?: string;
}

type Reporter = (root: Root, check: { name: string; command: string }) => Reporting;

const VITE_CONFIG = /^vite(?:st)?\.config\.[cm]?[jt]s$/;
const PYTHON_FILE = /^(?:pyproject\.toml|requirements.*\.txt|Pipfile|setup\.(?:py|cfg)|tox\.ini)$/;
const GRADLE_FILE = /^(?:build|settings)\.gradle(?:\.kts)?$/;

/** Whether a file's text bears on the proposal, and not only its name. */
export const bearsOnChecks = (name: string): boolean =>
  [/^(?:package\.json|pom\.xml)$/, VITE_CONFIG, PYTHON_FILE, GRADLE_FILE].some((pattern) => pattern.test(name));

const textsOf = (root: Root, pattern: RegExp): (string | null)[] =>
  [...root].filter(([name]) => pattern.test(name)).map(([, text]) => text);

/** Git ignores this folder. Only a runner that makes a missing folder can use it, since a fresh clone lacks it. */
const localReport = (name: string): string => `${LOCAL_FOLDER}/reports/${name}.xml`;

const byHand =
  (how: string, report = 'junit.xml'): Reporter =>
  () => ({ how, report });

const unknownRunner = byHand('have the test runner write JUnit XML, and have git ignore that file.');

const pytest: Reporter = (root, { name, command }) => {
  const report = localReport(name);
  // The older family names each test's file.
  const flags = `--junitxml=${report} -o junit_family=xunit1`;
  const isUsed =
    ['pytest.ini', 'pytest.toml', 'conftest.py'].some((file) => root.has(file)) ||
    textsOf(root, PYTHON_FILE).some((text) => /^[^#\n]*\bpytest\b/m.test(text ?? ''));
  return { report, how: `give pytest: ${flags}`, command: isUsed ? `${command} ${flags}` : undefined };
};

const maven: Reporter = (root, { command }) => {
  const pom = root.get('pom.xml') ?? '';
  // A resource has a <directory> too, which moves nothing.
  const moves = /reportsDirectory|disableXmlReport|skipTests|test\.skip|(?<!esource>\s{0,200})<directory>/.test(pom);
  return {
    report: `${/<(?:modules|subprojects)>/.test(pom) ? '**/' : ''}target/surefire-reports/TEST-*.xml`,
    how: 'see that Surefire writes its reports to the place below.',
    command: pom.includes('<project') && !moves ? command : undefined,
  };
};

const gradle: Reporter = (root, { command }) => {
  const texts = textsOf(root, GRADLE_FILE);
  const isPlain = (text: string | null): boolean =>
    text !== null && !/android|multiplatform|junitXml|buildDir|testResultsDir/i.test(text);
  // Gradle writes no new report for tests that it finds up to date, or in its cache.
  const fresh = command.replace(/ test$/, ' cleanTest test --no-build-cache');
  return {
    report: `${texts.some((text) => /\binclude/.test(text ?? '')) ? '**/' : ''}build/test-results/test/TEST-*.xml`,
    how: `have the tests run each time, as with: ${fresh}`,
    command: texts.length > 0 && texts.every(isPlain) ? fresh : undefined,
  };
};

const nextest = byHand(
  'run "cargo nextest run", with path = "junit.xml" under [profile.default.junit] in .config/nextest.toml.',
  'target/nextest/default/junit.xml',
);
const gotestsum = byHand(
  'install gotestsum, have git ignore junit.xml, and run: gotestsum --junitfile junit.xml ./...',
);

/** The usual commands of an ecosystem, by a file at the project root that shows it. */
const BY_MANIFEST: readonly [RegExp, string, Record<string, string>, Reporter][] = [
  [/^Cargo\.toml$/, 'rust', { build: 'cargo build', test: 'cargo test' }, nextest],
  [/^go\.mod$/, 'go', { build: 'go build ./...', test: 'go test ./...' }, gotestsum],
  [/^(?:pyproject\.toml|requirements\.txt|Pipfile|setup\.py)$/, 'python', { test: 'pytest' }, pytest],
  [/^pom\.xml$/, 'maven', { build: 'mvn -q compile', test: 'mvn test' }, maven],
  [/^gradlew$/, 'gradle', { test: './gradlew test' }, gradle],
  [/^gradlew\.bat$/, 'gradle', { test: '.\\gradlew.bat test' }, gradle],
  [/^build\.gradle(?:\.kts)?$/, 'gradle', { test: 'gradle test' }, gradle],
  [/^Package\.swift$/, 'swift', { test: 'swift test' }, unknownRunner],
  [/\.(?:sln|csproj)$/, 'dotnet', { test: 'dotnet test' }, unknownRunner],
];

const LOCK_FILES: Record<string, string> = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
};

const recordIn = (parent: unknown, key: string): Record<string, unknown> =>
  isRecord(parent) && isRecord(parent[key]) ? parent[key] : {};

/** A config that could move the report, by itself or through what it takes from elsewhere. */
const mayMoveReport = (text: string | null): boolean =>
  text === null ||
  !/export default (?:defineConfig\(\s*)?\{/.test(text) ||
  /\b(?:reporters?|outputFile|root|mergeConfig)\b|from ['"]\.|\.\.\.(?!\w*[cC]onfigDefaults)/.test(text);

/** Options that name a reporter or a place, never end, or stop later flags from counting. */
const IN_THE_WAY = /(?:^| )(?:--|-[crw]|--(?:[\w-]*reporter|outputFile|config|root|watch|ui|shard|json)\S*)(?:[ =]|$)/;

const packageScript: Reporter = (root, check) => {
  const manifest = parseJson(root.get('package.json') ?? '');
  const script = String(recordIn(manifest, 'scripts').test).trim().replace(/ +/g, ' ');
  const call = script.replace(/^(?:cross-env )?(?:\w+=\S* )*/, '');
  // Flags go to the end of the script, so they reach the runner only if it is the whole of it.
  const takesFlags = /^[\w @%+=:,./*-]+$/.test(script) && !IN_THE_WAY.test(call);
  const withFlags = (runner: string, flags: string, report: string, works: boolean): Reporting => ({
    report,
    how: `give ${runner}: ${flags}`,
    // npm keeps flags for itself unless they follow `--`, which pnpm would pass on.
    command:
      takesFlags && works ? `${check.command} ${check.command.startsWith('npm ') ? '-- ' : ''}${flags}` : undefined,
  });
  if (/\bvitest\b/.test(call)) {
    const report = localReport(check.name);
    const works =
      /^vitest(?! (?:watch|dev|bench|list|related|init)\b)(?: |$)/.test(call) &&
      !textsOf(root, VITE_CONFIG).some(mayMoveReport);
    return withFlags('vitest', `--reporter=default --reporter=junit --outputFile.junit=${report}`, report, works);
  }
  if (/\bjest\b/.test(call)) {
    const isInstalled = ['dependencies', 'devDependencies'].some((key) => 'jest-junit' in recordIn(manifest, key));
    // No flag moves its report, but a variable or package.json can.
    const isMoved = /JEST_JUNIT_/.test(script) || /output/i.test(Object.keys(recordIn(manifest, 'jest-junit')).join());
    const works = /^jest(?: |$)/.test(call) && isInstalled && !isMoved;
    const runner = isInstalled ? 'jest' : 'jest, once jest-junit is installed';
    return withFlags(runner, '--reporters=default --reporters=jest-junit', 'junit.xml', works);
  }
  if (/ --test(?: |$)/.test(call)) {
    const flags =
      '--test-reporter=spec --test-reporter-destination=stdout --test-reporter=junit --test-reporter-destination=junit.xml';
    // Node takes whatever follows a path for another path.
    const works = /^node(?: --(?:import|require) \S+| --[\w-]+(?:=\S+)?)+$/.test(call);
    return withFlags('node, before any path', flags, 'junit.xml', works);
  }
  return unknownRunner(root, check);
};

export function proposeChecks(root: Root, onWindows = false): Proposal[] {
  // Gradle's wrapper comes as two scripts, and each system's shell runs only one.
  const names = [...root.keys()].filter((name) => name !== (onWindows ? 'gradlew' : 'gradlew.bat'));
  const manager = names.map((name) => LOCK_FILES[name]).find((known) => typeof known === 'string') ?? 'npm';
  const checks = new Map<string, { command: string; reporting?: Reporting }>();
  function add(kind: string, name: string, command: string, reporter: Reporter): void {
    checks.set(name, { command, reporting: kind === 'test' ? reporter(root, { name, command }) : undefined });
  }
  for (const name of scriptsOf(root.get('package.json'))) add(name, name, `${manager} run ${name}`, packageScript);
  const seen = new Set<string>();
  for (const [manifest, ecosystem, commands, reporter] of BY_MANIFEST) {
    if (seen.has(ecosystem) || !names.some((name) => manifest.test(name))) continue;
    seen.add(ecosystem);
    for (const [kind, command] of Object.entries(commands))
      add(kind, checks.has(kind) ? `${ecosystem}-${kind}` : kind, command, reporter);
  }
  // One report makes tests mandatory everywhere, so a runner with none would leave its scenarios unprovable.
  const allReport = [...checks.values()].every(({ reporting }) => !reporting || reporting.command);
  return Array.from(checks, ([name, { command, reporting }]) => {
    if (!reporting) return { name, command };
    const { report, how } = reporting;
    return allReport
      ? { name, command: reporting.command ?? command, report }
      : { name, command, hint: { how, report } };
  });
}

function scriptsOf(packageJson: string | null | undefined): string[] {
  const scripts = recordIn(parseJson(packageJson ?? ''), 'scripts');
  // `npm init` writes a test script that always fails.
  return ['build', 'typecheck', 'lint', 'test'].filter(
    (name) => scripts[name] && !String(scripts[name]).includes('no test specified'),
  );
}
