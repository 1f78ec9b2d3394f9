// Parses a QA service's reply.

import * as z from 'zod/mini';
import { sha256 } from '../../base/hash.ts';
import { isRecord, parseJson } from '../../base/json.ts';
import { error } from '../../base/report.ts';
import { type Diagnostic, defined, fail, isError, type Result, result } from '../../base/result.ts';
import { checkShape, count, filledText } from '../../base/shape.ts';
import { clip } from '../../base/text.ts';
import { type Finding, type Severity, severityOf } from '../../review/rules/finding.ts';

/** A finding as a QA service reported it. */
export interface Reported extends Finding {
  /** The service's own id. */
  key: string;
  category?: string;
  fixHint?: string;
}

export interface Reply {
  issues: Reported[];
  checks?: { passed: number; failed: number };
}

const maybe = z.optional;
const issueShape = z.looseObject({
  id: maybe(z.union([z.string(), z.number()])),
  severity: z
    .string()
    .check(z.refine((word) => severityOf(word) !== undefined, { message: 'critical, major, minor or suggestion' })),
  message: filledText,
  category: maybe(z.string()),
  file: maybe(z.string()),
  line: maybe(z.union([count, z.string().check(z.regex(/^\d{1,9}$/, 'a line number'))])),
  fix_hint: maybe(z.string()),
});

const replyShape = z.looseObject({
  issues: z.array(issueShape),
  checks: maybe(z.looseObject({ passed: count, failed: count })),
});

/** Reads a list of issues, bare or under `issues`. A service cannot set `status` or `fix_round`. */
export function parseReply(text: string, service: string, file?: string): Result<Reply> {
  const invalid = (why: string): Diagnostic =>
    error('qa-reply-invalid', `The result of "${service}" cannot be used. ${why}`, {
      file,
      fix: 'Have the service give a JSON list of issues, each with "severity", "message" and an "id" of its own.',
    });
  const data = parseJson(text);
  if (data === undefined) return fail([invalid('It is not JSON.')]);
  if (isRecord(data) && data.error) return fail([invalid(`It holds an error: ${clip(JSON.stringify(data.error))}`)]);
  const checked = checkShape(replyShape, Array.isArray(data) ? { issues: data } : data);
  if (!checked.ok)
    return fail(
      checked.diagnostics
        .filter(isError)
        .slice(0, 5)
        .map(({ message }) => invalid(message)),
    );

  const { checks } = checked.value;
  const issues = new Map<string, Reported>();
  const alike = new Map<string, number>();
  for (const { id = '', severity, message, category, file, line, fix_hint: fixHint } of checked.value.issues) {
    let key = String(id).trim();
    if (!key) {
      // The line is left out, since it moves when the code above it is edited.
      const stem = `qa-${sha256(JSON.stringify([category, file, message])).slice(0, 8)}`;
      const place = (alike.get(stem) ?? 0) + 1;
      alike.set(stem, place);
      key = place === 1 ? stem : `${stem}-${place}`;
    }
    if (issues.has(key)) return fail([invalid(`The id "${clip(key)}" stands twice.`)]);
    const where = { file: file?.replaceAll('\\', '/') || undefined, line: Number(line) || undefined };
    issues.set(key, defined({ key, severity: severityOf(severity) as Severity, message, category, ...where, fixHint }));
  }
  if (checks?.failed && issues.size === 0) return fail([invalid('It counts failed checks but lists no issue.')]);
  return result(
    defined({ issues: [...issues.values()], checks: checks && { passed: checks.passed, failed: checks.failed } }),
  );
}
