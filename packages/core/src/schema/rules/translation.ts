// Lays a schema's words in another language over its own.

import { isRecord } from '../../base/json.ts';
import type { Schema, SchemaDefinition } from './definition.ts';

/** A schema's words in another language. What it lacks stays as the schema has it. */
export interface Translation {
  /**
   * In the form of `schema.yaml`. Only its words count: the `description` of the schema and of each field, the
   * `description` and `instruction` of each artifact, phase and role, `apply.instruction`, each approval's `question`,
   * and the `instruction` and `template` of a field's `document`.
   */
  yaml?: string;
  templates?: Record<string, string>;
}

/** `zh-CN` is served by `zh`, where it has no entry of its own. */
export function forLanguage<T>(byTag: Record<string, T>, language: string): T | undefined {
  const entries = new Map(Object.entries(byTag).map(([tag, entry]) => [tag.toLowerCase(), entry]));
  const tag = language.toLowerCase();
  return entries.get(tag) ?? entries.get(tag.replace(/[-_].*/s, ''));
}

/** Where the words are. `*` stands for each entry of a list or a mapping. */
type Places = { [key: string]: Places | true };

const STEPS: Places = { '*': { description: true, instruction: true } };
/** No rule reads these, so a translation cannot alter what a schema allows. */
const WORDS: Places = {
  description: true,
  artifacts: STEPS,
  phases: STEPS,
  roles: STEPS,
  apply: { instruction: true },
  approvals: { '*': { question: true } },
  state: { fields: { '*': { description: true, document: { instruction: true, template: true } } } },
};

/** One schema of a chain of `extends`, as it is written and as it is translated. */
export interface Layer {
  own: SchemaDefinition;
  translated?: SchemaDefinition;
}

/**
 * `layers` has the child first. Only the schema that wrote a text can translate it, so a parent's translation never
 * replaces what a child says.
 */
export const translate = (schema: Schema, layers: readonly Layer[]): Schema =>
  layers.some(({ translated }) => translated) ? (overlay(schema, WORDS, layers) as Schema) : schema;

/** The same part of a layer's two sides. */
type Sides = { own: unknown; translated?: unknown };

const childOf = (part: unknown, key: string): unknown =>
  Array.isArray(part) ? part.find(({ id }) => id === key) : isRecord(part) ? part[key] : undefined;

function overlay(part: unknown, places: Places | true, layers: readonly Sides[]): unknown {
  if (places === true) return layers.find(({ own }) => own !== undefined)?.translated ?? part;
  const within = (key: string, child: unknown): unknown => {
    const place = places['*'] ?? places[key];
    if (!place) return child;
    const sides = layers.map(({ own, translated }) => ({
      own: childOf(own, key),
      translated: childOf(translated, key),
    }));
    return overlay(child, place, sides);
  };
  if (Array.isArray(part)) return part.map((entry) => within(entry.id, entry));
  return isRecord(part)
    ? Object.fromEntries(Object.entries(part).map(([key, child]) => [key, within(key, child)]))
    : part;
}
