import { SpecrailError } from '../base/error.ts';
import { normalizePath } from '../base/paths.ts';
import { type Sha256, sha256 } from '../base/text.ts';
import type { ContextProvider } from '../context/rules/handoff-pack.ts';
import type { Clock } from '../ports/clock.ts';
import type { FileSystem } from '../ports/fs.ts';
import type { Git } from '../ports/git.ts';
import type { HttpPost } from '../ports/http.ts';
import type { CommandRunner } from '../ports/runner.ts';
import type { ReviewPrompts } from '../review/rules/dispatch.ts';
import type { SchemaSource } from '../schema/rules/parse.ts';
import type { Guard } from '../workflow/rules/facts.ts';
import type { Store } from './lock.ts';

/** Hears of an event. For an archive, `event` is `archive`. It may call the project. */
export type Listener = (happening: { change: string; event: string }) => unknown;

/** What `createProject` is made from. */
export interface ProjectOptions {
  fs: FileSystem;
  clock: Clock;
  /** Without it, the project counts as being in no repository. */
  git?: Git;
  /** Without it, no check can run. */
  run?: CommandRunner;
  /** Without it, no managed QA service can be called. */
  http?: HttpPost;
  /** Looked up after the project's own. The first with a name wins. */
  schemas?: readonly SchemaSource[];
  /** What implementers and reviewers are told. Without them, no task loop can run. */
  prompts?: ReviewPrompts;
  /** Your own guards, by the name that schemas use. They must be pure. */
  guards?: Record<string, Guard>;
  /** Run before an event or an archive. One that returns a text stops it, with that text as the reason. */
  before?: readonly Listener[];
  /** Run once an event or an archive is written. */
  after?: readonly Listener[];
  /** Add their own sections to handoff packs. */
  providers?: readonly ContextProvider[];
  /** Globs of more files that agents may not write while a change has phases. What `install` wrote to register hooks needs none. */
  protect?: readonly string[];
  /** The folder that holds specs and changes. Default `openspec`. */
  dir?: string;
  /** How long a call waits for another process's write. Default 30,000. */
  lockTimeoutMs?: number;
  /** A faster SHA-256 than the portable default. */
  sha256?: Sha256;
}

/** The options with their defaults filled in. Every call runs in one. */
export interface Environment extends Store, Omit<ProjectOptions, keyof Store> {
  dir: string;
  schemas: readonly SchemaSource[];
}

export function createEnvironment(options: ProjectOptions): Environment {
  if (!options?.fs || !options.clock) throw new SpecrailError('misuse', 'createProject needs an "fs" and a "clock".');
  const dir = normalizePath(options.dir ?? 'openspec');
  if (!dir) throw new SpecrailError('misuse', `"dir" must name a folder inside the project, not "${options.dir}".`);
  if (options.schemas?.some((schema) => typeof schema?.name !== 'string'))
    throw new SpecrailError('misuse', 'Each of "schemas" needs a name. Give YAML text as { name, yaml }.');
  return Object.assign({}, options, {
    dir,
    schemas: options.schemas ?? [],
    lockTimeoutMs: options.lockTimeoutMs ?? 30_000,
    sha256: options.sha256 ?? sha256,
  });
}

/** The key under which a project carries its environment, for the library's other entries. */
export const ENVIRONMENT = Symbol.for('specrail.environment');

export function environmentOf(project: object): Environment {
  const environment = (project as { [ENVIRONMENT]?: Environment })?.[ENVIRONMENT];
  if (!environment) throw new SpecrailError('misuse', 'This is not a project. Did you forget to await openProject?');
  return environment;
}
