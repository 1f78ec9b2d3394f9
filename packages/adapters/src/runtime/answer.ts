// The installed program that answers a hook.
// It runs before every write, so it holds the write decision alone and loads other programs for the rest.

import path from 'node:path';
import { isRecord, messageOf } from '@specrail/core/internal';
import { type Codec, type CodecId, codecs, contextBytes, encodeAnswer } from '../hooks/codecs.ts';
import { decide, decideOnFailure, type HookAnswer, type HookFacts, readOnly } from '../hooks/decide.ts';
import { folderOf, type HookEvent, type HookRequest, readRequest } from '../hooks/payload.ts';
import { nativePath } from '../node/native-path.ts';
import { readInstalled, rootOf } from './locate.ts';
import { readJson, writeAll } from './stdio.ts';
import { refusalsOf } from './writes.ts';

async function factsFor(codec: Codec, request: HookRequest, folder: string, maxBytes: number): Promise<HookFacts> {
  if (request.kind === 'none') return {};
  if (request.kind === 'write' && request.role && codec.ignoresLimits) {
    if (readInstalled(rootOf(folder)).readers.includes(request.role)) return { refusals: [readOnly(request.role)] };
  }
  if (request.kind === 'write') return { refusals: await refusalsOf(request.paths, request.role, folder) };
  return (await import('./library.ts')).hookFacts(rootOf(folder), request, maxBytes);
}

async function run(client: CodecId, codec: Codec, event: HookEvent): Promise<never> {
  // Should the user's guards file wait for ever, Node would otherwise end as though the write had passed.
  const stuck = new Promise<never>((_, reject) =>
    process.once('beforeExit', () => reject(new Error('it waits for something that never ends'))),
  );
  let answer: HookAnswer;
  let sent: Record<string, unknown> | undefined;
  let mayWrite = event === 'tool';
  try {
    const payload = await readJson();
    if (!isRecord(payload)) throw new Error('the payload is not a JSON object');
    sent = payload;
    const request = readRequest(event, payload, client);
    mayWrite = request.kind === 'write';
    // A subagent's prompt is not cut as context is.
    const maxBytes = request.kind === 'delegate' && request.input ? 64 * 1024 : contextBytes(codec);
    const folder = path.resolve(nativePath(folderOf(payload) ?? '.'));
    answer = decide(request, await Promise.race([factsFor(codec, request, folder, maxBytes), stuck]), maxBytes);
  } catch (thrown) {
    answer = decideOnFailure(event, mayWrite, messageOf(thrown));
  }
  const { stdout, stderr, exitCode } = encodeAnswer(codec, event, answer, sent);
  writeAll(1, stdout);
  writeAll(2, stderr);
  // The user's guards file may have left a timer running.
  process.exit(exitCode);
}

/** The client and the event are as the command line gave them. */
export function answerHook(client: CodecId, event: HookEvent): Promise<never> {
  const codec = Object.hasOwn(codecs, client) ? codecs[client] : undefined;
  if (codec?.events[event]) return run(client, codec, event);
  const events = Object.keys((codec ?? codecs.claude).events).join('|');
  writeAll(2, `Usage: hook.cjs <client> <${events}>, with the payload on standard input.\n`);
  process.exit(2);
}
