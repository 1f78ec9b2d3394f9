// Decides which of a project's rules the installed programs get. A rule is carried over, kept or refused by name.

import type { Diagnostic, Plugin, Result, SchemaSource } from '@specrail/core';
import { asList, quoteAll, result, suggest } from '@specrail/core/internal';
import { type CarriedRules, GUARDS_FILE } from '../hooks/installed.ts';
import { dataOf } from '../hooks/plugin-data.ts';
import { error, warning } from './codes.ts';
import type { FoundRules } from './find-plugins.ts';

export interface Carrying extends FoundRules {
  /** What the host gave outside any plugin. */
  own: Plugin;
  /** What the last install carried over. */
  earlier: readonly CarriedRules[];
  /** The modules, schemas and paths of `earlier` to let go. */
  drop: readonly string[];
}

export function carriedRules({
  plugins,
  own,
  fileGuards,
  sharedGuards,
  earlier,
  drop,
}: Carrying): Result<CarriedRules[]> {
  const found: Diagnostic[] = [];
  const imported = plugins.flatMap(({ plugin, source }) => (source ? { ...source, ...dataOf(plugin) } : []));
  const loose = [...plugins.flatMap(({ plugin, source }) => (source ? [] : plugin)), own];
  for (const [i, { plugin, source }] of plugins.entries())
    if (!source) found.push(...codeLeftBehind(plugin, `Plugin ${i + 1} of "plugins"`, []));
  found.push(...codeLeftBehind(own, 'The project', sharedGuards));

  const data = loose.map(dataOf);
  const given = { schemas: data.flatMap(({ schemas }) => schemas), protect: data.flatMap(({ protect }) => protect) };
  const present = new Set([...imported, given].flatMap(namesIn));
  const lacking = (name: string): boolean => !present.has(name) && !drop.includes(name);
  const keptPlugins = earlier.filter(
    (old) =>
      old.module &&
      !drop.includes(old.module) &&
      !imported.some((now) => now.module === old.module && now.export === old.export),
  );
  const { schemas = [], protect = [] } = earlier.find(({ module }) => !module) ?? {};
  const keptData = { schemas: schemas.filter(({ name }) => lacking(name)), protect: protect.filter(lacking) };

  const known = earlier.flatMap((old) => old.module ?? namesIn(old));
  for (const name of drop.filter((one) => !known.includes(one)))
    found.push(
      error('rule-unknown', `No plugin, schema or path "${name}" was carried over.`, { fix: suggest(name, known) }),
    );
  const kept = [...keptPlugins.flatMap(({ module }) => asList(module)), ...namesIn(keptData)];
  if (kept.length > 0) {
    const message = `The hooks and the server keep ${quoteAll(kept)} as last installed, which this project was opened without.`;
    found.push(
      warning('rule-kept', message, { fix: 'Open the project with them. To be rid of one, name it in "dropRules".' }),
    );
  }
  for (const { module, schemas: before } of earlier.filter((old) => old.module && !keptPlugins.includes(old))) {
    const gone = before.flatMap(({ name }) => (lacking(name) && !drop.includes(module as string) ? name : []));
    const fix = 'Move the default schema and the active changes to another, and delete its copy under schemas/.';
    if (gone.length > 0)
      found.push(
        warning(
          'rule-withdrawn',
          `"${module}" no longer has the schema ${quoteAll(gone)}. An old copy of it may still govern.`,
          { fix },
        ),
      );
  }
  const asData = {
    schemas: [...given.schemas, ...keptData.schemas],
    protect: [...new Set([...given.protect, ...keptData.protect])],
    guards: [],
  };
  found.push(
    ...clashes(keptPlugins, [...imported, asData]),
    ...clashes(imported, [{ schemas: [], guards: fileGuards }]),
  );
  return result([...imported, ...keptPlugins, ...(namesIn(asData).length > 0 ? [asData] : [])], found);
}

const namesIn = ({ schemas, protect }: Pick<CarriedRules, 'schemas' | 'protect'>): string[] => [
  ...schemas.map(({ name }) => name),
  ...protect,
];

const EXPORT_IT =
  'Put them in a plugin that a module exports, and open the project with that. Unless the module is a dependency that names specrail as a peer, give its name or "./" path in "pluginModules".';

/** A function cannot be written to a file. One that decides or acts stops the install, and one that only informs is a warning. */
function codeLeftBehind(plugin: Plugin, owner: string, sharedGuards: readonly string[]): Diagnostic[] {
  const { guards = {}, before = [], after = [], providers = [], onEvent } = plugin;
  const listeners = (kind: string, list: readonly { name: string }[]): string[] =>
    list.map(({ name }, i) => `the "${kind}" listener ${name ? `"${name}"` : i + 1}`);
  const rules = [
    ...Object.keys(guards).flatMap((name) => (sharedGuards.includes(name) ? [] : `the guard "${name}"`)),
    ...listeners('before', before),
    ...listeners('after', after),
  ];
  const extras = [...providers.map(({ name }) => `the provider "${name}"`), ...(onEvent ? ['"onEvent"'] : [])];
  const say = (report: typeof error, names: string[]): Diagnostic[] =>
    names.length > 0
      ? [
          report(
            'rule-not-carried',
            `${owner} has ${names.join(', ')}, which the hooks and the server cannot import.`,
            { fix: EXPORT_IT },
          ),
        ]
      : [];
  return [...say(error, rules), ...say(warning, extras)];
}

/** Two rules of one name would hide each other in the programs. */
function clashes(
  plugins: readonly CarriedRules[],
  others: { schemas: SchemaSource[]; guards: readonly string[] }[],
): Diagnostic[] {
  const rulesOf = ({ schemas, guards }: (typeof others)[number]): string[] => [
    ...schemas.map(({ name }) => `schema "${name}"`),
    ...guards.map((name) => `guard "${name}"`),
  ];
  const taken = others.flatMap(rulesOf);
  return plugins.flatMap((plugin) =>
    rulesOf(plugin)
      .filter((rule) => taken.includes(rule))
      .map((rule) =>
        error(
          'rule-not-carried',
          `The ${rule} comes from "${plugin.module}" and from elsewhere too, and one would be lost.`,
          {
            fix: `Name the old plugin in "dropRules", or take the old guard out of ${GUARDS_FILE}.`,
          },
        ),
      ),
  );
}
