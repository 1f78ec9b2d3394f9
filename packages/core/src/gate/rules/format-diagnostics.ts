// Writes diagnostics for a person, for GitHub Actions, or as SARIF.

import { expectOptions } from '../../base/arguments.ts';
import { SpecrailError, wrongValue } from '../../base/error.ts';
import { join, normalizePath } from '../../base/paths.ts';
import { formatDiagnostics as asText, type Diagnostic } from '../../base/result.ts';

/** Options of `formatDiagnostics`. */
export interface FormatOptions {
  /** `github` gives workflow commands that annotate a pull request, and `sarif` a SARIF 2.1.0 log. Default `text`. */
  format?: 'text' | 'github' | 'sarif';
  /** The project's folder from the root of the repository. It is put before each file. */
  folder?: string;
}

const withFix = ({ message, fix }: Diagnostic): string => (fix ? `${message}\nFix: ${fix}` : message);

function annotation(diagnostic: Diagnostic): string {
  const { severity, code, file, line } = diagnostic;
  const properties = Object.entries({ file, line: file && line, title: code }).flatMap(([name, value]) =>
    value ? `${name}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}` : [],
  );
  const message = withFix(diagnostic).replace(/[%\r\n]/g, encodeURIComponent);
  return `::${severity === 'info' ? 'notice' : severity} ${properties.join(',')}::${message}`;
}

/** Half of a surrogate pair has no encoding. */
const uriOf = (path: string): string =>
  path
    .replace(/\p{Surrogate}/gu, '\ufffd')
    .split('/')
    .map(encodeURIComponent)
    .join('/');

function sarif(diagnostics: readonly Diagnostic[], folder: string): string {
  const results = diagnostics.map((diagnostic) => {
    const { code, severity, file, line } = diagnostic;
    // GitHub rejects a whole log for one result with no location.
    const artifactLocation = { uri: uriOf(file || folder || '.') };
    return {
      ruleId: code,
      level: severity === 'info' ? 'note' : severity,
      // In a SARIF message, square brackets can make a link.
      message: { text: withFix(diagnostic).replace(/\[([^[\]]*)\](?=\()/g, '\\[$1\\]') },
      locations: [{ physicalLocation: { artifactLocation, region: file && line ? { startLine: line } : undefined } }],
    };
  });
  const rules = Array.from(new Set(diagnostics.map(({ code }) => code)), (id) => ({ id }));
  const runs = [{ tool: { driver: { name: 'specrail', rules } }, results }];
  return JSON.stringify({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs }, null, 2);
}

/** Writes diagnostics as text, as GitHub annotations or as SARIF. The text has a line for each diagnostic, and one more for its fix: `file:line: severity code: message`. */
export function formatDiagnostics(diagnostics: readonly Diagnostic[], options?: FormatOptions): string {
  if (!Array.isArray(diagnostics) || !diagnostics.every((one) => typeof one?.message === 'string'))
    throw wrongValue(
      'formatDiagnostics takes a list of diagnostics, such as the "diagnostics" of a result.',
      diagnostics,
    );
  // As a callback of `map`, it is given an index.
  if (options === undefined || typeof options === 'number') return asText(diagnostics);
  expectOptions(options, { format: ['text', 'github', 'sarif'], folder: 'text' });
  const folder = normalizePath(options.folder ?? '');
  if (folder === null) throw new SpecrailError('misuse', '"folder" must be a path from the root of the repository.');
  const placed = diagnostics.map((one) => (one.file ? { ...one, file: join(folder, one.file) } : one));
  if (options.format === 'sarif') return sarif(placed, folder);
  return options.format === 'github' ? placed.map(annotation).join('\n') : asText(placed);
}
