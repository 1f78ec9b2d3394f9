import path from 'node:path';
import type { Diagnostic } from '@specrail/core';
import { createEnvironment, entryOf, isError, isRecord, judgeWrites, messageOf, read } from '@specrail/core/internal';
import { builtInSchemas } from '@specrail/schemas';
import { type CodecId, codecs, contextBytes, encodeAnswer } from '../hooks/codecs.ts';
import { decide, decideOnFailure, type HookAnswer, type HookFacts, readOnly } from '../hooks/decide.ts';
import { folderOf, type HookEvent, type HookRequest, readRequest } from '../hooks/payload.ts';
import { systemClock } from '../node/clock.ts';
import { nodeFileSystem } from '../node/fs.ts';
import { nodeGit } from '../node/git.ts';
import { sha256 } from '../node/hash.ts';
import { projectOptions, readInstalled, rootOf } from './locate.ts';
import { readJson, writeAll } from './stdio.ts';

// A client runs this before every write, so it holds the write policy alone and loads the library for the rest.

/** Stands for a file that the client did not name, so that the write is judged as one to source. */
const UNNAMED = '(a file that the client did not name)';
/** Well inside the hook's own timeout, past which most clients let the write through. */
const LOCK_TIMEOUT_MS = 10_000;

async function refusalsOf(paths: string[], role: string | undefined, folder: string): Promise<Diagnostic[]> {
  const byRoot = new Map<string, string[]>();
  for (const given of paths) {
    // Not `resolve`, which would apply ".." before the links in front of it are followed.
    const file = path.win32.isAbsolute(given) ? given : `${folder}/${given}`;
    entryOf(byRoot, rootOf(file), () => []).push(file);
  }
  if (paths.length === 0) byRoot.set(rootOf(folder), [UNNAMED]);
  const refusals: Diagnostic[][] = [];
  for (const [root, files] of byRoot) {
    const ports = { fs: nodeFileSystem(root), git: nodeGit(root), clock: systemClock, sha256 };
    const env = createEnvironment({
      ...ports,
      ...(await projectOptions(root)),
      schemas: builtInSchemas,
      lockTimeoutMs: LOCK_TIMEOUT_MS,
    });
    const verdict = await read(env, (session) => judgeWrites(session, files, { role }));
    refusals.push(verdict.diagnostics.filter(isError));
  }
  return refusals.flat();
}

async function factsFor(request: HookRequest, folder: string, maxBytes: number): Promise<HookFacts> {
  if (request.kind === 'none') return {};
  if (request.kind === 'write' && request.role && codec?.ignoresLimits) {
    if (readInstalled(rootOf(folder)).readers.includes(request.role)) return { refusals: [readOnly(request.role)] };
  }
  if (request.kind === 'write') return { refusals: await refusalsOf(request.paths, request.role, folder) };
  return (await import('./library.ts')).hookFacts(rootOf(folder), request, maxBytes);
}

// From the end, since `node -e` leaves the script's own place out.
const [client, event] = process.argv.slice(-2) as [CodecId, HookEvent];
const codec = Object.hasOwn(codecs, client) ? codecs[client] : undefined;
if (!codec?.events[event]) {
  writeAll(2, 'Usage: hook.mjs <client> <event>, with the payload on standard input.\n');
  process.exit(2);
}

let answer: HookAnswer;
let sentAs: unknown;
let mayWrite = event === 'tool';
try {
  const payload = await readJson();
  if (!isRecord(payload)) throw new Error('the payload is not a JSON object');
  sentAs = payload.hook_event_name;
  const request = readRequest(event, payload);
  mayWrite = request.kind === 'write';
  // A subagent's prompt is not cut as context is.
  const maxBytes = request.kind === 'delegate' && request.input ? 64 * 1024 : contextBytes(codec);
  answer = decide(request, await factsFor(request, path.resolve(folderOf(payload) ?? '.'), maxBytes), maxBytes);
} catch (thrown) {
  answer = decideOnFailure(event, mayWrite, messageOf(thrown));
}
const { stdout, stderr, exitCode } = encodeAnswer(codec, event, answer, sentAs);
writeAll(1, stdout);
writeAll(2, stderr);
// The user's guards file may have left a timer running.
process.exit(exitCode);
