// The order of a schema's artifacts, and other questions about a schema.

import { asList } from '../../base/result.ts';
import type { Artifact, Schema, WorkflowEvent } from './definition.ts';

/** How a schema's artifacts depend on each other. */
export interface ArtifactGraph {
  /** Dependencies first, and otherwise as declared. */
  order: Artifact[];
  /** Each artifact's direct dependants. */
  unlocks: Map<string, string[]>;
}

export function graphOf({ artifacts }: Schema): ArtifactGraph {
  const position = new Map(artifacts.map(({ id }, i) => [id, i]));
  const unlocks = new Map<string, string[]>(artifacts.map(({ id }) => [id, []]));
  const waiting = artifacts.map(({ requires }) => requires.length);
  for (const { id, requires } of artifacts) for (const needed of requires) unlocks.get(needed)?.push(id);
  // Kept in falling order, so that the earliest declared is popped first.
  const available = waiting.flatMap((count, i) => (count === 0 ? [i] : [])).reverse();
  const order: Artifact[] = [];
  for (let next = available.pop(); next !== undefined; next = available.pop()) {
    const artifact = artifacts[next] as Artifact;
    order.push(artifact);
    for (const id of unlocks.get(artifact.id) ?? []) {
      const i = position.get(id) as number;
      if (--(waiting[i] as number) === 0) available.splice(available.findLastIndex((other) => other > i) + 1, 0, i);
    }
  }
  return { order, unlocks };
}

/** The first circle among the nodes, as a path that ends where it starts. */
export function findCycle(edges: ReadonlyMap<string, readonly string[]>): string[] | undefined {
  const cleared = new Set<string>();
  const path = new Set<string>();
  const visit = (node: string): string[] | undefined => {
    if (path.has(node)) return [...[...path].slice([...path].indexOf(node)), node];
    if (cleared.has(node)) return undefined;
    path.add(node);
    for (const next of edges.get(node) ?? []) {
      const cycle = visit(next);
      if (cycle) return cycle;
    }
    path.delete(node);
    cleared.add(node);
    return undefined;
  };
  for (const node of edges.keys()) {
    const cycle = visit(node);
    if (cycle) return cycle;
  }
  return undefined;
}

export const generatesSpecs = ({ generates }: Artifact): boolean => generates.startsWith('specs/');

/** The path or glob of the task files, or null when the schema has no tasks. */
export function trackedTasks({ apply, artifacts }: Schema): string | null {
  return apply?.tracks ?? artifacts.find(({ id }) => id === 'tasks')?.generates ?? null;
}

/** The artifacts that must be there before the work starts. */
export function applyRequires({ apply, artifacts }: Schema): string[] {
  return apply?.requires ?? artifacts.filter(({ after, optional }) => !after && !optional).map(({ id }) => id);
}

/** The state fields that pick the workflow. The first that is set outranks the others. */
export const workflowFields = ({ state }: Schema): string[] => asList(state?.workflows?.field);

/** An event that picks another workflow enters a phase of that schema, which answers for the rest. */
export const leavesSchema = (schema: Schema, { set = {} }: WorkflowEvent): boolean =>
  workflowFields(schema).some((name) => name in set);
