// What a tool is before it is bound to a project, and the parts of its input.

import type { Project, Result } from '@specrail/core';
import { environmentOf, LOCAL_FOLDER, type OptionKinds, orRefuse, refuse, write } from '@specrail/core/internal';
import * as z from 'zod/mini';
import { error } from './codes.ts';

/** A yes-or-no question for the person. */
export interface ApprovalRequest {
  change?: string;
  /** The schema's approval, or `exceptions` for what no guard asks about, `workflow` for a choice of schema, `undo` for undoing another change's edit, `review` for a decision in the task loop, `abandon` or `unarchive` for those calls, `exemption` for a scenario with no test, or `workspace` for what becomes of one. */
  approval: string;
  question: string;
  /** The files that a yes would cover. */
  files: string[];
  /** Differs whenever the question, or what it covers, does. */
  digest: string;
}

type Answer = boolean | { by: string };

/** What the host decides for its agents. */
export interface ToolOptions {
  /** Puts a question to the person. A yes is `true`, or `{ by }` with their name. Without it, an approval is recorded as the agent's report. */
  approve?(request: ApprovalRequest): Answer | Promise<Answer>;
  /** The diagnostic codes that agents may waive. Without any, no tool has an `accept` key. */
  accept?: readonly string[];
  /** The one change that the agent works on. The tools then refuse any other. */
  change?: string;
  /** The agent's role. It gets only the tools that a subagent needs, and cannot approve, move or archive a change. */
  role?: string;
}

export const TOOL_OPTIONS: OptionKinds<ToolOptions> = {
  approve: 'function',
  accept: 'texts',
  change: 'text',
  role: 'text',
};

/** All that one call runs with. */
export interface Call extends ToolOptions {
  /** The project in the checkout that holds the change. */
  project: Project;
  /** Where that checkout is a worktree: its folder, and the project that the tools were made for. */
  worktree?: { folder: string; main: Project };
  /** The folder of the nested project that the call names. */
  nested?: string;
  /** How an answer from `approve` is recorded. */
  via: 'host' | 'user';
  signal?: AbortSignal;
}

/** A tool before it is bound to a project. Its input holds only what every vendor's tool calling accepts. */
export interface Definition<Shape extends z.core.$ZodShape = z.core.$ZodShape, Outcome = Promise<Result<unknown>>> {
  description: string;
  input: Shape;
  readOnly?: true;
  /** Takes `accept`, where the host allows it. */
  waives?: true;
  /** Whether this call writes to its change. Its value is then an object, and gets `next`. */
  writes?(input: z.infer<z.ZodMiniObject<Shape>>): boolean;
  /** The actions that an agent with a role may take, or true for all. By default, none. */
  forRoles?: true | readonly string[];
  run(input: z.infer<z.ZodMiniObject<Shape>> & { accept?: string[] }, call: Call): Outcome;
}

export const define = <Shape extends z.core.$ZodShape, Outcome extends Promise<Result<unknown>>>(
  definition: Definition<Shape, Outcome>,
): Definition<Shape, Outcome> => definition;

export function described<T extends z.ZodMiniType>(shape: T, description: string): T {
  z.globalRegistry.add(shape as z.ZodMiniType, { description });
  return shape;
}

export const text = (description: string) => described(z.string(), description);
export const maybeText = (description: string) => z.optional(text(description));
export const maybeFlag = (description: string) => z.optional(described(z.boolean(), description));
export const maybeList = (description: string) => z.optional(described(z.array(z.string()), description));
export const changeId = () => z.string();

/** The user's choices for a merge. Every description costs each session tokens, so only one tool gives `hints`. */
export function resolutions(hints?: Record<'take' | 'base', string>) {
  const [take, base] = [z.enum(['current', 'incoming']), z.int()];
  return z.array(
    z.object({
      requirement: z.string(),
      capability: z.optional(z.string()),
      take: z.optional(hints ? described(take, hints.take) : take),
      base: z.optional(hints ? described(base, hints.base) : base),
    }),
  );
}

/** A key that is optional for the tool, and that this action needs. */
export function need<Input extends { action?: string }, Key extends keyof Input & string>(
  input: Input,
  key: Key,
): NonNullable<Input[Key]> {
  const fix = `Call it again with "${key}".`;
  return input[key] ?? refuse(error('tool-input', `The action "${input.action}" needs "${key}".`, { fix }));
}

/** The result with less in its value. */
export async function trimmed<T, Less>(pending: Promise<Result<T>>, trim: (value: T) => Less): Promise<Result<Less>> {
  const outcome = await pending;
  return outcome.ok ? { ...outcome, value: trim(outcome.value) } : outcome;
}

export const always = (): boolean => true;

/** Puts long material where git ignores it, and gives its path. */
export async function asFile({ project }: Call, name: string, content: string): Promise<string> {
  const path = `${LOCAL_FOLDER}/answers/${name}`;
  orRefuse(await write(environmentOf(project), (session) => session.files.write(path, content)));
  return path;
}
