import type { Diagnostic } from '../../base/result.ts';
import { parseStored } from '../../base/shape.ts';
import type { ArgumentsOf } from '../../schema/rules/guard-arguments.ts';
import type { FactsWith } from '../../workflow/rules/facts.ts';
import { unconfigured } from '../codes.ts';
import { QA_FILE_FIX, qaFile, qaRecordShape } from './qa-record.ts';
import { openIssues, qaObstacles } from './qa-status.ts';

/**
 * QA is clean for the source and the services as they are now. `blocking` names the severities that count.
 * `ifConfigured` passes a project with no service, unless a service that it once had left an issue open.
 */
export function qaClean(
  { files, folder, source, qaServices }: FactsWith<'files' | 'source' | 'qaServices'>,
  { blocking, ifConfigured }: ArgumentsOf<'qa-clean'>,
): Diagnostic[] {
  if (!qaServices.ok) return qaServices.diagnostics;
  const file = qaFile(folder);
  const text = files[file];
  const stored = text === undefined ? undefined : parseStored(qaRecordShape, text, file, QA_FILE_FIX);
  if (stored && !stored.ok) return stored.diagnostics;
  const [record, services] = [stored?.value ?? null, qaServices.value];
  if (services.length > 0) return qaObstacles(record, { source: source.digest ?? undefined, services }, blocking);
  return [...(ifConfigured ? [] : [unconfigured()]), ...(record ? openIssues(record, blocking) : [])];
}
