// A project's options, and the environment that its calls run in.

import { expectOptions, type OptionKinds } from '../base/arguments.ts';
import { SpecrailError } from '../base/error.ts';
import type { Sha256 } from '../base/hash.ts';
import { normalizePath } from '../base/paths.ts';
import { DEFAULT_DIR } from '../config/rules/layout.ts';
import type { Clock } from '../ports/clock.ts';
import type { FileSystem } from '../ports/fs.ts';
import type { Git } from '../ports/git.ts';
import type { HttpPost } from '../ports/http.ts';
import type { Modules } from '../ports/modules.ts';
import type { Neighbours } from '../ports/neighbours.ts';
import type { CommandRunner } from '../ports/runner.ts';
import type { ReviewPrompts } from '../review/rules/dispatch.ts';
import { expectOwnNames } from '../workflow/rules/guard.ts';
import { builtInGuardNames, type Feature } from './feature.ts';
import type { Store } from './lock.ts';
import { type JoinedPlugins, joinPlugins, PLUGIN_KEYS, type Plugin } from './plugin.ts';

/** What `createProject` is made from. The keys of a plugin can be given here too. */
export interface ProjectOptions extends Plugin {
  /** The filesystem port, whose root is the project's root. */
  fs: FileSystem;
  /** The port that tells the time. */
  clock: Clock;
  /** The git port. Without one, the project counts as being in no repository. */
  git?: Git;
  /** The port that runs commands. Without one, no check can run. */
  run?: CommandRunner;
  /** The HTTP port. Without one, no managed QA service can be called. */
  http?: HttpPost;
  /** The port through which `install` finds a plugin's module. Without one, the hooks and the server get no plugin's code. */
  modules?: Modules;
  /** Plugins from `definePlugin`. Their rules come before those in the other options. */
  plugins?: readonly Plugin[];
  /** The prompts for the task loop's implementers and reviewers. Without them, no task loop can run. */
  prompts?: ReviewPrompts;
  /** The folder that holds specs and changes. Default `openspec`, but `openProject` also finds `docs/openspec`. */
  dir?: string;
  /** How long a call waits for another process's write, in milliseconds. The default is 30,000. */
  lockTimeoutMs?: number;
  /** A faster SHA-256 than the portable default. */
  sha256?: Sha256;
}

export const PROJECT_OPTIONS: OptionKinds<ProjectOptions> = {
  fs: 'object',
  clock: 'object',
  git: 'object',
  run: 'function',
  http: 'function',
  modules: 'object',
  plugins: 'list',
  prompts: 'object',
  dir: 'text',
  lockTimeoutMs: 'number',
  sha256: 'function',
  ...PLUGIN_KEYS,
};

/** The options with their defaults filled in and their plugins joined. Every call runs in one. */
export interface Environment
  extends Store,
    JoinedPlugins,
    Pick<ProjectOptions, 'git' | 'run' | 'http' | 'modules' | 'prompts'> {
  dir: string;
  features: readonly Feature[];
  plugins: readonly Plugin[];
  /** The rules that the host gave outside any plugin. */
  own: Plugin;
  /** Absent where the project is not on disk. It takes the environment, since a copy may have another root. */
  neighbours?(env: Environment): Promise<Neighbours>;
}

/** The portable SHA-256 is left to the caller to fill in, so that a host with its own does not load it. */
export type EnvironmentOptions = ProjectOptions & { sha256: Sha256 };

export function createEnvironment(
  options: EnvironmentOptions,
  features: readonly Feature[],
  guardNames: readonly string[] = builtInGuardNames(features),
): Environment {
  expectOptions(options, PROJECT_OPTIONS);
  if (!options?.fs || !options.clock) throw new SpecrailError('misuse', 'createProject needs an "fs" and a "clock".');
  const { fs, clock, git, run, http, modules, prompts, schemas, guards, before, after, protect, onEvent, providers } =
    options;
  const dir = normalizePath(options.dir ?? DEFAULT_DIR);
  if (!dir) throw new SpecrailError('misuse', `"dir" must name a folder inside the project, not "${options.dir}".`);
  const own: Plugin = { schemas, guards, before, after, protect, onEvent, providers };
  const plugins = options.plugins ? [...new Set(options.plugins)] : [];
  const joined = joinPlugins(plugins, own);
  expectOwnNames(guardNames, joined.guards);
  return Object.assign(joined, {
    fs,
    clock,
    git,
    run,
    http,
    modules,
    prompts,
    dir,
    features,
    plugins,
    own,
    lockTimeoutMs: options.lockTimeoutMs ?? 30_000,
    sha256: options.sha256,
  });
}

/** The key under which a project carries its environment, for the library's other entries. */
export const ENVIRONMENT = Symbol.for('specrail.environment');

export function environmentOf(project: object): Environment {
  const environment = (project as { [ENVIRONMENT]?: Environment })?.[ENVIRONMENT];
  if (!environment) throw new SpecrailError('misuse', 'This is not a project. Did you forget to await openProject?');
  return environment;
}
