// Parses config.yaml and a change's .openspec.yaml, one key at a time.

import type * as z from 'zod/mini';
import { isRecord } from '../../base/json.ts';
import { entryOf } from '../../base/memo.ts';
import { error, warning } from '../../base/report.ts';
import { asWarnings, type Diagnostic, pushAll, type Result, refuse, result } from '../../base/result.ts';
import { checkShape, type DataSource, pathText } from '../../base/shape.ts';
import { closest } from '../../base/suggest.ts';
import { encode } from '../../base/text.ts';
import { type KeyPath, parseYaml, type YamlFile } from '../../base/yaml/parse.ts';
import { type Config, configShape, type Metadata, metadataShape } from './config-shapes.ts';

/** A faulty value here is left out. Every other key decides something, so no default may stand in for it. */
const DISPENSABLE = [
  'context',
  'language',
  'rules',
  'operations',
  'store',
  'created',
  'goal',
  'affected_areas',
  'initiative',
];

/**
 * Other tools keep their own data in these files, so each key is read on its own. With `onUse`, a faulty
 * key that decides something is a warning too, and refuses only the calls that read it.
 */
function checkEachKey<T extends object>(
  shape: z.ZodMiniType<T>,
  data: unknown,
  origin: DataSource,
  { onUse = false } = {},
): Result<T> {
  const whole = checkShape(shape, data, origin);
  if (whole.ok || !isRecord(data)) return whole;
  const value = {} as T;
  const notes: Diagnostic[] = [];
  for (const [key, given] of Object.entries(data)) {
    const one = checkShape(shape, { [key]: given }, origin);
    const decides = !DISPENSABLE.includes(key);
    pushAll(notes, decides && !onUse ? one.diagnostics : asWarnings(one.diagnostics));
    if (one.ok) Object.assign(value, one.value);
    else if (decides) Object.defineProperty(value, key, { get: () => refuse(one.diagnostics) });
  }
  return result(value, notes);
}

/** Reads every key, and so refuses a config in which one that decides something is faulty. */
export function requireSound(config: Config): void {
  for (const key of Object.getOwnPropertyNames(config)) Reflect.get(config, key);
}

const OPENSPEC_CONTEXT_BYTES = 51_200;

const checkedConfigs = new WeakMap<YamlFile, Map<string, Result<Config>>>();

/** Equal texts share one result, so treat it as read-only. */
export function parseConfig(text: string, file: string): Result<Config> {
  const parsed = parseYaml(text, file);
  if (!parsed.ok) return parsed;
  return entryOf(
    entryOf(checkedConfigs, parsed.value, () => new Map()),
    file,
    () => checkConfig(parsed.value, file),
  );
}

function checkConfig(yaml: YamlFile, file: string): Result<Config> {
  const notes: Diagnostic[] = [];
  const { lineOf } = yaml;
  const checked = checkEachKey(configShape, ownKeys(yaml, file, notes), { file, lineOf }, { onUse: true });
  if (!checked.ok) return checked;
  const misspelt = misspeltReports(yaml.data);
  if (misspelt !== undefined) {
    const place = { file, line: lineOf([misspelt]), fix: 'Ask the user to write "reports".' };
    const fault = error('reports-missing', `"${misspelt}" is no key, so no scenario would need a test.`, place);
    Object.defineProperty(checked.value, 'reports', { get: () => refuse(fault) });
  }
  const { context = '' } = checked.value;
  if (context.length * 3 > OPENSPEC_CONTEXT_BYTES && encode(context).length > OPENSPEC_CONTEXT_BYTES) {
    const message = `The context is over ${OPENSPEC_CONTEXT_BYTES} bytes. It is used whole here, but the OpenSpec CLI drops it.`;
    notes.push({
      ...error('limit-exceeded', message, { file, line: lineOf(['context']), fix: 'Shorten it.' }),
      severity: 'warning',
    });
  }
  return result(checked.value, [...checked.diagnostics, ...notes]);
}

/** A key that is nearly `reports`, and that names a check as that does. */
function misspeltReports(data: unknown): string | undefined {
  if (!isRecord(data) || 'reports' in data || !isRecord(data.checks)) return undefined;
  const { checks } = data;
  const namesCheck = (value: unknown): boolean => isRecord(value) && Object.keys(value).some((name) => name in checks);
  return Object.keys(data).find((key) => closest(key, ['reports']) && namesCheck(data[key]));
}

/** Leaves out other tools' keys, and keeps likely misspellings of ours. Prose is meant as typed, whatever YAML makes of it. */
function ownKeys({ data, lineOf, sourceOf }: YamlFile, file: string, notes: Diagnostic[]): unknown {
  if (!isRecord(data)) return data ?? {};
  const asText = (value: unknown, path: KeyPath): unknown => {
    if (value === null || value === undefined || typeof value === 'string') return value;
    const text = sourceOf(path) ?? JSON.stringify(value);
    const message = `YAML does not read "${pathText(path)}" as text. It is used as typed, but the OpenSpec CLI drops it.`;
    notes.push(warning('rule-as-text', message, { file, line: lineOf(path), fix: 'Put it in quotes.' }));
    return path.length > 1 ? text.replace(/\s+/g, ' ') : text;
  };
  const asList = (list: unknown, path: KeyPath): unknown[] =>
    (Array.isArray(list) ? list.map((entry, i) => asText(entry, [...path, i])) : [asText(list, path)]).filter(Boolean);
  const each = (section: unknown, change: (value: unknown, key: string) => unknown): unknown =>
    isRecord(section)
      ? Object.fromEntries(Object.entries(section).map(([key, value]) => [key, change(value, key)]))
      : section;
  const known = Object.keys(configShape.shape);
  return {
    ...Object.fromEntries(Object.entries(data).filter(([key]) => closest(key, known))),
    context: asText(data.context, ['context']),
    rules: each(data.rules, (list, id) => asList(list, ['rules', id])),
    operations: each(data.operations, (operation, name) =>
      each(operation, (list, key) => asList(list, ['operations', name, key])),
    ),
  };
}

const soundMetadata = new WeakMap<YamlFile, Result<Metadata>>();

export function parseMetadata(text: string, file: string): Result<Metadata> {
  const parsed = parseYaml(text, file);
  if (!parsed.ok) return parsed;
  const check = (): Result<Metadata> =>
    checkEachKey(metadataShape, parsed.value.data ?? {}, { file, lineOf: parsed.value.lineOf });
  // Most changes have the same few lines here. Only a clean result is shared, since diagnostics name the file.
  const shared = entryOf(soundMetadata, parsed.value, check);
  return shared.diagnostics.length === 0 ? shared : check();
}
