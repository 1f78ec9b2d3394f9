// Gives a run its own home and temporary folder, so that no test depends on this machine's user or leaves a file behind.

import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeProject } from '../bench/make-project.mjs';

// Each repository would otherwise get a copy of the sample hooks, and each commit a process for maintenance.
const gitConfig = (template) => `[user]
name = Test
email = test@example.com
[init]
templateDir = ${JSON.stringify(template)}
[maintenance]
auto = false
`;

export default function setUpRun(project) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'specrail-')));
  const home = join(folder, 'home');
  writeProject(home, {
    '.gitconfig': gitConfig(join(home, 'template')),
    'template/info/exclude': '# Patterns of this clone alone.\n',
    'template/hooks/.keep': '',
  });
  Object.assign(process.env, {
    TMPDIR: folder,
    TEMP: folder,
    HOME: home,
    XDG_CONFIG_HOME: home,
    XDG_DATA_HOME: home,
    GIT_CONFIG_GLOBAL: join(home, '.gitconfig'),
    GIT_CONFIG_NOSYSTEM: '1',
    // A worker copies its table of pages for each of thousands of git processes. Large pages keep that table short.
    GLIBC_TUNABLES: 'glibc.malloc.hugetlb=1:glibc.malloc.arena_max=1',
    DO_NOT_TRACK: '1',
    OPENSPEC_TELEMETRY: '0',
    OPENSPEC_NO_UPDATE_CHECK: '1',
  });
  // No test uses TLS, and reading these certificates doubles the time that Node takes to start.
  delete process.env.NODE_EXTRA_CA_CERTS;
  // In watch mode, the build that tests share must follow the source.
  project.onTestsRerun(() => rmSync(join(folder, 'dist'), { recursive: true, force: true }));
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
