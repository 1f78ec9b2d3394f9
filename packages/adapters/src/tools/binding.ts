// Keeps an agent to its own change and rights, and finds the checkout that holds a change.

import { environmentOf, isSlug, orRefuse, read, refuse, workspaceOf } from '@specrail/core/internal';
import * as z from 'zod/mini';
import { workspacePorts } from '../workspace/port.ts';
import { error } from './codes.ts';
import type { Call, Definition, ToolOptions } from './definition.ts';

/** Of the built-in subagents, those that build. A schema says what its own roles may write. */
const BUILDERS = ['implement', 'debug'];

export const notYours = (message: string): never =>
  refuse(error('tool-not-allowed', message, { fix: 'Keep to your own work, and report what else should be done.' }));

export const isOffered = ({ forRoles }: Definition, { role }: ToolOptions): boolean =>
  role === undefined || forRoles !== undefined;

/** The input that this agent is offered. */
export function inputFor({ input, forRoles }: Definition, { change, role }: ToolOptions): z.core.$ZodShape {
  return {
    ...input,
    ...(change !== undefined && 'change' in input && { change: z.optional(z.string()) }),
    ...(role !== undefined && Array.isArray(forRoles) && { action: z.enum(forRoles) }),
  };
}

/** The input with the agent's own change in it. */
export function withOwnChange({ input: shape }: Definition, input: Record<string, unknown>, { change }: Call) {
  if (change === undefined || !('change' in shape)) return input;
  if (input.change && input.change !== change) notYours(`You work on the change "${change}", and on no other.`);
  return { ...input, change };
}

/** A tool may not write for a role what the role may not write itself. */
export async function allowWriting({ project, role }: Call, change: string, file: string): Promise<void> {
  if (role === undefined) return;
  orRefuse(await project.canWrite(file, { change, role }));
  const { roles } = orRefuse(await project.showSchema(orRefuse(await project.status(change)).schema));
  if (!roles.some(({ id }) => id === role) && !BUILDERS.includes(role)) notYours(`The role "${role}" writes nothing.`);
}

/** A change that the tool `workspace` has moved to a worktree is served there, wherever the tools were started. */
export async function inCheckoutOf(call: Call, change: unknown): Promise<Call> {
  const main = call.worktree?.main ?? call.project;
  const port = workspacePorts.get(main);
  if (!port || typeof change !== 'string' || !isSlug(change, 200)) return call;
  const noted = await read(environmentOf(main), (session) => workspaceOf(session, change));
  const folder = noted.ok ? noted.value?.folder : undefined;
  if (!folder) return { ...call, project: main, worktree: undefined };
  return { ...call, project: (await port()).projectAt(main, folder), worktree: { folder, main } };
}
