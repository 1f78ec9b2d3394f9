// Types a schema that is written in TypeScript.

import type { SchemaDefinition } from './definition.ts';

type DeepReadonly<T> = T extends object ? { readonly [K in keyof T]: DeepReadonly<T[K]> } : T;
type Section<K extends keyof SchemaDefinition> = DeepReadonly<NonNullable<SchemaDefinition[K]>>;
type Entry<K extends 'artifacts' | 'phases' | 'events' | 'detect'> = Section<K>[number];

/** With `extends`, ids can come from the parent, which the compiler cannot see. */
type Known<Id, Parent> = [Parent] extends [never] ? NoInfer<Id> : string;

/** `T` with new types for some keys. The last part constrains nothing, and keeps those keys' hover text. */
type Retyped<T, New> = Omit<T, keyof New> & New & { [K in keyof T]?: unknown };

type Typed<A extends string, P extends string, E extends string, Parent> = Retyped<
  DeepReadonly<SchemaDefinition>,
  {
    extends?: Parent;
    apply?: Retyped<Section<'apply'>, { requires?: readonly Known<A, Parent>[] }>;
    archive?: Retyped<Section<'archive'>, { from?: Known<P, Parent>; event?: Known<E, Parent> }>;
    detect?: readonly Retyped<Entry<'detect'>, { phase: Known<P, Parent> }>[];
    artifacts?: readonly Retyped<Entry<'artifacts'>, { id: A; requires?: readonly Known<A, Parent>[] }>[];
    phases?: readonly Retyped<Entry<'phases'>, { id: P }>[];
    events?: readonly Retyped<
      Entry<'events'>,
      { id: E; from?: Known<P, Parent> | readonly Known<P, Parent>[]; to?: Known<P, Parent> }
    >[];
  }
>;

/** What `defineSchema` gives: a definition that remembers its ids as types. */
export type DefinedSchema<A extends string, P extends string, E extends string> = SchemaDefinition & {
  artifacts?: { id: A }[];
  phases?: { id: P }[];
  events?: { id: E }[];
};

/** The ids in one list of a defined schema, as in `IdOf<typeof schema, 'events'>`. */
export type IdOf<S, K extends 'artifacts' | 'phases' | 'events'> =
  S extends DefinedSchema<infer A, infer P, infer E> ? { artifacts: A; phases: P; events: E }[K] : never;

/** A schema in TypeScript, with the keys of `schema.yaml`. Without `extends`, a misspelt artifact or phase id fails to compile. */
export function defineSchema<
  A extends string = never,
  P extends string = never,
  E extends string = never,
  Parent extends string = never,
>(definition: Typed<A, P, E, Parent>): DefinedSchema<A, P, E> {
  return definition as DefinedSchema<A, P, E>;
}
