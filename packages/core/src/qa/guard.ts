import * as z from 'zod/mini';
import type { Diagnostic } from '../base/result.ts';
import { checkShape, parseStored } from '../base/shape.ts';
import { severityShape } from '../schema/shape.ts';
import type { FactsWith } from '../workflow/facts.ts';
import { unconfigured } from './codes.ts';
import { RECORD_FIX, recordFile, recordShape } from './record.ts';
import { openIssues, qaObstacles } from './verdict.ts';

const argsShape = z.object({ blocking: z.optional(z.array(severityShape)), ifConfigured: z.optional(z.boolean()) });

/**
 * QA is clean for the source and the services as they are now. `blocking` names the severities that count.
 * `ifConfigured` passes a project with no service, unless a service that it once had left an issue open.
 */
export function qaClean(
  { files, folder, source, qaServices }: FactsWith<'files' | 'source' | 'qaServices'>,
  args: Record<string, unknown>,
): Diagnostic[] {
  const checked = checkShape(argsShape, args);
  if (!checked.ok) return checked.diagnostics;
  if (!qaServices.ok) return qaServices.diagnostics;
  const file = recordFile(folder);
  const text = files[file];
  const stored = text === undefined ? undefined : parseStored(recordShape, text, file, RECORD_FIX);
  if (stored && !stored.ok) return stored.diagnostics;
  const { blocking, ifConfigured } = checked.value;
  const [record, services] = [stored?.value ?? null, qaServices.value];
  if (services.length > 0) return qaObstacles(record, { source: source.digest ?? undefined, services }, blocking);
  return [...(ifConfigured ? [] : [unconfigured()]), ...(record ? openIssues(record, blocking) : [])];
}
