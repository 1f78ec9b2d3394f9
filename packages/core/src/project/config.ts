import * as z from 'zod/mini';
import { error as baseError } from '../base/codes.ts';
import { entryOf } from '../base/memo.ts';
import { type Diagnostic, type Result, result } from '../base/result.ts';
import { checkShape, isRecord } from '../base/shape.ts';
import { encode } from '../base/text.ts';
import { type KeyPath, parseYaml, type YamlFile } from '../base/yaml.ts';
import { qaShape } from '../qa/settings.ts';
import { warning } from './codes.ts';

const maybe = z.optional;
const guidance = maybe(z.object({ guidance: maybe(z.array(z.string())) }));
const command = z.string().check(z.regex(/\S/, 'a command'));

export const configShape = z.object({
  schema: maybe(z.string().check(z.minLength(1))),
  context: maybe(z.string()),
  rules: maybe(z.record(z.string(), z.array(z.string()))),
  operations: maybe(z.object({ apply: guidance, archive: guidance })),
  checks: maybe(z.union([z.literal('none'), z.array(command), z.record(z.string(), command)])),
  checkTimeoutMs: maybe(z.int().check(z.gte(1))),
  write: maybe(z.object({ allow: maybe(z.array(z.string())) })),
  qa: maybe(qaShape),
  store: maybe(z.string()),
  references: maybe(z.unknown()),
  githubCopilot: maybe(z.unknown()),
});

/** The content of `config.yaml`. */
export type Config = z.infer<typeof configShape>;

export const metadataShape = z.looseObject({
  schema: maybe(z.string().check(z.minLength(1))),
  created: maybe(z.string().check(z.regex(/^\d{4}-\d\d-\d\d$/, 'a date as YYYY-MM-DD'))),
  goal: maybe(z.string()),
  affected_areas: maybe(z.array(z.string())),
  initiative: maybe(z.object({ store: z.string(), id: z.string() })),
  skip_specs: maybe(z.boolean()),
  retire_capabilities: maybe(z.boolean()),
});

/** The content of a change's `.openspec.yaml`. */
export type Metadata = z.infer<typeof metadataShape>;

const OPENSPEC_CONTEXT_BYTES = 51_200;

export function parseConfig(text: string, file: string): Result<Config> {
  const parsed = parseYaml(text, file);
  if (!parsed.ok) return parsed;
  const notes: Diagnostic[] = [];
  const { lineOf } = parsed.value;
  const checked = checkShape(configShape, withAdviceAsText(parsed.value, file, notes), { file, lineOf });
  if (!checked.ok) return checked;
  const { context = '' } = checked.value;
  if (context.length * 3 > OPENSPEC_CONTEXT_BYTES && encode(context).length > OPENSPEC_CONTEXT_BYTES) {
    const message = `The context is over ${OPENSPEC_CONTEXT_BYTES} bytes. It is used whole here, but the OpenSpec CLI drops it.`;
    notes.push({
      ...baseError('limit-exceeded', message, { file, line: lineOf(['context']), fix: 'Shorten it.' }),
      severity: 'warning',
    });
  }
  return result(checked.value, [...checked.diagnostics, ...notes]);
}

/** Rules and guidance are prose, so an entry that YAML took for a mapping or a number is meant as it was typed. */
function withAdviceAsText({ data, lineOf, sourceOf }: YamlFile, file: string, notes: Diagnostic[]): unknown {
  if (!isRecord(data)) return data ?? {};
  const asText = (list: unknown, path: KeyPath): unknown => {
    if (!Array.isArray(list)) return list === null ? [] : typeof list === 'string' ? [list] : list;
    return list.flatMap((entry, i) => {
      if (entry === null || typeof entry === 'string') return entry || [];
      const text = sourceOf([...path, i])?.replace(/\s+/g, ' ') ?? String(entry);
      const place = { file, line: lineOf([...path, i]), fix: 'Put the entry in quotes.' };
      notes.push(
        warning(
          'rule-as-text',
          `YAML does not read "${text}" as text. It is used as typed, but the OpenSpec CLI drops the whole list.`,
          place,
        ),
      );
      return text;
    });
  };
  const each = (section: unknown, change: (value: unknown, key: string) => unknown): unknown =>
    isRecord(section)
      ? Object.fromEntries(Object.entries(section).map(([key, value]) => [key, change(value, key)]))
      : section;
  return {
    ...data,
    rules: each(data.rules ?? null, (list, id) => asText(list, ['rules', id])),
    operations: each(data.operations ?? null, (operation, name) =>
      each(operation, (list, key) => asText(list, ['operations', name, key])),
    ),
  };
}

const soundMetadata = new WeakMap<YamlFile, Result<Metadata>>();

export function parseMetadata(text: string, file: string): Result<Metadata> {
  const parsed = parseYaml(text, file);
  if (!parsed.ok) return parsed;
  const check = (): Result<Metadata> =>
    checkShape(metadataShape, parsed.value.data ?? {}, { file, lineOf: parsed.value.lineOf });
  // Most changes have the same few lines here. Only a clean result is shared, since diagnostics name the file.
  const shared = entryOf(soundMetadata, parsed.value, check);
  return shared.diagnostics.length === 0 ? shared : check();
}
