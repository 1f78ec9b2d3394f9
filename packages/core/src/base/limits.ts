// The sizes past which input is refused.

import { error } from './report.ts';
import type { Diagnostic } from './result.ts';

/** The size limits. Input past one of them is refused with `limit-exceeded`. */
export const limits = Object.freeze({
  /** Bytes in a file that the library reads. */
  fileBytes: 32 * 1024 * 1024,
  /** Characters in a YAML file. */
  yamlLength: 1024 * 1024,
  /** Aliases in a YAML file, counting those inside other aliases. */
  yamlAliases: 100,
  /** Levels of YAML nesting. */
  yamlDepth: 64,
  /** Artifacts in a schema. */
  artifacts: 1000,
  /** Patterns that the braces of one glob expand to. */
  globExpansion: 256,
  /** Wildcards in one path segment of a glob. */
  globWildcards: 4,
  /** Files found in one walk of a folder. */
  folderFiles: 200_000,
  /** Lines in a requirement that a delta modifies. */
  requirementLines: 5000,
  /** Names in one delta that its spec does not have. */
  absentNames: 500,
  /** Earlier versions of a spec that are searched for a base, in git and in the merge records. Older ones are left out, with no refusal. */
  historyVersions: 200,
});

export function pastLimit(limit: keyof typeof limits, what: string, file?: string, line?: number): Diagnostic {
  const message = `${what} is past the limit of ${limits[limit]} (limits.${limit}).`;
  return error('limit-exceeded', message, { file, line, fix: 'Make it smaller, or split it.' });
}
