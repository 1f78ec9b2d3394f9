// Decides whether a whole file may be written, replaced or removed.

import type { RenderedFile } from '../platforms/output.ts';
import type { Policy, Reconciled } from './records.ts';

/** Decides on a whole file, given the hash of what was last written there. */
export function reconcileFile(
  text: string | null,
  wanted: RenderedFile | undefined,
  written: string | undefined,
  { hash, overwrite }: Policy,
): Reconciled<string> {
  const record = wanted && hash(wanted.text);
  const found = text === null ? null : hash(text);
  if (found === record) return { text, record, kept: [] };
  if (found === null || found === written || overwrite) return { text: wanted?.text ?? null, record, kept: [] };
  return { text, record: written, kept: ['This file'] };
}
