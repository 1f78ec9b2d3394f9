// Types a schema that is written in TypeScript.

import { isRecord } from '../../../base/json.ts';
import type { At, DeepReadonly, IfLiteral } from '../../../base/literal.ts';
import type { SchemaDefinition } from '../definition.ts';
import type { DefinitionIds, ParentIds, SchemaIds } from '../ids.ts';
import type { OwnGuards } from './define-guards.ts';
import type { Keys, References } from './define-references.ts';

/** A definition with the ids of its artifacts, phases and events. */
export type DefinedSchema<A extends string, P extends string, E extends string> = SchemaDefinition & {
  artifacts?: { id: A }[];
  phases?: { id: P }[];
  events?: { id: E }[];
};

/** What `defineSchema` gives. The keys that start with `~` exist only as types. */
export type TypedDefinition<Ids extends SchemaIds, Guards = unknown> = DefinedSchema<
  Ids['artifacts'],
  Ids['phases'],
  Ids['events']
> & { name: Ids['name']; readonly '~ids'?: Ids; readonly '~guards'?: Guards };

type Plain = DeepReadonly<SchemaDefinition>;

/** The shape of schema.yaml with other types for some keys, which keep their hover text. */
type Retyped<New> = { [Key in keyof Plain]: Key extends keyof New ? New[Key] : Plain[Key] };

type Parent<Named> = (keyof Named & string) | (string & {}) | { readonly name: string };

type Omittable<Ids, Kind extends string = 'artifacts' | 'phases' | 'events' | 'roles'> = Kind extends unknown
  ? `${Kind}.${IfLiteral<At<Ids, Kind>, At<Ids, Kind> & string, string>}`
  : never;

type IdsOf<Given, Named> = DefinitionIds<Given, ParentIds<Given, Named>>;

type Shape<Given, Named> = Retyped<{
  extends: Parent<Named>;
  omit: readonly IfLiteral<At<Given, 'omit'>, Omittable<ParentIds<Given, Named>>, string>[];
}>;

/**
 * The type of `defineSchema`, where `Named` has the ids of the schemas that `extends` can name. The parameter's first
 * branch is never taken. It lets the compiler infer `Given`, and report mistakes against the second.
 */
export type DefineSchema<Named> = <const Given extends Retyped<{ extends: Parent<Named> }>>(
  definition: [Given] extends [never] ? Given : Keys<Given, Shape<Given, Named>, References, IdsOf<Given, Named>>,
) => TypedDefinition<IdsOf<Given, Named>, OwnGuards<Given, IdsOf<Given, Named>>>;

/** Gives the definition back, with the name of its parent where `extends` holds the parent itself. */
export const defineSchema = ((definition: { extends?: unknown }): unknown =>
  isRecord(definition?.extends)
    ? { ...definition, extends: definition.extends.name ?? definition.extends }
    : definition) as DefineSchema<object>;
