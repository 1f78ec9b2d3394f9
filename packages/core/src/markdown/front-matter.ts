// Reads and edits a document's YAML front matter.

import { isRecord } from '../base/json.ts';
import { type Result, result } from '../base/result.ts';
import { lineEndAt, stripBom, withLineEnd } from '../base/text.ts';
import { setYamlKeys } from '../base/yaml/edit.ts';
import { parseYaml } from '../base/yaml/parse.ts';
import { frontMatterOf } from './prose.ts';

/** A document's front matter as data. Empty when it has none. */
export function readFrontMatter(text: string, file?: string): Result<unknown> {
  // The blank line stands for the opening `---`, so that line numbers are the document's.
  const parsed = parseYaml(`\n${frontMatterOf(text)?.yaml ?? ''}`, file);
  return parsed.ok ? result(parsed.value.data ?? {}) : parsed;
}

/** One front-matter value as it was typed, so that a commit id such as `1234e56` stays text. */
export function frontMatterText(text: string, key: string): string | undefined {
  const parsed = parseYaml(frontMatterOf(text)?.yaml ?? '');
  const value = parsed.ok && isRecord(parsed.value.data) ? parsed.value.data[key] : undefined;
  if (!parsed.ok || value === undefined || value === null) return undefined;
  return typeof value === 'string' ? value : parsed.value.sourceOf([key]);
}

export function setFrontMatter(text: string, values: Record<string, string>): string {
  const found = frontMatterOf(text);
  const lineEnd = lineEndAt(text);
  const yaml = withLineEnd(setYamlKeys(found?.yaml ?? '', values), lineEnd);
  if (found) return text.slice(0, found.start) + yaml + text.slice(found.end);
  const body = stripBom(text);
  return `${text.slice(0, text.length - body.length)}---${lineEnd}${yaml}---${lineEnd}${body}`;
}
