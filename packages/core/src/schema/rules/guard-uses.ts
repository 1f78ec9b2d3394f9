// Walks the guards that a schema writes.

import { entryOf } from '../../base/memo.ts';
import type { KeyPath } from '../../base/yaml/parse.ts';
import type { GuardUse, Schema } from './definition.ts';

export type GuardCall = Exclude<GuardUse, string>;

export const asCall = (use: GuardUse): GuardCall => (typeof use === 'string' ? { use } : use);

/** The guards that a call stands for, where it uses a name that the schema defines. */
export const namedGuards = ({ guards = {} }: Schema, { use = '' }: GuardCall): GuardUse[] | undefined =>
  Object.hasOwn(guards, use) ? guards[use] : undefined;

/** A guard and all those written inside it, each with its place in the file. */
function* callsIn(use: GuardUse | undefined, path: KeyPath): Generator<[GuardCall, KeyPath]> {
  if (use === undefined) return;
  const call = asCall(use);
  yield [call, path];
  for (const key of ['all', 'any'] as const) yield* callsInList(call[key], [...path, key]);
  yield* callsIn(call.not, [...path, 'not']);
}

export function* callsInList(uses: readonly GuardUse[] | undefined, path: KeyPath): Generator<[GuardCall, KeyPath]> {
  for (const [i, use] of (uses ?? []).entries()) yield* callsIn(use, [...path, i]);
}

const known = new WeakMap<Schema, [GuardCall, KeyPath][]>();

/** Every guard that a schema writes. Lists with ids are addressed by id. */
export const guardCalls = (schema: Schema): [GuardCall, KeyPath][] =>
  entryOf(known, schema, () => [...callsOf(schema)]);

function* callsOf(schema: Schema): Generator<[GuardCall, KeyPath]> {
  for (const { id, guards } of schema.events) yield* callsInList(guards, ['events', id, 'guards']);
  for (const [name, uses] of Object.entries(schema.guards ?? {})) yield* callsInList(uses, ['guards', name]);
  yield* callsInList(schema.archive?.guards, ['archive', 'guards']);
  for (const { id, passing } of schema.detect ?? []) yield* callsIn(passing, ['detect', id, 'passing']);
  for (const { id, advice = [] } of schema.phases) {
    for (const [i, entry] of advice.entries()) {
      for (const key of ['failing', 'passing'] as const) yield* callsIn(entry[key], ['phases', id, 'advice', i, key]);
    }
  }
}
