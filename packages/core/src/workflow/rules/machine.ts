// Questions about a schema's phases and events.

import { entryOf } from '../../base/memo.ts';
import { error } from '../../base/report.ts';
import { type Diagnostic, fail, type Result, result } from '../../base/result.ts';
import { suggest } from '../../base/suggest.ts';
import { quoteAll } from '../../base/text.ts';
import type { State } from '../../changes/rules/state.ts';
import type { Artifact, GuardUse, Phase, Schema, WorkflowEvent } from '../../schema/rules/definition.ts';
import { workflowFields } from '../../schema/rules/graph.ts';

export const phaseOf = ({ phases }: Schema, state: State): Phase | undefined =>
  phases.find(({ id }) => id === state.phase);

/** A phase that says nothing about writes restricts none. */
export const allowsSource = (phase: Phase | undefined): boolean => !phase?.write || phase.write.source === true;

/** Whether a phase allows no source, and comes after one that does. */
export function isPastWork({ phases }: Schema, phase: unknown): boolean {
  const index = phases.findIndex(({ id }) => id === phase);
  return !allowsSource(phases[index]) && phases.slice(0, index).some(allowsSource);
}

/** `verifyLines` only warns. */
export const gatesArchive = ({ after, checks = {} }: Artifact): boolean =>
  after !== undefined || Object.keys(checks).some((check) => check !== 'verifyLines');

const archiveEvents = new WeakMap<Schema, WorkflowEvent>();

/** The archive as an event: the schema's own, or one that leaves `archive.from` or the last phase. */
export const archiveEvent = (schema: Schema): WorkflowEvent =>
  entryOf(archiveEvents, schema, () => eventOfArchive(schema));

function eventOfArchive(schema: Schema): WorkflowEvent {
  const { archive, events, phases, artifacts } = schema;
  const last = archive?.from ?? phases.findLast(({ final }) => !final)?.id ?? '';
  const own = events.find(({ id }) => id === archive?.event) ?? { id: 'archive', from: [last], to: last };
  // Whatever the schema adds, no archive passes open tasks, a review that is due, or an artifact that fails its checks.
  const always: GuardUse[] = ['tasks-done'];
  const judged = artifacts.filter(gatesArchive);
  if (judged.length > 0) always.push({ use: 'artifacts-done', with: { artifacts: judged.map(({ id }) => id) } });
  const [fresh, agreed] = archive?.checks === false ? [[], []] : [['checks-fresh'], ['checks-agreed']];
  return {
    ...own,
    guards: [
      ...always,
      ...fresh,
      'scenarios-tested',
      ...(own.guards ?? []),
      ...(archive?.guards ?? []),
      ...agreed,
      'gates-agreed',
    ],
  };
}

/** The archive from a state. In a final phase nothing is merged, so nothing is asked for. */
export function endingFrom(schema: Schema, state: State): WorkflowEvent {
  const { id, final } = phaseOf(schema, state) ?? {};
  return id !== undefined && final ? { id: 'archive', from: [id], to: id } : archiveEvent(schema);
}

/** The events that `transition` can fire from a phase. */
export const eventsFrom = ({ events, archive }: Schema, phase: unknown): WorkflowEvent[] =>
  events.filter(({ id, from }) => id !== archive?.event && from.includes(String(phase)));

/** Whether a state shows a value that only a rework event sets on the way into its phase, as when another tool fired it. */
export function wasSentBack({ events, state: spec }: Schema, state: State): boolean {
  const entering = events.filter(({ to }) => to === state.phase);
  return Object.entries(state).some(([name, value]) => {
    const setters = entering.filter(({ set }) => value && set?.[name] === value);
    return setters.length > 0 && setters.every(({ rework }) => rework) && value !== spec?.fields?.[name]?.initial;
  });
}

export function wrongPhase(schema: Schema, state: State, what: string, from: readonly string[]): Diagnostic[] {
  if (schema.phases.length === 0 || from.includes(String(state.phase))) return [];
  const possible = eventsFrom(schema, state.phase).map(({ id }) => id);
  const fix = possible.length > 0 ? `Call next. The events from here are ${quoteAll(possible)}.` : 'Call next.';
  return [
    error('wrong-phase', `${what} needs the phase ${quoteAll(from)}, and the change is in "${state.phase}".`, { fix }),
  ];
}

export function findEvent(schema: Schema, state: State, id: string): Result<WorkflowEvent> {
  const event = schema.events.find((candidate) => candidate.id === id);
  if (!event)
    return fail([
      error('event-unknown', `There is no event "${id}".`, {
        fix: suggest(
          id,
          schema.events.map((known) => known.id),
        ),
      }),
    ]);
  if (id === schema.archive?.event)
    return fail([error('wrong-phase', `"${id}" is fired by archiving the change.`, { fix: 'Call archive.' })]);
  return result(event, wrongPhase(schema, state, `"${id}"`, event.from));
}

/** The schema that a state's workflow field picks, where its schema has such a field. */
export function workflowOf(
  schema: Schema,
  values: Record<string, unknown>,
): { value: string; schema: string | undefined } | undefined {
  const schemas = schema.state?.workflows?.schemas;
  if (!schemas) return undefined;
  const field = workflowFields(schema).find((name) => values[name]);
  const value = field === undefined ? '' : String(values[field]).trim().toLowerCase();
  return { value, schema: Object.entries(schemas).find(([key]) => key.toLowerCase() === value)?.[1] };
}

/** Each reachable phase, with the events of a shortest way there. */
export function walk(schema: Schema, start: string, isOpen: (event: WorkflowEvent) => boolean): Map<string, string[]> {
  const paths = new Map<string, string[]>([[start, []]]);
  for (const [phase, path] of paths) {
    for (const event of eventsFrom(schema, phase))
      if (!paths.has(event.to) && isOpen(event)) paths.set(event.to, [...path, event.id]);
  }
  return paths;
}
