import * as z from 'zod/mini';
import type { Diagnostic } from '../base/result.ts';
import { checkShape, parseStored } from '../base/shape.ts';
import { severityShape } from '../schema/shape.ts';
import type { GuardFacts } from '../workflow/facts.ts';
import { RECORD_FIX, recordFile, recordShape } from './record.ts';
import { qaObstacles } from './verdict.ts';

const argsShape = z.object({ blocking: z.optional(z.array(severityShape)), ifRun: z.optional(z.boolean()) });

/** QA is clean for the source as it is now. `blocking` names the severities that count; `ifRun` passes a change that never had QA. */
export function qaClean({ files, folder, source }: GuardFacts, args: Record<string, unknown>): Diagnostic[] {
  const checked = checkShape(argsShape, args);
  if (!checked.ok) return checked.diagnostics;
  const now = { source: source.digest ?? undefined, services: [] };
  const file = recordFile(folder);
  const text = files[file];
  if (text === undefined) return checked.value.ifRun ? [] : qaObstacles(null, now);
  const record = parseStored(recordShape, text, file, RECORD_FIX);
  return record.ok ? qaObstacles(record.value, now, checked.value.blocking) : record.diagnostics;
}
