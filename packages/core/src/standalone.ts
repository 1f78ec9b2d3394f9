// The pure functions that need the features' guards, for use with no project.

import { expectArguments, expectOptions } from './base/arguments.ts';
import { SpecrailError } from './base/error.ts';
import { error } from './base/report.ts';
import { defined, fail, type Result, result } from './base/result.ts';
import { suggest } from './base/suggest.ts';
import { initialState, type State } from './changes/rules/state.ts';
import { FEATURES, type GatheredFacts } from './features.ts';
import { BUILT_IN_GUARDS } from './guards.ts';
import type { Schema, WorkflowEvent } from './schema/rules/definition.ts';
import { leavesSchema } from './schema/rules/graph.ts';
import type { SchemaIds, TypedSchema } from './schema/rules/ids.ts';
import { type ParseSchemaOptions, resolveSchema } from './schema/rules/parse.ts';
import type { SchemaSource } from './schema/rules/source.ts';
import { factNames } from './store/feature.ts';
import { TRANSITION_OPTIONS, type TransitionOptions } from './workflow/rules/assignments.ts';
import { type CheckSchemaOptions, checkWorkflow, type SchemaCheck } from './workflow/rules/check-machine.ts';
import { type FoundFacts, type GivenFacts, OTHER_KEYS, type OtherKeys, Unknown } from './workflow/rules/facts.ts';
import { asGate } from './workflow/rules/gate.ts';
import { type Guard, guardTable } from './workflow/rules/guard.ts';
import { endingFrom, eventsFrom, findEvent, workflowOf, wrongPhase } from './workflow/rules/machine.ts';
import { type Advance, fire } from './workflow/rules/transition.ts';

/** Reads and checks the text of a `schema.yaml`, or a definition made with `defineSchema`. */
export function parseSchema<Ids extends SchemaIds = SchemaIds>(
  yaml: string | (SchemaSource & { readonly '~ids'?: Ids }),
  options: ParseSchemaOptions = {},
): Result<TypedSchema<Ids>> {
  expectOptions(options, { file: 'text', schemas: 'objects' });
  return resolveSchema(yaml, options, BUILT_IN_GUARDS);
}

/**
 * Walks a schema's machine. It reports phases that cannot be reached, phases that cannot reach the archive, and
 * each path to the archive that avoids a `mustPass` guard. A conditional guard counts as avoidable.
 */
export function checkSchema(source: string | SchemaSource, options: CheckSchemaOptions = {}): Result<SchemaCheck> {
  expectOptions(options, { file: 'text', schemas: 'objects', mustPass: 'any', guards: 'object' });
  const parsed = resolveSchema(source, options, BUILT_IN_GUARDS);
  if (!parsed.ok) return parsed;
  const checked = checkWorkflow(parsed.value, guardTable(BUILT_IN_GUARDS, options.guards), options);
  return { ...checked, diagnostics: [...parsed.diagnostics, ...checked.diagnostics] };
}

/** Where a workflow stands, as plain JSON. */
export interface WorkflowPosition<Ids extends SchemaIds = SchemaIds> {
  state: State<Ids>;
  /** How often the work was sent back. */
  reworks: number;
  /** The branch that the work is bound to, once an event was fired with the fact `branch`. */
  branch: string | null;
  /** No event follows the archive. */
  archived?: true;
}

/** What `$today` and `$head` stand for. Left out, each leaves its field unset. */
export interface WorkflowVariables {
  /** As `YYYY-MM-DD`. */
  today?: string;
  head?: string;
}

/** Options of the pure `transition`. */
export interface StepOptions extends WorkflowVariables, TransitionOptions {
  /** What you know of the change. A fact that you leave out is unknown, and a guard that reads it does not pass. */
  facts?: Partial<
    Omit<GatheredFacts, 'files'> & Pick<GivenFacts, 'change' | 'folder'> & { files: Record<string, string | null> }
  >;
  /** Your own guards. */
  guards?: Record<string, Guard<never>>;
}

/** An event that fired on plain values. It is the position for the next one. */
export interface WorkflowStep<Ids extends SchemaIds = SchemaIds> extends WorkflowPosition<Ids>, Omit<Advance, 'state'> {
  event: Ids['events'] | 'archive';
  from: Ids['phases'];
  to: Ids['phases'];
  /** The schema to go on with, where the event has picked another. */
  workflow?: string;
}

/** The position at which a new change starts, for the pure `transition`. */
export function startWorkflow<Ids extends SchemaIds = SchemaIds>(
  schema: TypedSchema<Ids>,
  options: WorkflowVariables = {},
): WorkflowPosition<Ids> {
  expectParsed(schema);
  expectOptions(options, { today: 'text', head: 'text' });
  const { today = null, head = null } = options;
  return { state: initialState(schema, { today, head }) as State<Ids>, reworks: 0, branch: null };
}

/**
 * Fires an event on plain values, by the same rule as `project.transition`. It reads and writes nothing. The
 * archive is an event here too, named `archive`.
 */
export function transition<Ids extends SchemaIds = SchemaIds>(
  schema: TypedSchema<Ids>,
  position: WorkflowPosition,
  event: NoInfer<Ids['events']> | 'archive',
  options?: StepOptions,
): Result<WorkflowStep<Ids>>;
export function transition(
  schema: Schema,
  position: WorkflowPosition,
  event: string,
  options: StepOptions = {},
): Result<WorkflowStep> {
  expectParsed(schema);
  const kinds = { facts: 'object', guards: 'object', today: 'text', head: 'text', ...TRANSITION_OPTIONS } as const;
  expectArguments('transition', [schema, position?.state, event, options], ['any', 'object', 'text', kinds]);
  const { state, reworks = 0, branch = null } = position;
  const { accept = [], by = 'host', today = null, head = null } = options;
  if (position.archived) return fail([error('wrong-phase', 'The change is archived.', { fix: 'Start a new one.' })]);
  const found = eventOrArchive(schema, state, event);
  if (!found.ok) return found;
  const facts = { ...factsFrom(options.facts), schema, state, reworks };
  const situation = {
    facts,
    guards: guardTable(BUILT_IN_GUARDS, options.guards),
    boundBranch: branch,
    watchesSource: false,
  };
  const gate = asGate(schema, state, found.value, {
    by: options.facts?.source ? by : 'host',
    given: Object.keys(options.facts?.approvals ?? {}),
  });
  const fired = fire(situation, gate, { accept, by, today, head });
  if (fired.ok && !schema.events.includes(found.value)) return { ...fired, value: { ...fired.value, archived: true } };
  const workflow = fired.ok && leavesSchema(schema, found.value) && workflowOf(schema, fired.value.state)?.schema;
  return fired.ok && workflow ? { ...fired, value: { ...fired.value, workflow } } : fired;
}

function expectParsed(schema: Schema): void {
  // Only `parseSchema` fills in all of these, and it has then resolved `extends` too.
  if (!schema?.roles || !schema.version || 'extends' in schema)
    throw new SpecrailError('misuse', 'Pass a parsed schema, as in unwrap(parseSchema(definition)).');
}

function eventOrArchive(schema: Schema, state: State, id: string): Result<WorkflowEvent> {
  const archive = endingFrom(schema, state);
  if (![archive.id, 'archive'].includes(id) || eventsFrom(schema, state.phase).some((event) => event.id === id))
    return findEvent(schema, state, id);
  const guards = archive.guards && [...archive.guards, 'deltas-merge'];
  return result({ ...archive, guards }, wrongPhase(schema, state, 'Archiving', archive.from));
}

function factsFrom(given: StepOptions['facts'] = {}): Omit<FoundFacts, 'schema' | 'state' | 'reworks'> {
  const names = factNames(FEATURES);
  const [stray] = Object.keys(given).filter((name) => ![...names, 'change', 'folder'].includes(name));
  if (stray !== undefined) throw new SpecrailError('misuse', `There is no fact "${stray}". ${suggest(stray, names)}`);
  const notGiven = (name: string): Unknown =>
    new Unknown([error('fact-unknown', `The fact "${name}" was not given.`, { fix: 'Pass it in "facts".' })]);
  // An entry that is left out is no more known than a whole fact is. A file that is known to be absent is null.
  const partly = Object.fromEntries(
    (['files', 'counts', 'source'] as const).flatMap((name) => {
      const entries = Object.entries(given[name] ?? {}).filter(([, value]) => value !== null);
      const isAbsent = (key: string): boolean => name === 'files' && given.files?.[key] === null;
      const otherKeys: OtherKeys = (key) => (isAbsent(key) ? undefined : notGiven(`${name}[${key}]`));
      return given[name] ? [[name, { ...Object.fromEntries(entries), [OTHER_KEYS]: otherKeys }]] : [];
    }),
  );
  const { change = 'change', folder = `openspec/changes/${change}` } = given;
  const { files: _, ...whole } = given;
  return {
    ...Object.fromEntries(names.map((name) => [name, notGiven(name)])),
    // These only ever add to what the caller has to show, so they have a plain meaning where they are left out.
    ...{
      agreed: [],
      alteredChecks: [],
      alteredGates: [],
      liftedChoices: [],
      coverage: { scenarios: [], due: [], unread: [] },
      testNotes: [],
      checksDue: Array.isArray(given.checks) ? given.checks : [],
    },
    ...defined(whole),
    ...partly,
    change,
    folder,
  };
}
