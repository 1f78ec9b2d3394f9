// Checks an artifact's text against what its schema asks of it.

import { error } from '../../base/report.ts';
import type { Diagnostic } from '../../base/result.ts';
import { fold } from '../../base/suggest.ts';
import { clip, escapeRegExp, quoteAll, splitLines, stripBom } from '../../base/text.ts';
import { parseYaml } from '../../base/yaml.ts';
import { readFrontMatter } from '../../markdown/front-matter.ts';
import { proseOf } from '../../markdown/prose.ts';
import { scan } from '../../markdown/scan.ts';
import { labelledFindings } from '../../review/rules/finding.ts';
import type { JsonSchemaCheck } from '../../schema/json-schema.ts';
import type { Artifact } from '../../schema/rules/definition.ts';

type Checks = NonNullable<Artifact['checks']>;

/** An `artifact-content` error means that the file is not finished. An `artifact-blocks` error is what a finished one says. */
export function checkContent(checks: Checks, file: string, text: string, checkJson?: JsonSchemaCheck): Diagnostic[] {
  const found: Diagnostic[] = [];
  const unfinished = (message: string, fix: string, line?: number): void => {
    found.push(error('artifact-content', message, { file, line, fix }));
  };
  const titles = new Set(checks.headings && scan(text).headings.map(({ title }) => headingKey(title)));
  for (const heading of checks.headings ?? []) {
    if (!titles.has(headingKey(heading)))
      unfinished(`The heading "${heading}" is missing.`, `Add a section "${heading}".`);
  }
  if (checks.verdict) {
    const { pass, fail = [] } = checks.verdict;
    const verdicts = verdictsIn(text, [...pass, ...fail]);
    const failing = verdicts.find((verdict) => !pass.includes(verdict));
    if (verdicts.length === 0)
      unfinished('There is no verdict.', `Add a line "Verdict: " with one of ${quoteAll([...pass, ...fail])}.`);
    else if (failing !== undefined)
      found.push(
        error('artifact-blocks', `The verdict is "${clip(failing)}".`, {
          file,
          fix: 'Mend what it names, then have it judged again.',
        }),
      );
  }
  for (const finding of checks.blockingFindings ? labelledFindings(text) : []) {
    const message = `A ${finding.severity} finding is open: ${finding.file ? `${finding.file}:${finding.line} ` : ''}${clip(finding.message)}`;
    if (checks.blockingFindings?.includes(finding.severity))
      found.push(error('artifact-blocks', message, { file, fix: 'Fix it, then review again.' }));
  }
  for (const part of ['frontMatter', 'data'] as const) {
    const schema = checks[part];
    if (!schema) continue;
    const what = part === 'data' ? 'The content' : 'The front matter';
    const parsed = part === 'data' ? readData(text, file) : readFrontMatter(text, file);
    if (!parsed.ok)
      for (const { message, line } of parsed.diagnostics) unfinished(message, 'Correct the syntax.', line);
    else
      for (const fault of checkJson?.(schema, parsed.value) ?? [])
        unfinished(`${what} ${fault}.`, "Make it fit the schema's rules.");
  }
  return found;
}

function readData(text: string, file: string): ReturnType<typeof readFrontMatter> {
  if (!/\.json$/i.test(file)) {
    const parsed = parseYaml(text, file);
    return parsed.ok ? { ...parsed, value: parsed.value.data } : parsed;
  }
  try {
    return { ok: true, value: JSON.parse(stripBom(text)), diagnostics: [] };
  } catch (thrown) {
    return {
      ok: false,
      diagnostics: [error('artifact-content', `This is not valid JSON: ${(thrown as Error).message}.`)],
    };
  }
}

const headingKey = (title: string): string =>
  fold(title)
    .replace(/^[#\d. *]+/, '')
    .replace(/[*:：]{1,4}$/, '');

/** Each verdict that the text gives: one of the known words, or the raw text where it is none or several of them. */
function verdictsIn(text: string, words: readonly string[]): string[] {
  const lines = splitLines(proseOf(text, scan(text), 0, text.length))
    .map((line) => fold(line.replace(/[*_`#>|]/g, ' ')).replace(/^- /, ''))
    .filter(Boolean);
  const longestFirst = words.toSorted((a, b) => b.length - a.length);
  const pattern = new RegExp(
    `(?<![a-z])(?:${longestFirst.map((word) => escapeRegExp(fold(word.replaceAll('_', ' ')))).join('|')})(?![a-z])`,
    'g',
  );
  return lines.flatMap((line, i) => {
    const label = /^(?:verdict|结论)(?: ?[:：] ?|$)/.exec(line);
    const said = label ? line.slice(label[0].length) || lines[i + 1] : undefined;
    if (!said) return [];
    const hits = [...said.matchAll(pattern)];
    const isClear =
      hits[0] && !/\p{L}/u.test(said.slice(0, hits[0].index)) && hits.every(([hit]) => hit === hits[0]?.[0]);
    return (isClear && words.find((word) => fold(word.replaceAll('_', ' ')) === hits[0]?.[0])) || said;
  });
}
