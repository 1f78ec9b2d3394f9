// Opens a project with the rules that `install` carried over: its plugins imported, and the rest as data.

import type { Plugin, Project } from '@specrail/core';
import { defined, isRecord, messageOf } from '@specrail/core/internal';
import type { CarriedRules } from '../hooks/installed.ts';
import { dataOf } from '../hooks/plugin-data.ts';
import { nodeModules } from '../node/modules.ts';
import { openProject } from '../node/open.ts';
import { fileGuards, readInstalled } from './locate.ts';

/** `outdated` names the plugins whose schemas or paths are no longer those that the write hook has. */
export async function openInstalled(root: string): Promise<{ project: Project; outdated: string[] }> {
  const { dir, rules = [], prompts } = readInstalled(root);
  const plugins: Plugin[] = [];
  const outdated: string[] = [];
  const textOf = ({ schemas, protect }: CarriedRules): string => JSON.stringify([schemas, protect]);
  for (const carried of rules) {
    if (!carried.module) continue;
    const plugin = await importPlugin(root, carried.module, carried.export);
    plugins.push(plugin);
    if (textOf(dataOf(plugin)) !== textOf(carried)) outdated.push(carried.module);
  }
  const schemas = rules.find(({ module }) => !module)?.schemas;
  const project = await openProject(root, defined({ dir, plugins, schemas, prompts, guards: await fileGuards(root) }));
  return { project, outdated };
}

/** Going on without a plugin would drop its rules. */
async function importPlugin(root: string, module: string, name = 'default'): Promise<Plugin> {
  const fix = "Install the project's packages. If the plugin has moved or is no longer wanted, call update";
  const exported = await nodeModules(root)
    .load(module)
    .catch((cause) => Promise.reject(new Error(`the plugin "${module}" does not load: ${messageOf(cause)}. ${fix}`)));
  if (!isRecord(exported[name])) throw new Error(`"${module}" exports no plugin as "${name}". ${fix}`);
  return exported[name];
}
