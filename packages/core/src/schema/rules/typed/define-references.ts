// The type that a definition must fit: the shape of schema.yaml, with its own ids wherever it refers to one.

import type { At, DeepReadonly, IfLiteral, Items, KeysOf, NonLiteral, Spelt } from '../../../base/literal.ts';
import type { IdKind, SchemaIds, StateValue } from '../ids.ts';
import type { BuiltInGuards, GuardArguments, GuardName } from './define-guards.ts';

type Conditions = { when: 'condition'; unless: 'condition' };

/** What each key refers to. `checkReferences` does the same for a schema that is loaded. */
export type References = {
  artifacts: Conditions & { requires: 'artifacts'; role: 'roles' };
  apply: { requires: 'artifacts'; role: 'roles' };
  archive: { from: 'phases'; event: 'events'; guards: 'guard' };
  state: {
    workflows: { field: 'fields' };
    branch: { field: 'fields'; rebindOn: 'fields' };
    autoField: 'fields';
    languageField: 'fields';
  };
  phases: { write: { requires: 'fields' }; advice: Conditions & { failing: 'guard'; passing: 'guard' } };
  events: { from: 'phases'; to: 'target'; guards: 'guard'; set: 'assignments'; approves: 'approvals' };
  detect: Conditions & { passing: 'guard'; phase: 'phases' };
  guards: Record<string, 'guard'>;
  handoff: { modeField: 'fields'; pathField: 'fields'; hashField: 'fields' };
};

type GuardReferences = Conditions & { use: 'guard'; with: 'arguments'; all: 'guard'; any: 'guard'; not: 'guard' };

/** These argument names mean the same for every guard. */
type ArgumentReferences = { field: 'fields'; artifacts: 'artifacts'; approval: 'approvals' };

type Names<Ids extends SchemaIds, Kind extends IdKind> = Spelt<Ids[Kind] | (Kind extends 'fields' ? 'phase' : never)>;

/** `Shape` with its strings, alone or in a list, narrowed to `Id`. */
type Narrowed<Shape, Id> = Shape extends string ? Id : Shape extends readonly unknown[] ? readonly Id[] : Shape;

/** `Shape` as `Given` must fit it. `Rule` is the part of `References` for this place, and `Owner` holds `Given`. */
type Checked<Given, Shape, Rule, Ids extends SchemaIds, Owner = never> = Rule extends 'condition' | 'assignments'
  ? StateValues<Given, Shape, Rule, Ids>
  : Rule extends 'arguments'
    ? IfLiteral<keyof Given, Arguments<Given, GuardArguments<At<Owner, 'use'>, Ids, Given>, Ids>, Shape>
    : [Shape] extends [Given]
      ? Shape
      : Rule extends IdKind
        ? IfLiteral<Given, Narrowed<Shape, Names<Ids, Rule>>, Shape>
        : Rule extends 'target'
          ? Target<Given, Ids, Owner>
          : Nested<Given, Shape, Rule, Ids>;

type Nested<Given, Shape, Rule, Ids extends SchemaIds> = Given extends readonly unknown[]
  ? { readonly [Index in keyof Given]: Checked<Given[Index], Items<Shape>, Rule, Ids> }
  : Rule extends 'guard'
    ? Given extends string
      ? GuardName<Given, Ids>
      : Keys<Given, Exclude<Shape, string>, GuardReferences, Ids>
    : string extends keyof Rule
      ? { readonly [Key in keyof Given]: Checked<Given[Key], At<Shape, string>, At<Rule, string>, Ids> }
      : Keys<Given, Shape, Rule, Ids>;

/** It maps over `Shape`, which keeps each key's hover text and makes a misspelt key an error. */
export type Keys<Given, Shape, Rule, Ids extends SchemaIds> = {
  [Key in keyof Shape]: Key extends keyof Rule
    ? [At<Given, Key>] extends [never]
      ? Shape[Key]
      : Checked<At<Given, Key>, NonNullable<Shape[Key]>, Rule[Key], Ids, Given>
    : Shape[Key];
};

/** An event that sets a field that picks the schema may enter a phase of that other schema. */
type Target<Given, Ids extends SchemaIds, Event> = [KeysOf<At<Event, 'set'>> & Ids['selectors']] extends [never]
  ? IfLiteral<Given, Ids['phases'], string>
  : string;

type StateValues<Given, Shape, Rule, Ids extends SchemaIds> = [NonLiteral<keyof Given | Ids['fields']>] extends [never]
  ? {
      readonly [Name in Ids['fields'] | 'phase']?: IfLiteral<
        At<Given, Name>,
        Rule extends 'condition' ? OneOrMore<StateValue<Ids, Name> | ''> : StateValue<Ids, Name> | '' | `$${string}`,
        At<Shape, string>
      >;
    }
  : Shape;

type OneOrMore<Value> = Value | readonly Value[];

type Arguments<Given, Shape, Ids extends SchemaIds> = {
  readonly [Key in keyof Shape]: IfLiteral<At<Given, Key>, Argument<Given, Shape, Key, Ids>, unknown>;
};

type Argument<Given, Shape, Key extends keyof Shape, Ids extends SchemaIds> = Key extends keyof ArgumentReferences
  ? Narrowed<Shape[Key], Names<Ids, ArgumentReferences[Key]>>
  : [Key, Shape] extends ['is', BuiltInGuards['field']]
    ? IfLiteral<At<Given, 'field'> | Ids['fields'], OneOrMore<StateValue<Ids, At<Given, 'field'>> | ''>, unknown>
    : DeepReadonly<Shape[Key]>;
