import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Puts a build of today's source, with no declarations, at `dist`. A run builds it once, in its own temporary folder. */
export function copyBuild(dist) {
  const shared = join(tmpdir(), 'dist');
  if (!existsSync(shared)) {
    const own = mkdtempSync(`${shared}-`);
    const build = ['node_modules/rolldown/bin/cli.mjs', '-c', '--environment', 'TYPES:no', '--dir', own];
    execFileSync(process.execPath, build, { cwd: join(import.meta.dirname, '..') });
    try {
      renameSync(own, shared);
    } catch (thrown) {
      // Another worker may have finished first.
      if (!existsSync(shared)) throw thrown;
    }
  }
  cpSync(shared, dist, { recursive: true });
}
