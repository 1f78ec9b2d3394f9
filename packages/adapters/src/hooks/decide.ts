// Decides what a hook answers, in no client's words.

import { type Diagnostic, encode, formatDiagnostics } from '@specrail/core/internal';
import type { HookEvent, HookRequest } from './payload.ts';

/** What to tell a client, in no client's words. */
export type HookAnswer =
  | { kind: 'pass' }
  | { kind: 'deny' | 'context' | 'block' | 'warn'; text: string }
  | { kind: 'rewrite'; input: Record<string, unknown> };

/** What the project said about a request. */
export interface HookFacts {
  /** Why a write may not happen. */
  refusals?: Diagnostic[];
  /** Text for the model, most important first. */
  context?: string[];
  /** Why a subagent may not stop yet. */
  unfinished?: string;
  /** For the person, where the agent goes on. */
  warning?: string;
}

const PASS: HookAnswer = { kind: 'pass' };
const MOST_REFUSALS = 10;

/** The one decision behind every client's hooks. Context is kept within `maxBytes`. */
export function decide(request: HookRequest, facts: HookFacts, maxBytes: number): HookAnswer {
  const { refusals = [], context = [], unfinished, warning } = facts;
  if (refusals.length > 0) {
    const more = refusals.length > MOST_REFUSALS ? `\nAnd ${refusals.length - MOST_REFUSALS} more.` : '';
    return {
      kind: 'deny',
      text: `specrail denied this write.\n${formatDiagnostics(refusals.slice(0, MOST_REFUSALS))}${more}`,
    };
  }
  if (unfinished) return { kind: 'block', text: cutTo(unfinished, maxBytes) };
  if (warning) return { kind: 'warn', text: warning };
  const text = cutTo(joinParts(context), maxBytes);
  if (!text) return PASS;
  if (request.kind !== 'delegate' || !request.input) return { kind: 'context', text };
  const { prompt } = request.input;
  // A client that runs two platforms' hooks sends the same call twice.
  if (typeof prompt !== 'string' || prompt.startsWith(text)) return PASS;
  return { kind: 'rewrite', input: { ...request.input, prompt: `${text}\n\n# Your task\n\n${prompt}` } };
}

/** For a subagent that was installed without the `write` capability. */
export const readOnly = (role: string): Diagnostic => ({
  code: 'write-denied',
  severity: 'error',
  message: `The subagent "${role}" may not write files.`,
  fix: 'Say in your reply what should change.',
});

/** A write that could not be judged is denied. A failed stop check never blocks, since some clients would loop. */
export function decideOnFailure(event: HookEvent, mayWrite: boolean, cause: string): HookAnswer {
  const fix = "Tell the user. If specrail's own files are damaged, its install call restores them.";
  if (mayWrite) return { kind: 'deny', text: `specrail could not check this write, so it is denied: ${cause}\n${fix}` };
  const text = `specrail's hook failed: ${cause}\n${fix}`;
  return { kind: event === 'start' || event === 'subagent-start' ? 'context' : 'warn', text };
}

export const joinParts = (parts: string[]): string =>
  parts
    .map((part) => part.trim())
    .filter(Boolean)
    .join('\n\n');

const CUT_NOTE = '\n[Cut here to fit.]';

export function cutTo(text: string, maxBytes: number): string {
  const bytes = encode(text);
  if (bytes.length <= maxBytes) return text;
  // As a stream, the decoder holds back a character that the cut has split.
  return (
    new TextDecoder().decode(bytes.subarray(0, Math.max(0, maxBytes - CUT_NOTE.length)), { stream: true }) + CUT_NOTE
  );
}
