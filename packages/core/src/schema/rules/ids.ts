// A schema's ids as types, and the state that follows from them.

import type { At, Items, KeysOf, Spelt } from '../../base/literal.ts';
import type { FieldValue, Schema } from './definition.ts';

/** The names in a schema, each kind as a union. As it stands it takes any string, which is what untyped code gets. */
export type SchemaIds = {
  name: string;
  artifacts: string;
  phases: string;
  events: string;
  approvals: string;
  roles: string;
  fields: string;
  /** By field, what it holds when it is set. */
  values: Record<string, FieldValue>;
  /** The lists under the schema's `guards`. */
  guards: string;
  /** The fields that pick the change's schema. */
  selectors: string;
};

/** The kinds of id that `IdOf` gives. */
export type IdKind = 'artifacts' | 'phases' | 'events' | 'approvals' | 'roles' | 'fields';

/** Any id of a schema that the compiler cannot see. Unlike `string`, it does not swallow the ids beside it. */
type Unseen = string & { unseen?: never };

/** The ids that the compiler can see. */
export type Seen<Id> = Id extends unknown ? ('unseen' extends keyof Id ? never : Id) : never;

type UnseenIds = { [Kind in keyof SchemaIds]: Kind extends 'values' ? SchemaIds[Kind] : Unseen };
type NoIds = { [Kind in keyof SchemaIds]: Kind extends 'values' ? object : never };

/** The ids of what a definition extends. `Named` has those of the schemas that are known by name. */
export type ParentIds<Definition, Named> = [At<Definition, 'extends'>] extends [never]
  ? NoIds
  : IdsIn<At<Definition, 'extends'>, Named>;

type Omitted<Entry, Kind extends string> = Entry extends `${Kind}.${infer Id}` ? Id : never;
type Listed<Definition, Parent, Kind extends string> = Spelt<
  At<Items<At<Definition, Kind>>, 'id'> | Exclude<At<Parent, Kind>, Omitted<Items<At<Definition, 'omit'>>, Kind>>
>;

type Held = { string: string; path: string; boolean: boolean; integer: number };
type Or<First, Second> = [First] extends [never] ? Second : First;
type Holds<Field, Inherited> = Or<Items<At<Field, 'values'>> | At<Held, At<Field, 'type'>>, Or<Inherited, string>>;

type ValuesIn<Fields, Parent, Names> = Spelt<{
  [Name in Names & string]: Holds<At<Fields, Name>, At<At<Parent, 'values'>, Name>>;
}>;
type FieldsIn<Definition, Parent> = Spelt<KeysOf<At<At<Definition, 'state'>, 'fields'>> | At<Parent, 'fields'>>;

/** A definition's ids, laid over its parent's as `extend` does. */
export type DefinitionIds<Definition, Parent> = AsIds<{
  name: At<Definition, 'name'>;
  artifacts: Listed<Definition, Parent, 'artifacts'>;
  phases: Listed<Definition, Parent, 'phases'>;
  events: Listed<Definition, Parent, 'events'>;
  approvals: KeysOf<At<Definition, 'approvals'>> | At<Parent, 'approvals'>;
  roles: Listed<Definition, Parent, 'roles'>;
  fields: FieldsIn<Definition, Parent>;
  values: ValuesIn<At<At<Definition, 'state'>, 'fields'>, Parent, FieldsIn<Definition, Parent>>;
  guards: KeysOf<At<Definition, 'guards'>> | At<Parent, 'guards'>;
  selectors: Items<At<At<At<Definition, 'state'>, 'workflows'>, 'field'>> | At<Parent, 'selectors'>;
}>;

/** Shows the compiler that computed ids are ids. */
export type AsIds<Found> = Found extends infer Ids extends SchemaIds ? Ids : SchemaIds;

type OfSchema<Source> = Source extends unknown ? Or<At<Source, '~ids'>, DefinitionIds<Source, UnseenIds>> : never;

/** The ids of a schema, of a schema's name, or of the schemas in a plugin. A union gives a union. */
export type IdsIn<Source, Named = object> = AsIds<
  Source extends string
    ? Source extends keyof Named
      ? Named[Source]
      : DefinitionIds<{ name: Source }, UnseenIds>
    : Source extends { name: string }
      ? OfSchema<Source>
      : OfSchema<Items<At<Source, 'schemas'>>>
>;

/** A parsed schema that remembers its ids. They are in no property, so any schema can be assigned to any other. */
export interface TypedSchema<_Ids extends SchemaIds = SchemaIds> extends Schema {}

/** What a field holds, in any of the schemas that have it. */
type ValueOf<Ids extends SchemaIds, Field> = string extends Ids['fields']
  ? FieldValue
  : At<Ids['values'], Field> | null;

/** Values for some of a schema's fields. Where the fields are not known, it is `Otherwise`. */
export type FieldValues<Ids extends SchemaIds, Otherwise> = string extends Ids['fields']
  ? Otherwise
  : [Ids['fields']] extends [never]
    ? Record<string, never>
    : { [Field in Ids['fields']]?: ValueOf<Ids, Field> };

/** What a state holds under a name: the phase, or a field's value. */
export type StateValue<Ids extends SchemaIds, Name> = Name extends 'phase' ? Ids['phases'] : ValueOf<Ids, Name>;
