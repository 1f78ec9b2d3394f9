// The one list of agent tools, and the running of a call.

import type { Project, Result } from '@specrail/core';
import {
  type At,
  asErrors,
  catchRefusal,
  checkShape,
  expectOptions,
  fail,
  isError,
  type NonLiteral,
  orRefuse,
  parseJson,
  suggest,
} from '@specrail/core/internal';
import * as z from 'zod/mini';
import { error, info } from './codes.ts';
import { type Call, type Definition, described, TOOL_OPTIONS, type ToolOptions } from './definition.ts';
import { instructions, next, resume, status, tasks, validate } from './guidance.ts';
import { type InputSchema, inputSchemaOf } from './input-schema.ts';
import { conventions, mindmap } from './knowledge.ts';
import { qa } from './qa.ts';
import { review } from './review.ts';
import { approve, archive, change, checks, repair, transition } from './workflow.ts';

const DEFINITIONS = {
  status,
  next,
  resume,
  instructions,
  validate,
  change,
  tasks,
  checks,
  approve,
  transition,
  archive,
  repair,
  review,
  qa,
  conventions,
  mindmap,
};

const MAX_DIAGNOSTICS = 40;

/** The name of an agent tool. */
export type ToolName = keyof typeof DEFINITIONS;

/** The value of a tool's result. For a tool with several actions, it is a union of theirs. */
export type ToolValue<Name> = Name extends ToolName
  ? At<Awaited<ReturnType<(typeof DEFINITIONS)[Name]['run']>>, 'value'>
  : unknown;

/** The agent tools by name, each with the type of its value. */
export type AgentTools = { [Name in ToolName]: Tool<ToolValue<Name>> };

/** One thing that an agent can do. */
export interface Tool<Value = unknown> {
  name: ToolName;
  description: string;
  /** Plain JSON Schema. It is a Standard Schema too, which is what the AI SDK takes. */
  inputSchema: InputSchema;
  /** True when no call of it writes. */
  readOnly: boolean;
  /** Bad input and refusals are results, for the agent to read. */
  execute(input: unknown, context?: { abortSignal?: AbortSignal }): Promise<Result<Value>>;
}

/** The agent tools, by name. Give them to the AI SDK as they are; `Object.values` makes them a list. */
export function agentTools(project: Project, options: ToolOptions = {}): AgentTools {
  expectOptions(options, TOOL_OPTIONS);
  const tools = (Object.keys(DEFINITIONS) as ToolName[]).map((name): [ToolName, Tool] => {
    const definition: Definition = DEFINITIONS[name];
    const tool: Tool = {
      name,
      description: definition.description,
      inputSchema: inputSchemaOf(shapeOf(definition, options)),
      readOnly: definition.readOnly ?? false,
      execute: (input, context) => callTool(project, name, input, { ...options, signal: context?.abortSignal }),
    };
    return [name, tool];
  });
  return Object.fromEntries(tools) as AgentTools;
}

/** Runs one tool call as a model made it. An unknown name or key is a refusal. */
export async function callTool<Name extends string>(
  project: Project,
  name: ToolName | (Name extends ToolName ? Name : NonLiteral<Name>),
  input?: unknown,
  options: ToolOptions & { signal?: AbortSignal } = {},
): Promise<Result<ToolValue<Name>>> {
  expectOptions(options, { ...TOOL_OPTIONS, signal: 'object' });
  return runTool(name, input, { ...options, project, via: 'host' }) as Promise<Result<ToolValue<Name>>>;
}

export async function runTool(name: string, input: unknown, call: Call): Promise<Result<unknown>> {
  if (!Object.hasOwn(DEFINITIONS, name)) {
    const fix = suggest(String(name), Object.keys(DEFINITIONS));
    return fail([error('tool-unknown', `There is no tool "${name}".`, { fix })]);
  }
  const definition: Definition = DEFINITIONS[name as ToolName];
  // Some vendors hand a call's arguments over as JSON text.
  const given = typeof input === 'string' ? (parseJson(input || '{}') ?? input) : input;
  const checked = checkShape(shapeOf(definition, call), given ?? {});
  // An unknown key may be a wish that would silently go unmet, such as a waiver.
  if (checked.diagnostics.length > 0) return compact(fail(asErrors(checked.diagnostics)));
  return compact(await catchRefusal(() => definition.run(orRefuse(checked), call)));
}

function shapeOf({ input, waives }: Definition, { accept = [] }: ToolOptions): z.ZodMiniObject {
  if (!waives || accept.length === 0) return z.object(input);
  const codes = described(z.array(z.enum(accept)), 'Codes of refusals to waive, if the user agrees. Each is logged');
  return z.object({ ...input, accept: z.optional(codes) });
}

function compact(outcome: Result<unknown>): Result<unknown> {
  const all = outcome.diagnostics;
  if (all.length <= MAX_DIAGNOSTICS) return outcome;
  const kept = [...all.filter(isError), ...all.filter((found) => !isError(found))].slice(0, MAX_DIAGNOSTICS);
  const rest = info('diagnostics-omitted', `${all.length - kept.length} more diagnostics are left out.`, {
    fix: 'Mend these and call again, or name one change or spec.',
  });
  return { ...outcome, diagnostics: [...kept, rest] };
}
