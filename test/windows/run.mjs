// Runs the built package on Windows Node, under Wine or on Windows, and the hook commands under PowerShell.
// Usage: node test/windows/run.mjs [suite...], after a build. docs/reference/windows.md says what to install.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { startWine } from './wine.mjs';

const SUITES = ['ports', 'holds', 'change', 'hooks', 'powershell'];
const isWindows = process.platform === 'win32';
const { WINDOWS_NODE = '', PWSH = 'pwsh' } = process.env;

const chosen = process.argv.length > 2 ? process.argv.slice(2) : SUITES;
if (!chosen.every((suite) => SUITES.includes(suite))) {
  console.error(`The suites are: ${SUITES.join(', ')}.`);
  process.exit(2);
}

const lacks = (program) => spawnSync(program, ['--version'], { stdio: 'ignore' }).error !== undefined;
const needsWine = (suite) => !isWindows && suite !== 'powershell';

const NEEDS = [
  {
    isFor: needsWine,
    isMissing: () => lacks('wine'),
    advice: 'Wine is missing. On Debian: apt-get install --no-install-recommends wine wine64',
  },
  {
    isFor: needsWine,
    isMissing: () => !WINDOWS_NODE || !fs.existsSync(path.join(WINDOWS_NODE, 'node.exe')),
    advice:
      'Windows Node is missing. Set WINDOWS_NODE to a folder with node.exe and npm.cmd, such as the one from:\n' +
      '  micromamba create -p <folder> --platform win-64 -c conda-forge nodejs=20',
  },
  {
    isFor: (suite) => suite === 'powershell',
    isMissing: () => lacks(PWSH),
    advice:
      'PowerShell is missing. Put pwsh on the PATH, or set PWSH to the program, such as <folder>/bin/pwsh from:\n' +
      '  micromamba create -p <folder> -c conda-forge powershell',
  },
  { isFor: (suite) => suite !== 'powershell', isMissing: () => lacks('git'), advice: 'Git is missing. Install it.' },
];

const unmet = NEEDS.filter(({ isFor, isMissing }) => chosen.some(isFor) && isMissing());
for (const { advice } of unmet) console.error(advice);

const work = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'specrail-windows-')));
// The repositories of the tests know nothing of this machine's user.
Object.assign(process.env, { GIT_CONFIG_GLOBAL: path.join(work, 'gitconfig'), GIT_CONFIG_NOSYSTEM: '1' });
fs.writeFileSync(process.env.GIT_CONFIG_GLOBAL, '[user]\nname = Test\nemail = test@example.com\n');

let wine;
async function run(suite) {
  const args = ['--test-reporter=spec', `${suite}.mjs`];
  if (!needsWine(suite))
    return spawnSync(process.execPath, args, { cwd: import.meta.dirname, stdio: 'inherit' }).status === 0;
  wine ??= startWine(work, WINDOWS_NODE);
  return wine.node(args, import.meta.dirname);
}

const outcomes = new Map();
try {
  for (const suite of chosen) {
    if (unmet.some(({ isFor }) => isFor(suite))) outcomes.set(suite, 'NOT RUN');
    else outcomes.set(suite, (await run(suite)) ? 'passed' : 'FAILED');
  }
} finally {
  wine?.stop();
  fs.rmSync(work, { recursive: true, force: true });
}
for (const [suite, outcome] of outcomes) console.log(`${suite}: ${outcome}`);
if ([...outcomes.values()].some((outcome) => outcome !== 'passed')) process.exitCode = 1;
