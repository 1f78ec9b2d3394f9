// A plugin: schemas, guards, listeners and protected paths as one unit, and the joining of several.

import { expectOptions, type OptionKinds } from '../base/arguments.ts';
import { SpecrailError } from '../base/error.ts';
import { isRecord } from '../base/json.ts';
import { normalizePath } from '../base/paths.ts';
import { asList, pushAll } from '../base/result.ts';
import type { ContextProvider } from '../context/rules/handoff-pack.ts';
import type { SchemaSource } from '../schema/rules/source.ts';
import type { SuppliedGuards } from '../schema/rules/typed/define-guards.ts';
import type { ProjectEvent } from '../trace/rules/events.ts';
import type { Guard } from '../workflow/rules/guard.ts';

/** What a listener hears of. `event` is the schema's event, or `archive`, `unarchive` or `sync`. */
export interface Happening {
  change: string;
  event: string;
}

/** Hears of an event, an archive or a sync. It may be async, and may call the project. */
export type Listener = (happening: Happening) => unknown;

/** Rules that hold alike in the library, the installed hooks and the server. */
export interface Plugin {
  /** Schemas, from `defineSchema` or as `{ name, yaml, templates }`. They are looked up after those in the project's `schemas/` folder. */
  schemas?: readonly SchemaSource[];
  /** Your own guards, by the name that schemas use. They must be pure. */
  guards?: Record<string, Guard<never>>;
  /** Listeners that run before a `transition`, `archive`, `unarchive` or `sync`. One can stop the call, by returning what a failing guard would. */
  before?: readonly Listener[];
  /** Listeners that run after a `transition`, `archive`, `unarchive` or `sync` has been written. */
  after?: readonly Listener[];
  /** Globs or folders, from the project root, that agents may not write while a change has phases. The files in which `install` registers hooks are protected without this. */
  protect?: readonly string[];
  /** A function that is called with each trace event, once the event is written. It may be async, and may call the project. */
  onEvent?(event: ProjectEvent): unknown;
  /** Providers that add sections of their own to handoff packs. */
  providers?: readonly ContextProvider[];
}

export const PLUGIN_KEYS: OptionKinds<Plugin> = {
  schemas: 'list',
  guards: 'object',
  before: 'functions',
  after: 'functions',
  protect: 'texts',
  onEvent: 'function',
  providers: 'objects',
};

/** Checks a plugin and gives it back, for a package to export and a project to list under `plugins`. */
export function definePlugin<const P extends Plugin>(
  plugin: P & Record<Exclude<keyof P, keyof Plugin>, never> & NoInfer<SuppliedGuards<P>>,
): P {
  expectPlugin(plugin);
  return plugin;
}

/** A negation, a schema's `$` word, stray spaces, a Windows or a doubled slash, or several globs in one text. */
const MISTYPED_GLOB = /^[!\s]|^\$(?:change|id)\b|\s$|\\(?![[\](){}])|\/\/|, |^[^{]*\*,/;

function expectPlugin(plugin: Plugin): void {
  const misuse = (message: string): never => {
    throw new SpecrailError('misuse', message);
  };
  if (!isRecord(plugin as unknown) || 'default' in plugin)
    misuse('A plugin is what definePlugin gives. Import it from its module, and pass that.');
  expectOptions(plugin, PLUGIN_KEYS);
  if (plugin.schemas?.some((schema) => typeof schema?.name !== 'string'))
    misuse('Each of "schemas" needs a name. Give YAML text as { name, yaml }.');
  for (const glob of plugin.protect ?? [])
    if (!normalizePath(glob) || MISTYPED_GLOB.test(glob))
      misuse(
        `"${glob}" would protect nothing. Give one glob from the project root, with forward slashes, as in "infra/**".`,
      );
  for (const [name, guard] of Object.entries(plugin.guards ?? {}))
    if (typeof guard !== 'function') misuse(`The guard "${name}" must be a function.`);
}

/** The rules of several plugins as one. */
export interface JoinedPlugins extends Required<Omit<Plugin, 'onEvent'>> {
  onEvent: NonNullable<Plugin['onEvent']>[];
}

/** Joins the plugins and then the host's own options. Two rules of one name would hide each other, so that throws. */
export function joinPlugins(plugins: readonly Plugin[], own: Plugin): JoinedPlugins {
  const joined = { schemas: [], before: [], after: [], protect: [], onEvent: [], providers: [], guards: {} };
  const guards: [string, Guard<never>][] = [];
  for (const plugin of [...plugins, own]) {
    expectPlugin(plugin);
    for (const key of LISTS) pushAll<unknown>(joined[key], asList<unknown>(plugin[key]));
    pushAll(guards, Object.entries(plugin.guards ?? {}));
  }
  expectNoClash('guard', guards);
  // The host's schemas may end in the built-in ones, which a plugin may replace.
  const schemasOf = ({ schemas = [] }: Plugin) => new Map(schemas.toReversed().map((schema) => [schema.name, schema]));
  expectNoClash(
    'schema',
    plugins.flatMap((plugin) => [...schemasOf(plugin)]),
  );
  joined.guards = Object.fromEntries(guards);
  return joined;
}

const LISTS = ['schemas', 'before', 'after', 'protect', 'onEvent', 'providers'] as const;

function expectNoClash(kind: string, entries: readonly [name: string, rule: unknown][]): void {
  const last = new Map(entries);
  const [name] = entries.find(([key, rule]) => last.get(key) !== rule) ?? [];
  if (name !== undefined)
    throw new SpecrailError('misuse', `The ${kind} "${name}" is given twice, and one would be lost. Rename one.`);
}
