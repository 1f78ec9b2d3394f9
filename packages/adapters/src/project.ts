// The project of core's features and those that live here.

import type { Project as CoreProject, SchemaIds } from '@specrail/core';
import {
  type AsIds,
  type At,
  type FEATURES,
  type Feature,
  type IdsIn,
  type Items,
  type NonLiteral,
  projectMaker,
} from '@specrail/core/internal';
import type { BuiltInIds } from '@specrail/schemas';
import { superharnessFeature, superpowersFeature } from './peers/features.ts';
import type { SuperharnessMethods } from './peers/superharness.ts';
import type { AnySchema } from './typed-schemas.ts';

/** The subagents that `install` writes whatever the schemas are. */
const subagents = {
  roles: ['implement', 'check', 'debug', 'research', 'spec-reviewer', 'quality-reviewer'],
} as const satisfies Feature;

export const MORE_FEATURES: readonly Feature[] = [superharnessFeature, superpowersFeature, subagents];

export const makeProject = projectMaker(MORE_FEATURES);

type StandingRole = Items<At<(typeof FEATURES)[number] | typeof subagents, 'roles'>>;

type WithStandingRoles<Ids> = { [Kind in keyof Ids]: Kind extends 'roles' ? Ids[Kind] | StandingRole : Ids[Kind] };

type ProjectIds<S> = [NonLiteral<At<S, 'name'>>] extends [never]
  ? AsIds<WithStandingRoles<IdsIn<S, BuiltInIds>>>
  : SchemaIds;

/** All the ids that a `Project<S>` takes and gives, for types such as `NextStep<IdsOf<'comet-full'>>`. */
// Without the `infer`, the compiler takes `S` for invariant, and a typed project is no `Project`.
export type IdsOf<S> = [S] extends [infer Same] ? ProjectIds<Same> : never;

/**
 * One repository's specs and changes. Every method reads the files afresh. Given its schemas, as in
 * `Project<'comet-full' | typeof schema>`, it takes and gives only their ids.
 */
export interface Project<S extends AnySchema = AnySchema> extends CoreProject<IdsOf<S>>, SuperharnessMethods {}
