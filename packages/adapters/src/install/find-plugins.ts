// Finds the module that exports each of a project's plugins, so that the installed programs can import it.

import type { Plugin } from '@specrail/core';
import { type Environment, messageOf, refuse } from '@specrail/core/internal';
import { type CarriedRules, GUARDS_FILE } from '../hooks/installed.ts';
import { loadAdvice } from '../hooks/load-advice.ts';
import { error } from './codes.ts';

interface PluginSource {
  module: string;
  export: string;
}

/** Where the programs can get the project's functions from. */
export interface FoundRules {
  /** The project's plugins, each with its module where one was found. */
  plugins: { plugin: Plugin; source?: PluginSource }[];
  /** The names of the guards in the guards file. */
  fileGuards: readonly string[];
  /** Those of them that are the host's own guards too. */
  sharedGuards: readonly string[];
}

export async function findRules(
  env: Environment,
  named: readonly string[],
  earlier: readonly CarriedRules[],
): Promise<FoundRules> {
  const sources = await findPlugins(
    env,
    named,
    earlier.flatMap(({ module }) => module ?? []),
  );
  return {
    plugins: env.plugins.map((plugin) => ({ plugin, source: sources.get(plugin) })),
    ...(await fileGuards(env)),
  };
}

async function fileGuards({ fs, modules, own, plugins }: Environment): Promise<Omit<FoundRules, 'plugins'>> {
  if (![own, ...plugins].some(({ guards }) => guards) || !(await fs.stat(GUARDS_FILE)))
    return { fileGuards: [], sharedGuards: [] };
  // With no way to look, the file is taken at its word. A guard that it lacks is unknown to the programs, and never passes.
  if (!modules) return { fileGuards: [], sharedGuards: Object.keys(own.guards ?? {}) };
  const exported = await modules.load(`./${GUARDS_FILE}`).catch((thrown) =>
    refuse(
      error('rule-not-carried', `This file does not load: ${messageOf(thrown)}`, {
        file: GUARDS_FILE,
        fix: `${loadAdvice(thrown)}. Its default export is the "guards" option.`,
      }),
    ),
  );
  const inFile = Object.entries(exported.default ?? {});
  const same = inFile.filter(([name, guard]) => String(guard) === String(own.guards?.[name]));
  return { fileGuards: inFile.map(([name]) => name), sharedGuards: same.map(([name]) => name) };
}

/**
 * A module counts only if an export is the very object that the project has. The modules in `named` must each have
 * one. After them it looks in `earlier`, and then in the packages that are plugins by their manifest.
 */
async function findPlugins(
  { plugins, modules }: Environment,
  named: readonly string[],
  earlier: readonly string[],
): Promise<Map<Plugin, PluginSource>> {
  const found = new Map<Plugin, PluginSource>();
  /** Adds the module's plugins to `found`. If it has none, gives the reason. */
  async function lookIn(module: string): Promise<string | undefined> {
    if (!modules) return 'the project has no "modules" port';
    const exported = await modules.load(module).catch((thrown) => `it does not load: ${messageOf(thrown)}`);
    if (typeof exported === 'string') return exported;
    const own = Object.entries(exported).filter(([, value]) => plugins.includes(value as Plugin));
    for (const [name, plugin] of own)
      if (!found.has(plugin as Plugin)) found.set(plugin as Plugin, { module, export: name });
    return own.length > 0
      ? undefined
      : 'it exports none of the plugins that the project was opened with (a copy that was bundled into your program is another object)';
  }
  for (const module of named) {
    // Another clone has other absolute paths.
    const cause = /^(?:[\\/]|[a-z]+:)/i.test(module) ? 'it is not a package or a relative path' : await lookIn(module);
    const fix = 'Give a package\'s name, or a path from the project root such as "./tools/rules.mjs".';
    if (cause)
      refuse(error('rule-not-carried', `The plugin module "${module}" cannot be used, since ${cause}.`, { fix }));
  }
  const others = found.size < plugins.length ? [...earlier, ...((await modules?.pluginPackages()) ?? [])] : [];
  for (const module of others) if (found.size < plugins.length) await lookIn(module);
  return found;
}
