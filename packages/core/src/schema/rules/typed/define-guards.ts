// The names and arguments of guards, as types that follow from the guards themselves.

import type * as z from 'zod/mini';
import type { At, DeepWritable, Items, KeysOf, Literal, NearTo, Spelt } from '../../../base/literal.ts';
import type { BUILT_IN_GUARDS } from '../../../guards.ts';
import type { Guard } from '../../../workflow/rules/guard.ts';
import type { SchemaIds, Seen } from '../ids.ts';

type Table = typeof BUILT_IN_GUARDS;

/** By name, what each built-in guard takes in `with`. */
export type BuiltInGuards = {
  [Name in keyof Table]: z.input<Table[Name]['args']>;
};

type KnownName<Ids extends SchemaIds> = Spelt<keyof BuiltInGuards | Seen<Ids['guards']>>;

/** A short name of your own, such as `files`, is too easily one letter away from a built-in one. */
type Long<Name> = Name extends `${infer _1}${infer _2}${infer _3}${infer _4}${infer _5}${infer _6}${infer _7}${string}`
  ? Name
  : never;

/** Any name may be a guard of the host's, so only one that looks like a slip is refused. */
export type GuardName<Given, Ids extends SchemaIds> =
  Given extends KnownName<Ids>
    ? KnownName<Ids>
    : KnownName<Ids> | ([NearTo<Long<Given>, keyof BuiltInGuards>] extends [never] ? Given : never);

/** What `with` may hold for a guard. A guard that is not built in takes what it is given. */
export type GuardArguments<Name, Ids extends SchemaIds, Given> = [Name] extends [never]
  ? Given
  : Name extends Exclude<keyof BuiltInGuards, Seen<Ids['guards']>>
    ? BuiltInGuards[Name]
    : Given;

type CallsIn<Use> = string extends Use
  ? never
  : Use extends string
    ? { use: Use; with: Record<never, never> }
    :
        | { use: At<Use, 'use'>; with: 'with' extends keyof Use ? DeepWritable<At<Use, 'with'>> : Record<never, never> }
        | CallsIn<Items<At<Use, 'all' | 'any' | 'not'>>>;

type UsesIn<Definition> = Items<
  | At<Items<At<Definition, 'events' | 'archive'>>, 'guards'>
  | At<Items<At<Definition, 'detect'> | At<Items<At<Definition, 'phases'>>, 'advice'>>, 'passing' | 'failing'>
  | At<At<Definition, 'guards'>, string>
>;

/** By name, the `with` of each guard that a definition uses and that someone must supply. */
export type OwnGuards<Definition, Ids extends SchemaIds> = Spelt<{
  [Call in CallsIn<UsesIn<Definition>> as Exclude<Literal<At<Call, 'use'>>, KnownName<Ids>>]: At<Call, 'with'>;
}>;

type Wanted<Plugin> = At<Items<At<Plugin, 'schemas'>>, '~guards'>;

/** A plugin that has guards must have each that its schemas use, and each must take the arguments that they give. */
export type SuppliedGuards<Plugin> = {
  guards?: { [Name in KeysOf<Wanted<Plugin>>]: Guard<At<Wanted<Plugin>, Name>> };
};
