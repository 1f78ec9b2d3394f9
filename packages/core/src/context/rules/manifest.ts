// The format of a role's manifest.

import { conflictMarkers } from '../../base/conflict-markers.ts';
import { isRecord, jsonLines } from '../../base/json.ts';
import { normalizePath } from '../../base/paths.ts';
import { error } from '../../base/report.ts';
import { type Diagnostic, defined } from '../../base/result.ts';
import { clip } from '../../base/text.ts';

/** One line of a role manifest: a file or folder that the role reads first. */
export interface ManifestEntry {
  /** Relative to the project root. A folder stands for the Markdown files directly in it. */
  file: string;
  type?: 'file' | 'directory';
  reason?: string;
}

export interface Manifest {
  entries: (ManifestEntry & { line: number })[];
  /** An error for each line that was left out. */
  diagnostics: Diagnostic[];
}

export function parseManifest(text: string, manifest: string): Manifest {
  const parsed: Manifest = { entries: [], diagnostics: conflictMarkers(text, 'manifest-line', { file: manifest }) };
  for (const { line, data } of jsonLines(text)) {
    const entry = toEntry(data);
    const fix = 'Write one object on the line, such as {"file": "docs/api.md", "reason": "API rules"}.';
    if (typeof entry === 'string')
      parsed.diagnostics.push(error('manifest-line', entry, { file: manifest, line, fix }));
    else parsed.entries.push({ ...entry, line });
  }
  return parsed;
}

/** Gives the fault as text. */
function toEntry(data: unknown): ManifestEntry | string {
  if (!isRecord(data)) return 'This line is not a JSON object.';
  const { file, type, reason } = data;
  if (typeof file !== 'string' || file.trim() === '') return 'This entry has no "file".';
  const path = normalizePath(file.trim());
  if (path === null) return `"${clip(file)}" leads outside the project.`;
  if (type != null && type !== 'file' && type !== 'directory') return '"type" must be "file" or "directory".';
  if (reason != null && typeof reason !== 'string') return '"reason" must be text.';
  return defined<ManifestEntry>({ file: path || '.', type: type ?? undefined, reason: reason?.trim() || undefined });
}

export const manifestLines = (entries: readonly ManifestEntry[]): string[] =>
  entries.map(({ file, type, reason }) => JSON.stringify({ file, type, reason }));
