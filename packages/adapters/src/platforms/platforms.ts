// Lists the built-in platforms, and resolves a user's choice of them.

import {
  type At,
  byCodeUnit,
  checkShape,
  type Diagnostic,
  fail,
  fold,
  type Items,
  type NonLiteral,
  type Result,
  result,
  suggest,
} from '@specrail/core/internal';
import { error } from './codes.ts';
import { type Platform, platformShape } from './platform.ts';
import { withHooks } from './with-hooks.ts';
import { withoutHooks } from './without-hooks.ts';

/** Every built-in platform. */
export const platforms: readonly Platform[] = [...withHooks, ...withoutHooks];

/** The id or an alias of a built-in platform. */
export type PlatformId = Items<At<Items<typeof withHooks | typeof withoutHooks>, 'id' | 'aliases'>>;

type Accepted<Name> = Name extends string ? (Lowercase<Name> extends PlatformId ? Name : NonLiteral<Name>) : never;

/** A built-in platform by its id or an alias, or a record of your own. Where `Name` is a literal, it must be a real one. */
export type PlatformChoice<Name extends string = string> = Platform | PlatformId | Accepted<Name>;

/** The checked records, in the order of their ids. Of two with one id, the later stays. */
export function resolvePlatforms(choices: readonly PlatformChoice[]): Result<Platform[]> {
  const chosen = new Map<string, Platform>();
  const diagnostics: Diagnostic[] = [];
  for (const choice of choices) {
    const found = typeof choice === 'string' ? byName(choice) : checkShape(platformShape, choice);
    diagnostics.push(...found.diagnostics);
    if (found.ok)
      chosen.set(found.value.id, platforms.includes(choice as Platform) ? (choice as Platform) : found.value);
  }
  return result(
    [...chosen.values()].sort((a, b) => byCodeUnit(a.id, b.id)),
    diagnostics,
  );
}

function byName(name: string): Result<Platform> {
  const found = platforms.find(({ id, aliases = [] }) => [id, ...aliases].includes(fold(name)));
  if (found) return result(found);
  const fix = suggest(
    name,
    platforms.map(({ id }) => id),
  );
  return fail([error('platform-unknown', `There is no platform "${name}".`, { fix })]);
}
