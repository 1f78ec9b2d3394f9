// Proposes check commands from a project's manifests.

import { isRecord, parseJson } from '../../base/json.ts';

/** The usual commands of an ecosystem, by a file at the project root that shows it. */
const BY_MANIFEST: readonly [RegExp, string, Record<string, string>][] = [
  [/^Cargo\.toml$/, 'rust', { build: 'cargo build', test: 'cargo test' }],
  [/^go\.mod$/, 'go', { build: 'go build ./...', test: 'go test ./...' }],
  [/^(?:pyproject\.toml|requirements\.txt|Pipfile|setup\.py)$/, 'python', { test: 'pytest' }],
  [/^pom\.xml$/, 'maven', { build: 'mvn -q compile', test: 'mvn test' }],
  [/^gradlew$/, 'gradle', { test: './gradlew test' }],
  [/^build\.gradle(?:\.kts)?$/, 'gradle', { test: 'gradle test' }],
  [/^Package\.swift$/, 'swift', { test: 'swift test' }],
  [/\.(?:sln|csproj)$/, 'dotnet', { test: 'dotnet test' }],
];

const LOCK_FILES: Record<string, string> = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
};

/** Proposes checks from the names at the project root and the text of its `package.json`. */
export function proposeChecks(names: readonly string[], packageJson: string | null): Record<string, string> {
  const manager = names.map((name) => LOCK_FILES[name]).find((known) => typeof known === 'string') ?? 'npm';
  const checks = Object.fromEntries(scriptsOf(packageJson).map((name) => [name, `${manager} run ${name}`]));
  const seen = new Set<string>();
  for (const [manifest, ecosystem, commands] of BY_MANIFEST) {
    if (seen.has(ecosystem) || !names.some((name) => manifest.test(name))) continue;
    seen.add(ecosystem);
    for (const [name, command] of Object.entries(commands))
      checks[name in checks ? `${ecosystem}-${name}` : name] = command;
  }
  return checks;
}

function scriptsOf(packageJson: string | null): string[] {
  const manifest = parseJson(packageJson ?? '');
  const scripts = isRecord(manifest) && isRecord(manifest.scripts) ? manifest.scripts : {};
  // `npm init` writes a test script that always fails.
  return ['build', 'typecheck', 'lint', 'test'].filter(
    (name) => scripts[name] && !String(scripts[name]).includes('no test specified'),
  );
}
