// Reads what decides whether the installed hooks would fire.

import {
  asWarnings,
  attempt,
  dirname,
  INSTALLED_FILE,
  isError,
  isWithin,
  laterWins,
  messageOf,
  normalizePath,
  orRefuse,
  quoteAll,
  readConfig,
  type Session,
} from '@specrail/core/internal';
import { BIN, GUARDS_FILE, type Installed } from '../../hooks/installed.ts';
import { loadAdvice } from '../../hooks/load-advice.ts';
import type { Platform } from '../../platforms/platform.ts';
import { resolvePlatforms } from '../../platforms/platforms.ts';
import { render } from '../../platforms/render.ts';
import { info, warning } from '../codes.ts';
import { isProgram } from '../files.ts';
import { ownershipOf, textHash } from '../fingerprint.ts';
import { commentsIn } from '../json-editor.ts';
import type { InstallRecord } from '../records.ts';
import { loadEditor } from '../settings.ts';
import {
  filesWithSwitches,
  type HookProblem,
  judgePlatform,
  type ParsedSettings,
  type PlatformCheck,
  UPDATE,
} from './judge.ts';

const NO_CONTENT = { skills: [], commands: [], agents: [], rule: '', bootstrap: '' };

/**
 * A problem for each module that the programs need and cannot import. Importing runs the user's code, so it is no part
 * of a session, which may run twice.
 */
export async function unloadable(
  { modules, fs }: Session['env'],
  { rules = [] }: InstallRecord,
): Promise<HookProblem[]> {
  const wanted = rules.flatMap(({ module, export: name = 'default' }) => (module ? { module, name } : []));
  if (await fs.stat(GUARDS_FILE)) wanted.push({ module: `./${GUARDS_FILE}`, name: 'default' });
  const problems: HookProblem[] = [];
  for (const { module, name } of wanted) {
    if (!modules) {
      const message = `The project has no "modules" port, so it is not known whether "${module}" loads.`;
      problems.push({ makes: 'unknown', problem: info('hooks-unknown', message) });
      continue;
    }
    try {
      if (!(await modules.load(module))[name]) throw new Error(`It exports nothing as "${name}".`);
    } catch (thrown) {
      const message = `The hooks and the server need "${module}", which does not load: ${messageOf(thrown)}`;
      problems.push({
        makes: 'broken',
        problem: warning('plugin-missing', message, { fix: `${loadAdvice(thrown)}.` }),
      });
    }
  }
  return problems;
}

/** Judges each installed platform. Every problem is also among the session's diagnostics, once. */
export async function inspect(
  session: Session,
  record: InstallRecord,
  unloaded: HookProblem[],
): Promise<PlatformCheck[]> {
  const { env, files } = session;
  const hash = textHash(env);
  const realPath = async (path: string): Promise<string> => {
    const real = await attempt(() => files.realPath(path));
    return real.ok ? real.value : path;
  };
  async function stateOf(file: string): Promise<'ours' | 'edited' | 'missing'> {
    const text = await attempt(() => files.textAsIs(file));
    if (!text.ok) return 'edited';
    if (text.value === null) return 'missing';
    const written = record.files[await realPath(file)];
    if (isProgram(file)) return hash(text.value) === written ? 'ours' : 'edited';
    return ownershipOf(file, text.value, undefined, written, hash) === 'edited' ? 'edited' : 'ours';
  }

  const programs = Object.keys(record.files).filter((path) => isWithin(BIN, path) && !path.endsWith('.gitignore'));
  const states = await Promise.all(programs.map(stateOf));
  const [missing, edited] = ['missing', 'edited'].map((state) => programs.filter((_, i) => states[i] === state));
  const shared = [...unloaded];
  // The hooks cannot judge a write without the config's `write` key.
  const policy = await attempt(async () => orRefuse((await readConfig(session)).parsed).write);
  for (const problem of asWarnings(policy.diagnostics.filter(isError))) shared.push({ makes: 'broken', problem });
  if (missing?.length) {
    const message = `The hooks lack ${quoteAll(missing)}, and may block every write.`;
    shared.push({ makes: 'broken', problem: warning('hooks-off', message, { file: missing[0], fix: UPDATE }) });
  }
  if (edited?.length) {
    const message = `${quoteAll(edited)} changed after the install, so it is not known whether the hooks work.`;
    shared.push({ makes: 'unknown', problem: info('hooks-unknown', message, { file: edited[0], fix: UPDATE }) });
  }
  const { dir = env.dir } = ((await readSettings(session, INSTALLED_FILE)).data ?? {}) as Partial<Installed>;
  if (dir !== env.dir) {
    const message = `The hooks look for changes in "${dir}", and the project keeps them in "${env.dir}".`;
    shared.push({ makes: 'broken', problem: warning('hooks-off', message, { file: INSTALLED_FILE, fix: UPDATE }) });
  }
  const modules = (record.rules ?? []).flatMap(
    ({ module }) => (module?.startsWith('.') && normalizePath(module)) || [],
  );
  const ignoredOf = await ignoredBy(session);
  const ignoredPrograms = await ignoredOf?.([...programs, GUARDS_FILE, ...modules]);

  async function check(platform: Platform): Promise<PlatformCheck> {
    const { id, name, todo = [], hooks: formats = [] } = platform;
    const rendering = orRefuse(render([platform], NO_CONTENT, { hooks: record.choices.hooks, mcp: false }));
    const registrations = [];
    for (const { path: file, entries: wanted } of rendering.settings) {
      const written = record.settings[await realPath(file)]?.entries ?? [];
      if (formats.some((format) => format.file === file)) registrations.push({ file, wanted, written });
    }
    const plugins = [];
    for (const { path: file } of rendering.files) plugins.push({ file, state: await stateOf(file) });
    const settings = new Map<string, ParsedSettings>();
    for (const file of [...registrations.map((one) => one.file), ...filesWithSwitches(id)])
      settings.set(file, await readSettings(session, file));
    const own = await ignoredOf?.(await Promise.all([...registrations, ...plugins].map(({ file }) => realPath(file))));
    const ignored = own && ignoredPrograms ? { own, shared: ignoredPrograms } : null;
    return judgePlatform({ id, name, todo, registrations, plugins, settings, shared, ignored });
  }

  const checks: PlatformCheck[] = [];
  for (const platform of orRefuse(resolvePlatforms(record.choices.platforms))) checks.push(await check(platform));
  const problems = [...shared.map(({ problem }) => problem), ...checks.flatMap((one) => one.problems)];
  const rest = (await ignoredOf?.([record.files, record.blocks, record.settings].flatMap(Object.keys))) ?? [];
  if (rest.length > 0 && !problems.some(({ code }) => code === 'install-ignored')) {
    const message = `Git ignores ${rest.length} of the installed files, so another clone lacks them.`;
    problems.push(info('install-ignored', message, { file: rest[0], fix: 'Call update in each clone.' }));
  }
  session.note(laterWins(problems, JSON.stringify));
  return checks;
}

async function readSettings({ files }: Session, file: string): Promise<ParsedSettings> {
  const isToml = file.endsWith('.toml');
  const outcome = await attempt(async () => {
    const text = (await files.textAsIs(file)) ?? '';
    const editor = await loadEditor(isToml ? 'toml' : file.startsWith('.vscode/') ? 'jsonc' : 'json');
    return { isThere: text !== '', data: editor.parse(text), hasComments: !isToml && commentsIn(text).length > 0 };
  });
  return outcome.ok ? outcome.value : { isThere: true, fault: outcome.diagnostics[0]?.message };
}

/** Git itself is asked, since it also knows the rules outside the project, and what was added by force. */
async function ignoredBy({ env: { git }, files }: Session): Promise<((paths: string[]) => Promise<string[]>) | null> {
  const taken = await (async () => ((await git?.state()) ? git?.workingTree() : null))().catch(() => null);
  if (!taken) return null;
  // A submodule or a link stands for all that is in it.
  const isTaken = (path: string): boolean => path !== '' && (taken.has(path) || isTaken(dirname(path)));
  return async (paths) => {
    const ignored: string[] = [];
    for (const path of paths.filter((one) => !isTaken(one))) {
      const isThere = await attempt(() => files.has(path));
      if (isThere.ok && isThere.value) ignored.push(path);
    }
    return ignored;
  };
}
