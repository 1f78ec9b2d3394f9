// Finds a check's report files, and reads those that are new.

import { globTest } from '../base/glob.ts';
import { isGlob } from '../base/glob-forms.ts';
import { entryOf } from '../base/memo.ts';
import { basename, join } from '../base/paths.ts';
import { error } from '../base/report.ts';
import { orRefuse, refuse } from '../base/result.ts';
import { quoteAll, someOf } from '../base/text.ts';
import { configFile } from '../config/read-config.ts';
import { isReportName } from '../config/rules/reports.ts';
import type { FileTree } from '../ports/git.ts';
import type { Session } from '../store/session.ts';
import type { ReportingCheck } from './reporting.ts';
import { withPlainParameters } from './rules/test-names.ts';
import type { TestResult } from './types.ts';

const UNSEARCHED = ['.git', 'node_modules'];

/** Build folders are ignored by git and often hidden, so neither is a reason to pass one by. */
async function filesOf({ files }: Session, glob: string): Promise<string[]> {
  if (!isGlob(glob)) return (await files.kind(glob)) === 'file' ? [glob] : [];
  const segments = glob.split('/');
  const fixed = segments.findIndex((segment) => isGlob(segment) || segment.includes('{'));
  const deepest = glob.includes('**') ? Infinity : segments.length;
  const [fits, found] = [globTest(glob), [] as string[]];
  const pending = [{ folder: segments.slice(0, fixed).join('/'), depth: fixed + 1 }];
  for (const { folder, depth } of pending)
    for (const { name, kind } of await files.list(folder)) {
      const path = join(folder, name);
      if (kind === 'file' && isReportName(path) && fits(path)) found.push(path);
      else if (kind === 'directory' && depth < deepest && !UNSEARCHED.includes(name))
        pending.push({ folder: path, depth: depth + 1 });
    }
  return found;
}

/** By path, when each of a check's reports was last written. */
export async function reportTimes(session: Session, { globs }: ReportingCheck): Promise<Map<string, number>> {
  const times = new Map<string, number>();
  for (const glob of globs)
    for (const path of await filesOf(session, glob))
      times.set(path, (await session.env.fs.stat(await session.files.realPath(path)))?.modified ?? 0);
  return times;
}

/** Refuses where there is no new report, or one that is broken. `isNew` says which count, and `old` what the others are. */
export async function readReports(
  session: Session,
  check: ReportingCheck,
  { isNew, old, passed }: { isNew(path: string, time: number): boolean; old: string; passed: boolean },
): Promise<TestResult[]> {
  const times = await reportTimes(session, check);
  const paths = [...times].flatMap(([path, time]) => (isNew(path, time) ? path : []));
  if (times.size === 0) {
    const fix = 'Have the command write JUnit XML there. To alter "checks" or "reports", ask the user.';
    const message = `The check "${check.name}" wrote no report at ${quoteAll(check.globs)}.`;
    refuse(error('test-report-missing', message, { file: await configFile(session), fix }));
  }
  if (paths.length === 0) {
    const fix = 'Have the command run the tests and write its report every time, with no cache.';
    const message = `The report of the check "${check.name}" is ${old}: ${someOf([...times.keys()], 3)}.`;
    refuse(error('test-report-old', message, { file: [...times.keys()][0], fix }));
  }
  const reports: { file: string; text: string }[] = [];
  for (const file of paths) reports.push({ file, text: (await session.files.text(file)) ?? '' });
  const { readJunit } = await import('./rules/junit.ts');
  return withPlainParameters(orRefuse(readJunit(reports, passed, session.env.fs.root)));
}

/** Runners give a file from their own folder. One that is not known to be the project's is left out. */
export function withProjectPaths(tests: readonly TestResult[], tree: FileTree): TestResult[] {
  const byName = new Map<string, string[]>();
  const paths = new Map<string, string | null>();
  function pathOf(file: string): string | null {
    if (tree.has(file)) return file;
    if (byName.size === 0) for (const path of tree.keys()) entryOf(byName, basename(path), () => []).push(path);
    const [only, other] = byName.get(basename(file))?.filter((path) => path.endsWith(`/${file}`)) ?? [];
    return only && !other ? only : null;
  }
  return tests.map((test) => {
    const { file: given } = test;
    const file = given && entryOf(paths, given, () => pathOf(given));
    if (file === given) return test;
    const { file: _, ...rest } = test;
    return file ? { ...rest, file } : rest;
  });
}
