// Walks a schema's phases for dead ends, and for ways round a guard.

import { error, warning } from '../../base/report.ts';
import { asList, asWarnings, type Diagnostic, type Result, result } from '../../base/result.ts';
import { closest } from '../../base/suggest.ts';
import { quoteAll } from '../../base/text.ts';
import type { GuardUse, Schema, WorkflowEvent } from '../../schema/rules/definition.ts';
import { leavesSchema } from '../../schema/rules/graph.ts';
import { asCall, callsInList, guardCalls, namedGuards } from '../../schema/rules/guard-uses.ts';
import type { ParseSchemaOptions } from '../../schema/rules/parse.ts';
import { guardNames, unknownGuard } from './evaluate.ts';
import type { Guard, GuardTable } from './guard.ts';
import { allowsSource, archiveEvent, eventsFrom, isPastWork, walk, workflowOf } from './machine.ts';

/** Options of `checkSchema`. */
export interface CheckSchemaOptions extends ParseSchemaOptions {
  /** Guards that every path to the archive must meet. */
  mustPass?: string | readonly string[];
  /** Your own guards. With it, any other name is an error. Without it, only a likely misspelling is reported. */
  guards?: Record<string, Guard<never>>;
}

/** The shape of a sound workflow. */
export interface SchemaCheck {
  /** The events of a shortest way from the first phase through the archive. */
  shortestPath: string[];
}

/** The findings of `checkSchema` on a schema that has loaded. */
export function checkWorkflow(schema: Schema, guards: GuardTable, options: CheckSchemaOptions): Result<SchemaCheck> {
  const found = [...checkMachine(schema, options.file), ...rulesLeftOut(schema, guards, options.file)];
  const known = guardNames(schema, guards);
  const used = guardCalls(schema).flatMap(([{ use }]) => use ?? []);
  for (const name of new Set(used)) {
    if (known.includes(name)) continue;
    if (options.guards) found.push(unknownGuard(name, known, options.file));
    else if (closest(name, known)) found.push(...asWarnings([unknownGuard(name, known, options.file)]));
  }
  for (const guard of asList(options.mustPass)) {
    if (!known.includes(guard) && !used.includes(guard) && closest(guard, [...known, ...used])) {
      found.push(unknownGuard(guard, [...known, ...used]));
      continue;
    }
    const path = pathToArchive(schema, ({ guards = [] }) => !guards.some((use) => enforces(schema, use, guard)));
    const fix = `Add "${guard}" to the guards of one of these events.`;
    if (path)
      found.push(
        error('guard-avoidable', `This path to the archive avoids "${guard}": ${path.join(' → ')}.`, {
          file: options.file,
          fix,
        }),
      );
  }
  return result({ shortestPath: pathToArchive(schema, () => true) ?? [] }, found);
}

export function checkMachine(schema: Schema, file?: string): Diagnostic[] {
  const reached = walk(schema, schema.phases[0]?.id ?? '', () => true);
  const finishing = new Set([
    ...archiveEvent(schema).from,
    ...schema.phases.flatMap(({ id, final }) => (final ? id : [])),
  ]);
  for (const phase of finishing)
    for (const { from, to } of schema.events) if (to === phase) for (const earlier of from) finishing.add(earlier);
  const ids = schema.phases.map(({ id }) => id);
  const onward = (id: string): string[] => [...walk(schema, id, () => true).keys()];
  // The phases before it are stuck only because it is. Of a circle, the last is named.
  const isEnd = (id: string): boolean =>
    onward(id).every((other) => ids.indexOf(other) <= ids.indexOf(id) && onward(other).includes(id));
  const faults = ids.flatMap((id) => {
    if (!reached.has(id))
      return error('phase-unreachable', `No event leads to the phase "${id}".`, {
        file,
        fix: `Add an event with "to: ${id}", or remove the phase.`,
      });
    return finishing.has(id) || !isEnd(id)
      ? []
      : error('phase-dead-end', `No event leads from the phase "${id}" to the archive.`, {
          file,
          fix: `Add an event with "from: ${id}" that leads towards the archive. The archive's phase is ${quoteAll(archiveEvent(schema).from)}, unless "archive.from" names another.`,
        });
  });
  return faults.length > 0 ? faults : withoutWayBack(schema, file);
}

/** The phases in which a review can fail the work, and from which it can never be mended. */
function withoutWayBack(schema: Schema, file?: string): Diagnostic[] {
  const reviews = schema.artifacts.filter(
    ({ after, checks }) => after && (checks?.verdict || checks?.blockingFindings),
  );
  const names = (uses: readonly GuardUse[] | undefined, review: string): boolean =>
    [...callsInList(uses, [])].some(
      ([call]) => asList(call.with?.artifacts).includes(review) || names(namedGuards(schema, call), review),
    );
  const isWorkPhase = (id: string): boolean => allowsSource(schema.phases.find((phase) => phase.id === id));
  return reviews.flatMap(({ id: review }) => {
    // The archive judges each review that no earlier gate has.
    const gates = schema.events.filter(({ guards }) => names(guards, review));
    return (gates.length > 0 ? gates : [archiveEvent(schema)])
      .flatMap(({ from }) => from)
      .filter(
        (id) => isPastWork(schema, id) && !eventsFrom(schema, id).some(({ rework, to }) => rework || isWorkPhase(to)),
      )
      .map((id) => {
        const message = `If "${review}" fails the work, it cannot be mended: the phase "${id}" allows no source writes, and no event leads back.`;
        const work = schema.phases.findLast((phase) => !phase.final && allowsSource(phase))?.id;
        const fix = `Add an event such as { id: rework, from: ${id}, to: ${work}, rework: true }.`;
        return warning('no-way-back', message, { file, fix });
      });
  });
}

function pathToArchive(schema: Schema, isOpen: (event: WorkflowEvent) => boolean): string[] | undefined {
  const archive = archiveEvent(schema);
  const stays = (event: WorkflowEvent): boolean => !leavesSchema(schema, event) && isOpen(event);
  const path = [...walk(schema, schema.phases[0]?.id ?? '', stays)].find(([phase]) =>
    archive.from.includes(phase),
  )?.[1];
  return path && isOpen(archive) ? [...path, archive.id] : undefined;
}

function enforces(schema: Schema, use: GuardUse, guard: string): boolean {
  const call = asCall(use);
  const inner = (uses: GuardUse): boolean => enforces(schema, uses, guard);
  if (call.when || call.unless || call.ifTouches || call.not) return false;
  if (call.any) return call.any.every(inner);
  return call.use === guard || (call.all ?? namedGuards(schema, call) ?? []).some(inner);
}

/** The places where a rule that someone wrote would not be asked. */
export function rulesLeftOut(schema: Schema, ownGuards: object, file?: string): Diagnostic[] {
  const hidden = Object.keys(schema.guards ?? {}).filter((name) => Object.hasOwn(ownGuards, name));
  const found = hidden.map((name) =>
    warning(
      'guard-hidden',
      `The schema "${schema.name}" has a list of guards named "${name}", so your guard of that name never runs in it.`,
      { file, fix: 'Rename your guard.' },
    ),
  );
  // A schema that is not in its own table of workflows has inherited that table.
  const isOutsider = !Object.values(schema.state?.workflows?.schemas ?? {}).includes(schema.name);
  for (const event of isOutsider ? schema.events.filter((one) => leavesSchema(schema, one)) : []) {
    const message = `"${event.id}" moves a change to "${workflowOf(schema, event.set ?? {})?.schema}", which lacks what "${schema.name}" adds.`;
    const fix = `Under "state.workflows.schemas", name your own schema for each workflow, "${schema.name}" among them.`;
    found.push(warning('workflow-left', message, { file, fix }));
  }
  return found;
}
