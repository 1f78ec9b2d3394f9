// The installed program that holds the whole library, for the server and the context hooks.

import type { FileSystem, Git, Project, Result } from '@specrail/core';
import { asErrors, checkShape, fail, nameIn } from '@specrail/core/internal';
import * as z from 'zod/mini';
import type { IsomorphicGitOptions } from '../git/isomorphic.ts';
import { type HookFacts, joinParts } from '../hooks/decide.ts';
import { type ContextRequest, gather } from '../hooks/gather.ts';
import { nestedProjects, nestedText, projectAtWork } from '../projects/nested-work.ts';
import { isAnsweredByTwin } from './claims.ts';
import { readInstalled } from './locate.ts';
import { openInstalled } from './open-installed.ts';

/** The hook falls back on this where there is no git program. */
export const isomorphicGit = async (...given: [FileSystem, IsomorphicGitOptions]): Promise<Git> =>
  (await import('../git/isomorphic.ts')).isomorphicGit(...given);

const tools = () => import('../tools/tools.ts');
const open = async (root: string): Promise<Project> => (await openInstalled(root)).project;

export async function hookFacts(root: string, request: ContextRequest, maxBytes: number): Promise<HookFacts> {
  if (request.occasion && isAnsweredByTwin(root, request.occasion)) return {};
  const { project, notices } = await openInstalled(root, { runsNoRules: true });
  const isStart = request.kind === 'start';
  const nested = isStart ? nestedText(await nestedProjects(project)) : '';
  const bootstrap = joinParts([...notices, nested, readInstalled(root).bootstrap]);
  const { project: served, folder } = isStart ? { project, folder: '' } : await projectAtWork(project);
  const facts = await gather(served, request, bootstrap, maxBytes);
  const place = `Your project root is ${folder}: take every path from there. The tools know its changes as "${nameIn(folder, '<change>')}".`;
  return folder && facts.context ? { ...facts, context: [place, ...facts.context] } : facts;
}

export async function serve(root: string): Promise<void> {
  // zod would write and compile a parser for each of the SDK's messages, which pays only after thousands of them.
  z.config({ jitless: true });
  const { serveProject } = await import('../mcp/index.ts');
  serveProject(await open(root));
}

export const listTools = async (root: string): Promise<object[]> =>
  Object.values((await tools()).agentTools(await open(root))).map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema,
  }));

export async function callOnce(root: string, given: unknown): Promise<Result<unknown>> {
  const call = checkShape(z.object({ tool: z.string(), input: z.optional(z.unknown()) }), given);
  // Arguments under another key would otherwise be dropped without a word.
  if (!call.ok || call.diagnostics.length > 0) return fail(asErrors(call.diagnostics));
  return (await tools()).callTool(await open(root), call.value.tool, call.value.input);
}
