// Decides whether a whole file may be written, replaced or removed.

import { dirname } from '@specrail/core/internal';
import { BIN } from '../hooks/installed.ts';
import type { RenderedFile } from '../platforms/output.ts';
import { fingerprint, ownershipOf } from './fingerprint.ts';
import type { Reconciled, ReconcileOptions } from './records.ts';

export const isProgram = (path: string): boolean => dirname(path) === BIN && /\.[cm]js$/.test(path);

/** Decides on a whole file, given the fingerprint of what was last written there. */
export function reconcileFile(
  path: string,
  text: string | null,
  wanted: RenderedFile | undefined,
  written: string | undefined,
  { hash, overwrite }: ReconcileOptions,
): Reconciled<string> {
  const record = wanted && (isProgram(path) ? hash(wanted.text) : fingerprint(path, wanted.text, hash));
  const replaced = { text: wanted?.text ?? null, record, kept: [] };
  if (text === null) return replaced;
  // A program is minified, so what altered it was a formatter or a merge, and nobody's work is lost.
  if (isProgram(path)) return hash(text) === record ? { text, record, kept: [] } : replaced;
  const ownership = ownershipOf(path, text, wanted?.text, written, hash);
  if (ownership === 'current') return { text, record, kept: [] };
  return ownership === 'ours' || overwrite ? replaced : { text, record: written, kept: ['This file'] };
}
