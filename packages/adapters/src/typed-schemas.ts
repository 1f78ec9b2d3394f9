// Joins core's types for a schema's ids to the ids of the built-in schemas.

import { defineSchema as define, type Plugin } from '@specrail/core';
import type { DefineSchema, IdKind, IdsIn, Seen } from '@specrail/core/internal';
import type { BuiltInIds } from '@specrail/schemas';

/**
 * What a project can be typed by: a built-in schema's name, the type of a defined schema or of a plugin, or a union of
 * these. `{ name: 'ours' }` stands for a schema on disk, whose ids can be any strings.
 */
export type AnySchema = keyof BuiltInIds | { readonly name: string } | Plugin;

/** The ids of one kind in a schema, inherited ones included, as in `IdOf<typeof schema, 'events'>`. */
export type IdOf<S, Kind extends IdKind> = Seen<IdsIn<S, BuiltInIds>[Kind]>;

/**
 * A schema in TypeScript, with the keys of `schema.yaml`. A misspelt key, id, built-in guard or guard argument fails to
 * compile. `extends` takes a name, or another result of `defineSchema`.
 */
export const defineSchema = define as DefineSchema<BuiltInIds>;
