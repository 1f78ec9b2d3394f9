// Lays a schema over the one that it extends.

import { isRecord } from '../../base/json.ts';
import { defined } from '../../base/result.ts';
import type { Schema, SchemaDefinition } from './definition.ts';

/** Lists whose entries are matched by `id`. Any other list in a child replaces the parent's. */
const KEYED = ['artifacts', 'phases', 'events', 'roles'] as const;
/** Mappings that mean one thing as a whole, so that mixing two would give neither. */
const WHOLE = new Set(['when', 'unless', 'frontMatter', 'data', 'schema', 'verdict']);

type Entry = { id: string; requires?: string[] };

function overlay(parent: unknown, child: unknown): unknown {
  if (!isRecord(parent) || !isRecord(child)) return child;
  const own = Object.entries(child).filter(([, value]) => value !== undefined);
  return {
    ...parent,
    ...Object.fromEntries(own.map(([key, value]) => [key, WHOLE.has(key) ? value : overlay(parent[key], value)])),
  };
}

/** Lays a child over its parent. Entries with a new id follow the parent's, and `omit` takes inherited ones out. */
export function extend(parent: Schema, { extends: _, omit = [], ...child }: SchemaDefinition): SchemaDefinition {
  const merged = overlay(parent, child) as Record<string, unknown> & SchemaDefinition;
  const isKept = (id: string, kind: string): boolean => !omit.includes(`${kind}.${id}`);
  const lists = KEYED.map((kind) => {
    const inherited: Entry[] = parent[kind].filter(({ id }) => isKept(id, kind));
    const own: Entry[] = child[kind] ?? [];
    const changes = new Map(own.map((entry) => [entry.id, entry]));
    const known = new Set(inherited.map(({ id }) => id));
    const kept = inherited.map((entry) => {
      const requires = entry.requires?.filter((id) => isKept(id, kind));
      return overlay({ ...entry, ...(requires && { requires }) }, changes.get(entry.id) ?? {});
    });
    return [kind, [...kept, ...own.filter(({ id }) => !known.has(id))]];
  });
  if (parent.apply) {
    // What the parent's `apply` says of an omitted artifact goes with it.
    const { requires, tracks } = parent.apply;
    const kept = requires?.filter((id) => isKept(id, 'artifacts'));
    const isOrphan = parent.artifacts.some(({ id, generates }) => generates === tracks && !isKept(id, 'artifacts'));
    const apply = { ...parent.apply, requires: kept?.length ? kept : undefined, tracks: isOrphan ? undefined : tracks };
    merged.apply = overlay(defined(apply), child.apply ?? {}) as Schema['apply'];
  }
  return { ...merged, ...Object.fromEntries(lists) };
}

export const omittable = (parent: Schema): string[] =>
  KEYED.flatMap((kind) => parent[kind].map(({ id }) => `${kind}.${id}`));
