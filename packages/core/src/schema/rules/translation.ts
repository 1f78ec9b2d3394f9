// Lays a schema's words in another language over its own.

import { defined } from '../../base/result.ts';
import type { Artifact, Schema, SchemaDefinition } from './definition.ts';

/** A schema's words in another language. What it lacks stays as the schema has it. */
export interface Translation {
  /** In the form of `schema.yaml`. Only each artifact's `description` and `instruction`, and `apply.instruction`, count. */
  yaml?: string;
  templates?: Record<string, string>;
}

/** `zh-CN` is served by `zh`, where it has no entry of its own. */
export function forLanguage<T>(byTag: Record<string, T>, language: string): T | undefined {
  const entries = new Map(Object.entries(byTag).map(([tag, entry]) => [tag.toLowerCase(), entry]));
  const tag = language.toLowerCase();
  return entries.get(tag) ?? entries.get(tag.replace(/[-_].*/s, ''));
}

type Words = Partial<Pick<Artifact, 'description' | 'instruction'>>;

/** One schema of a chain of `extends`, as it is written and as it is translated. */
export interface Layer {
  own: SchemaDefinition;
  translated?: SchemaDefinition;
}

/**
 * `layers` has the child first. Only the schema that wrote a text can translate it, so a parent's translation never
 * replaces what a child says.
 */
export function translate(schema: Schema, layers: readonly Layer[]): Schema {
  const wordsOf = (partOf: (definition: SchemaDefinition) => Words | undefined, key: keyof Words): Words => {
    const { translated } = layers.find(({ own }) => partOf(own)?.[key] !== undefined) ?? {};
    return defined({ [key]: translated && partOf(translated)?.[key] });
  };
  const artifacts = schema.artifacts.map((artifact) => {
    const partOf = ({ artifacts }: SchemaDefinition) => artifacts?.find(({ id }) => id === artifact.id);
    return { ...artifact, ...wordsOf(partOf, 'description'), ...wordsOf(partOf, 'instruction') };
  });
  const apply = schema.apply && { ...schema.apply, ...wordsOf((definition) => definition.apply, 'instruction') };
  return { ...schema, artifacts, ...(apply && { apply }) };
}
