// The methods that read and add conventions.

import { expectString, SpecrailError } from '../base/error.ts';
import { isRecord } from '../base/json.ts';
import { join, projectPath } from '../base/paths.ts';
import { error } from '../base/report.ts';
import { orRefuse, type Result, refuse } from '../base/result.ts';
import { quoteAll } from '../base/text.ts';
import { type PackedFiles, packFiles } from '../context/rules/pack-files.ts';
import type { Environment } from '../store/environment.ts';
import type { Contributions } from '../store/feature.ts';
import { markdownIn } from '../store/file-search.ts';
import type { Plan } from '../store/plan.ts';
import { read, type Session, write } from '../store/session.ts';
import { type Discovery, discover } from './discover.ts';
import { conventionSources, conventionsFolder } from './read-conventions.ts';
import {
  type ConventionTemplate,
  entriesOf,
  filesForTopic,
  type StatedConvention,
  withConvention,
} from './rules/entries.ts';

/** Where a stated convention goes. */
export interface PlacedConvention {
  file: string;
  /** The file's entries before it. Show the user any that it contradicts, and pass that one as `replaces`. */
  existing: string[];
}

/** Living notes on how the project is written. They describe it, and are not requirements. */
export interface ConventionMethods {
  /** The conventions as text for a prompt, index files first. Empty when there are none. `maxBytes` defaults to 32 KiB. */
  conventions(options?: { maxBytes?: number }): Promise<Result<PackedFiles>>;
  /** Adds a template's files, and keeps those that exist. In a monorepo, call it once for each `package`. */
  initConventions(
    template: ConventionTemplate,
    options?: { package?: string },
  ): Promise<Result<{ written: string[]; kept: string[] }>>;
  /** What `addConvention` would write, for the user to confirm. */
  planConvention(convention: StatedConvention): Promise<Result<PlacedConvention & { plan: Plan }>>;
  /** Saves one convention that the user stated, in their words. */
  addConvention(convention: StatedConvention): Promise<Result<PlacedConvention>>;
  /**
   * Finds the project's stack in its JS/TS, Python and Java/Kotlin package manifests, and writes nothing. Pass the plan to `apply` once the
   * user agrees. `only` limits it to the differences with these entries.
   */
  discoverConventions(options?: { only?: string[] }): Promise<Result<Discovery>>;
}

async function conventionsOf(
  session: Session,
  { maxBytes = 32 * 1024 }: { maxBytes?: number } = {},
): Promise<PackedFiles> {
  const sources = await conventionSources(session);
  return packFiles(sources.length > 0 ? '# Project conventions\n\n' : '', sources, maxBytes);
}

async function initConventions(
  session: Session,
  template: ConventionTemplate,
  name = '',
): Promise<{ written: string[]; kept: string[] }> {
  if (!isRecord(template?.files))
    throw new SpecrailError('misuse', 'Give a template, such as conventionTemplates.frontend from "specrail/schemas".');
  const folder = join(await conventionsFolder(session), projectPath(name));
  const outcome = { written: [] as string[], kept: [] as string[] };
  for (const [path, text] of Object.entries(template.files)) {
    const file = join(folder, projectPath(path));
    const exists = await session.files.kind(file);
    if (!exists) await session.files.write(file, text);
    outcome[exists ? 'kept' : 'written'].push(file);
  }
  return outcome;
}

async function placeConvention(session: Session, convention: StatedConvention): Promise<PlacedConvention> {
  expectString(convention?.text, 'The text of a convention');
  const folder = join(await conventionsFolder(session), projectPath(convention.package ?? ''));
  if (convention.package && !(await session.files.kind(folder))) {
    const fix = 'Add a template for the package first, or leave "package" out.';
    refuse(
      error('conventions-missing', `The package "${convention.package}" has no conventions.`, { file: folder, fix }),
    );
  }
  const candidates = filesForTopic(convention.topic, await markdownIn(session, folder));
  if (candidates.length > 1) {
    const fix = 'Name the package, or give one of these paths as the topic.';
    refuse(
      error('convention-invalid', `The topic fits several files: ${quoteAll(candidates)}.`, { file: folder, fix }),
    );
  }
  const file = `${folder}/${candidates[0]}`;
  const before = (await session.files.text(file)) ?? '# General guides\n';
  await session.files.write(file, orRefuse(withConvention(before, convention, file)));
  return { file, existing: entriesOf(before).map(({ text }) => text) };
}

export const methods = (env: Environment): ConventionMethods => ({
  conventions: (options) => read(env, (session) => conventionsOf(session, options)),
  initConventions: (template, options) => write(env, (session) => initConventions(session, template, options?.package)),
  discoverConventions: (options) => read(env, (session) => discover(session, options?.only)),
  planConvention: (convention) =>
    read(env, async (session) => ({ ...(await placeConvention(session, convention)), plan: session.toPlan() })),
  addConvention: (convention) => write(env, (session) => placeConvention(session, convention)),
});

export const contributions: Partial<Contributions> = {
  async reading(session) {
    const sources = await conventionSources(session);
    const paths = sources.length > 3 ? [await conventionsFolder(session)] : sources.map(({ path }) => path);
    return paths.map((path) => ({ path, about: "the project's conventions" }));
  },
};
