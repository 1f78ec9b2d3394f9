// Keeps all the tests of each check's last run, and those that failed in a change. They stay in this checkout.

import * as z from 'zod/mini';
import { isRecord } from '../../base/json.ts';
import { LOCAL_FOLDER } from '../../base/paths.ts';
import { attempt, type Diagnostic } from '../../base/result.ts';
import { ownLocalFolder } from '../../changes/identity.ts';
import type { Session } from '../../store/session.ts';
import type { Reds } from '../rules/edits.ts';
import { redShape } from '../rules/links.ts';
import type { TestResult } from '../types.ts';

// A shape for each of 50,000 tests would take longer than reading them.
export const testsShape = z.custom<TestResult[]>(
  (tests) => Array.isArray(tests) && tests.every((test) => isRecord(test) && typeof test.name === 'string'),
);

const runShape = z.object({
  version: z.literal(1),
  change: z.string(),
  command: z.string(),
  /** Of the source that it ran on. */
  digest: z.string(),
  tests: testsShape,
  /** Why its reports could not be used. */
  unread: z.array(z.custom<Diagnostic>(isRecord)),
  /** The tests that earlier runs had, since the last archive, and that this one lacks. */
  gone: testsShape,
  /** For a run that failed: by path, the change's files of tests as they were. */
  written: z.optional(z.record(z.string(), z.string())),
});

export type TestRun = Omit<z.infer<typeof runShape>, 'version'>;

const runFile = ({ env }: Session, check: string): string =>
  `${LOCAL_FOLDER}/tests/${env.sha256(check).slice(0, 12)}.json`;

/** A damaged file is no run, and the next run replaces it. */
export async function readRun(session: Session, check: string): Promise<TestRun | undefined> {
  const read = () => session.readStored(runShape, runFile(session, check), 'Run the checks again.');
  const run = await session.once(`run of ${check}`, () => attempt(read));
  return (run.ok && run.value) || undefined;
}

export const draftRun = (session: Session, check: string, run: TestRun): Promise<void> =>
  session.writeStored(runFile(session, check), { ...run, version: 1 });

const redsShape = z.object({ version: z.literal(1), tests: z.array(z.tuple([z.string(), redShape])) });

const redsFile = async (session: Session, folder: string): Promise<string> =>
  `${await ownLocalFolder(session, folder)}/red.json`;

export async function readReds(session: Session, folder: string): Promise<Reds> {
  const file = await redsFile(session, folder);
  const reds = await attempt(() => session.readStored(redsShape, file, 'Delete it.'));
  return new Map(reds.ok ? reds.value?.tests : []);
}

export async function draftReds(session: Session, folder: string, reds: Reds): Promise<void> {
  if (reds.size > 0) await session.writeStored(await redsFile(session, folder), { version: 1, tests: [...reds] });
}
