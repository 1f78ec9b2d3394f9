// The calls that install, update and uninstall the files of coding agents.

import type { Plan, Project, Result } from '@specrail/core';
import {
  asWarnings,
  catchRefusal,
  checkShape,
  defined,
  distinct,
  draftInit,
  environmentOf,
  expectOptions,
  isError,
  isWithin,
  type OptionKinds,
  orRefuse,
  read,
  readConfig,
  refreshCopies,
  refuse,
  result,
  type Session,
  shadowing,
  write,
} from '@specrail/core/internal';
import { type Content, type ContentOptions, reviewPrompts } from '@specrail/schemas';
import { BIN } from '../hooks/installed.ts';
import type { Rendering } from '../platforms/output.ts';
import { type PlatformChoice, platforms, resolvePlatforms } from '../platforms/platforms.ts';
import { type RenderOptions, render } from '../platforms/render.ts';
import { carriedRules } from './carry.ts';
import type { PlatformCheck } from './check/judge.ts';
import { error, warning } from './codes.ts';
import { detect } from './detect.ts';
import { type FoundRules, findRules } from './find-plugins.ts';
import { programFiles, removeCaches, requireRulesWritten } from './programs.ts';
import { reconcile } from './reconcile.ts';
import { choicesShape, INSTALL_RECORD, type InstallRecord, installShape } from './records.ts';

/** Options of `update`. What is left out stays as it was last chosen. */
export interface UpdateOptions extends RenderOptions, ContentOptions {
  /** Your own `skills`, `commands` and `agents`, which join the built-in ones or replace those of the same name. A `rule` or a `bootstrap` replaces the built-in text. */
  content?: Partial<Content>;
  /** Replaces files, blocks and settings that were edited by hand or were there first. */
  overwrite?: boolean;
  /** Whether the installed files are listed in `.prettierignore`. Default true. */
  prettierIgnore?: boolean;
  /**
   * The modules that export the project's plugins: packages, or paths from the project root such as `./tools/rules.mjs`.
   * A dependency that names specrail as a peer is found without this, and so is a module that was given before.
   */
  pluginModules?: readonly string[];
  /** Plugin modules, schemas and protected paths that an earlier install carried over, and that are no longer wanted. */
  dropRules?: readonly string[];
}

/** Options of `install`. */
export interface InstallOptions<Name extends string = string> extends UpdateOptions {
  /** The platforms to add, as ids, aliases or records of your own. If you name none and none is installed, they are detected from the project's files. */
  platforms?: readonly PlatformChoice<Name>[];
  /** The default schema, for a project that is not set up yet. */
  schema?: string;
}

/** Options of `uninstall`. */
export interface UninstallOptions {
  /** Default: all. */
  platforms?: readonly PlatformChoice[];
  /** Also removes what was edited by hand. */
  overwrite?: boolean;
}

/** What an install, update or uninstall does. */
export interface Installation {
  /** The ids of the platforms that are installed afterwards. */
  platforms: string[];
  written: string[];
  removed: string[];
  /** Files that were left as they are, wholly or in part. A diagnostic says why. */
  kept: string[];
  /** What the person must still do, such as approving hooks. */
  todo: string[];
}

/** An installation that has not happened yet. `project.apply(plan)` carries it out. */
export interface InstallationPlan extends Installation {
  plan: Plan;
}

type Outcome<T> = Promise<Result<T>>;

/**
 * Writes skills, commands, subagents, the rule, hooks and the MCP server for coding agents, and sets the project up
 * if need be. It can be repeated, and keeps what the user edited.
 * @example await install(project, { platforms: ['claude', 'codex'] })
 */
export async function install<Name extends string>(
  project: Project,
  options: InstallOptions<Name> = {},
): Outcome<Installation> {
  return withHookProblems(project, await write(environmentOf(project), await prepareInstall(project, options)));
}

/** What `install` would do, with nothing written. With no platforms, it previews `update`. */
export async function planInstall<Name extends string>(
  project: Project,
  options: InstallOptions<Name> = {},
): Outcome<InstallationPlan> {
  return preview(project, await prepareInstall(project, options));
}

/** Brings the installed files up to this version of the library, and to the project's current schemas and plugins. */
export async function update(project: Project, options: UpdateOptions = {}): Outcome<Installation> {
  expectOptions(options, UPDATE_OPTIONS);
  const draft = await prepareInstall(project, options);
  const outcome = await write(environmentOf(project), async (session) => {
    await readInstalled(session);
    return draft(session);
  });
  return withHookProblems(project, outcome);
}

/** What `checkInstall` found. */
export interface InstallCheck {
  platforms: PlatformCheck[];
  /** The files that `update` would write or remove. Null when it would be refused. */
  outdated: string[] | null;
}

/**
 * Says for each installed platform whether its hooks would fire, what to do if not, and what the project's files
 * cannot show. It writes nothing. Each problem is also a diagnostic, and none fails the call.
 */
export async function checkInstall(project: Project): Outcome<InstallCheck> {
  const found = await checkPlatforms(project);
  if (!found.ok) return found;
  const planned = await planInstall(project);
  const touched = planned.ok ? [...planned.value.written, ...planned.value.removed] : null;
  const outdated = touched?.filter((path) => path !== INSTALL_RECORD).sort() ?? null;
  const notes = asWarnings(planned.diagnostics.filter(isError));
  const file = outdated?.find((path) => isWithin(BIN, path)) ?? outdated?.[0];
  if (file) {
    const message = `This version of specrail and the project's rules give other text for ${outdated?.length} of the installed files.`;
    notes.push(warning('install-outdated', message, { file, fix: 'Call update, and commit what it writes.' }));
  }
  const checks = found.value.map((one) =>
    one.hooks === 'none' ? one : { ...one, problems: distinct([...one.problems, ...notes]) },
  );
  return result({ platforms: checks, outdated }, distinct([...found.diagnostics, ...notes]));
}

async function checkPlatforms(project: Project): Outcome<PlatformCheck[]> {
  const env = environmentOf(project);
  const record = await read(env, readInstalled);
  if (!record.ok) return record;
  const { inspect, unloadable } = await import('./check/inspect.ts');
  const missing = await unloadable(env, record.value);
  return read(env, (session) => inspect(session, record.value, missing));
}

/** The files are written by now, so nothing that the check finds can fail the call. */
async function withHookProblems(project: Project, outcome: Result<Installation>): Outcome<Installation> {
  if (!outcome.ok) return outcome;
  const { diagnostics } = await checkPlatforms(project);
  return result(outcome.value, [
    ...outcome.diagnostics,
    ...asWarnings(diagnostics.filter(isError)),
    ...diagnostics.filter((one) => !isError(one)),
  ]);
}

const UPDATE_OPTIONS: OptionKinds<UpdateOptions> = {
  hooks: 'any',
  mcp: 'any',
  language: 'any',
  superpowers: 'any',
  prettierIgnore: 'any',
  content: 'any',
  overwrite: 'flag',
  pluginModules: 'texts',
  dropRules: 'texts',
};

/** Importing a module runs the user's code, so that is done before the lock is taken. */
async function prepareInstall(
  project: Project,
  options: InstallOptions,
): Promise<(session: Session) => Promise<Installation>> {
  expectOptions(options, { ...UPDATE_OPTIONS, platforms: 'list', schema: 'text' });
  const env = environmentOf(project);
  const rules = await catchRefusal(async () => {
    const earlier = orRefuse(await read(env, readRecord)).rules ?? [];
    return result(await findRules(env, options.pluginModules ?? [], earlier));
  });
  return (session) => draftInstall(session, options, orRefuse(rules));
}

/** Takes out what `install` wrote, and puts the user's files back as they were. Specs, changes and config stay. */
export const uninstall = async (project: Project, options: UninstallOptions = {}): Outcome<Installation> =>
  write(environmentOf(project), (session) => draftUninstall(session, options));

/** What `uninstall` would do, with nothing written. */
export const planUninstall = (project: Project, options: UninstallOptions = {}): Outcome<InstallationPlan> =>
  preview(project, (session) => draftUninstall(session, options));

const preview = async (
  project: Project,
  draft: (session: Session) => Promise<Installation>,
): Outcome<InstallationPlan> =>
  read(environmentOf(project), async (session) => ({ ...(await draft(session)), plan: session.toPlan() }));

async function readRecord(session: Session): Promise<InstallRecord> {
  const fix = 'Restore it from git. Or delete it, then call install with "overwrite: true".';
  const record = await session.readStored(installShape, INSTALL_RECORD, fix);
  return record ?? { version: 1, choices: { platforms: [] }, files: {}, blocks: {}, settings: {} };
}

async function readInstalled(session: Session): Promise<InstallRecord> {
  const record = await readRecord(session);
  if (record.choices.platforms.length > 0) return record;
  return refuse(
    error('not-installed', 'No platform is installed here.', {
      fix: 'Call install. If a project around this one has an install, that one serves it, so call this there.',
    }),
  );
}

const idOf = (choice: PlatformChoice): string => (typeof choice === 'string' ? choice : choice.id);

/** A record of the user's can be named by its id once it is installed. */
function recall({ choices }: InstallRecord, named: readonly PlatformChoice[]): PlatformChoice[] {
  return named.map((choice) => choices.platforms.find((one) => idOf(one) === choice) ?? choice);
}

async function draftInstall(session: Session, options: InstallOptions, found: FoundRules): Promise<Installation> {
  const record = await readRecord(session);
  const { overwrite, schema, pluginModules: _, dropRules: drop = [], platforms: added = [], ...chosen } = options;
  const given = orRefuse(checkShape(choicesShape, { ...defined(chosen), platforms: [] }), session.notes);
  const named = [...record.choices.platforms, ...recall(record, added)];
  const wanted = named.length > 0 ? named : await detect(session);
  if (wanted.length === 0) {
    const fix = 'Name one, as in install(project, { platforms: ["claude"] }).';
    refuse(error('platform-undetected', 'This project shows no sign of a coding agent.', { fix }));
  }
  const { env } = session;
  const rules = orRefuse(carriedRules({ ...found, own: env.own, earlier: record.rules ?? [], drop }), session.notes);
  const prompts = env.prompts && env.prompts !== reviewPrompts ? env.prompts : record.prompts;
  const { created } = await draftInit(
    session,
    defined({ schema, language: given.language === 'zh' ? 'zh' : undefined }),
  );
  await refreshCopies(session);
  for (const name of new Set(rules.flatMap(({ schemas }) => schemas.map((source) => source.name))))
    session.note(await shadowing(session, name));
  const choices = { ...record.choices, ...given, platforms: wanted };
  const next = { choices, rules: rules.length > 0 ? rules : undefined, prompts };
  return draftChoices(session, record, next, overwrite, created ? { schema } : undefined);
}

async function draftUninstall(session: Session, options: UninstallOptions): Promise<Installation> {
  expectOptions(options, { platforms: 'list', overwrite: 'flag' });
  const record = await readRecord(session);
  const installed = record.choices.platforms;
  const leaving = (options.platforms ? orRefuse(resolvePlatforms(recall(record, options.platforms))) : installed).map(
    idOf,
  );
  const staying = installed.filter((choice) => !leaving.includes(idOf(choice)));
  return draftChoices(
    session,
    record,
    staying.length > 0
      ? { choices: { ...record.choices, platforms: staying }, rules: record.rules, prompts: record.prompts }
      : { choices: { platforms: [] } },
    options.overwrite,
  );
}

async function draftChoices(
  session: Session,
  before: InstallRecord,
  { choices, ...carried }: Pick<InstallRecord, 'choices' | 'rules' | 'prompts'>,
  overwrite = false,
  setUp?: { schema?: string },
): Promise<Installation> {
  const targets = orRefuse(resolvePlatforms(choices.platforms), session.notes);
  let rendering: Rendering = { files: [], blocks: [], settings: [], todo: [] };
  if (targets.length > 0) {
    // What is written depends on the config, so a guess at it would replace good files.
    orRefuse((await readConfig(session)).parsed);
    // The skills are long and come in two languages, and a host that only serves tools needs none of them.
    const { contentFor, languageTodo } = await import('./content.ts');
    const content = await contentFor(session, choices, setUp?.schema);
    rendering = orRefuse(render(targets, content, { hooks: choices.hooks, mcp: choices.mcp }), session.notes);
    // The session does not see a config.yaml that this call has only just drafted.
    if (!setUp) rendering.todo.push(...(await languageTodo(session, choices)));
    rendering.files.push(...(await programFiles(session, targets, content, rendering, carried)));
  } else await removeCaches(session);
  const records = await reconcile(session, rendering, before, { overwrite, prettierIgnore: choices.prettierIgnore });
  await requireRulesWritten(session, rendering.files);
  // A built-in record is stored by its id, so that an update brings its new form.
  const stored = targets.map((platform) => (platforms.includes(platform) ? platform.id : platform));
  const isEmpty = targets.length === 0 && Object.values(records).every((byPath) => Object.keys(byPath).length === 0);
  const record = installShape.parse({ version: 1, choices: { ...choices, platforms: stored }, ...carried, ...records });
  // A checkout may have changed its line ends, which is no reason to write it.
  if (isEmpty || JSON.stringify(record) !== JSON.stringify(before))
    await session.writeStored(INSTALL_RECORD, isEmpty ? null : record);
  const { steps } = session.files.toPlan(session.env.sha256, { stepsOnly: true });
  const pathsOf = (kind: string): string[] => steps.flatMap((step) => (step.kind === kind ? step.path : [])).sort();
  const kept = session.notes.flatMap(
    ({ code, file }) => ((code === 'file-kept' || code === 'file-skipped') && file) || [],
  );
  return {
    platforms: targets.map(({ id }) => id),
    written: pathsOf('write'),
    removed: pathsOf('remove'),
    kept: [...new Set(kept)].sort(),
    todo: rendering.todo,
  };
}
