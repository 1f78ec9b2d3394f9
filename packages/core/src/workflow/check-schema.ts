import { type Diagnostic, type Result, result } from '../base/result.ts';
import { leavesSchema } from '../schema/graph.ts';
import { asCall } from '../schema/guard-uses.ts';
import { type ParseSchemaOptions, parseSchema, type SchemaSource } from '../schema/parse.ts';
import type { GuardUse, Schema, WorkflowEvent } from '../schema/shape.ts';
import { error } from './codes.ts';
import { archiveEvent, eventsFrom } from './machine.ts';

/** Options of `checkSchema`. */
export interface CheckSchemaOptions extends ParseSchemaOptions {
  /** Guards that every path to the archive must meet. */
  mustPass?: string | readonly string[];
}

/** The shape of a sound workflow. */
export interface SchemaCheck {
  /** The events of a shortest way from the first phase through the archive. */
  shortestPath: string[];
}

/**
 * Walks a schema's machine. It reports phases that cannot be reached, phases that cannot reach the archive, and
 * each path to the archive that avoids a `mustPass` guard. A conditional guard counts as avoidable.
 */
export function checkSchema(source: string | SchemaSource, options: CheckSchemaOptions = {}): Result<SchemaCheck> {
  const parsed = parseSchema(source, options);
  if (!parsed.ok) return parsed;
  const schema = parsed.value;
  const found: Diagnostic[] = [...parsed.diagnostics, ...checkMachine(schema, options.file)];
  for (const guard of [options.mustPass ?? []].flat()) {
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
  const finishing = new Set(archiveEvent(schema).from);
  for (const phase of finishing)
    for (const { from, to } of schema.events) if (to === phase) for (const earlier of from) finishing.add(earlier);
  return schema.phases.flatMap(({ id }) => {
    if (!reached.has(id))
      return error('phase-unreachable', `No event leads to the phase "${id}".`, {
        file,
        fix: `Add an event with "to: ${id}", or remove the phase.`,
      });
    return finishing.has(id)
      ? []
      : error('phase-dead-end', `No event leads from the phase "${id}" to the archive.`, {
          file,
          fix: `Add an event with "from: ${id}".`,
        });
  });
}

/** Each reachable phase, with the events of a shortest way there. */
function walk(schema: Schema, start: string, isOpen: (event: WorkflowEvent) => boolean): Map<string, string[]> {
  const paths = new Map<string, string[]>([[start, []]]);
  for (const [phase, path] of paths) {
    for (const event of eventsFrom(schema, phase))
      if (!paths.has(event.to) && isOpen(event)) paths.set(event.to, [...path, event.id]);
  }
  return paths;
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
  if (call.when || call.unless || call.not) return false;
  if (call.any) return call.any.every(inner);
  const named =
    call.use !== undefined && Object.hasOwn(schema.guards ?? {}, call.use) ? schema.guards?.[call.use] : undefined;
  return call.use === guard || (call.all ?? named ?? []).some(inner);
}
