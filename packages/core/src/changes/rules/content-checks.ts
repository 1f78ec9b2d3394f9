// Checks an artifact's text against what its schema asks of it.

import { entryOf } from '../../base/memo.ts';
import { error } from '../../base/report.ts';
import { type Diagnostic, pushAll } from '../../base/result.ts';
import { fold } from '../../base/suggest.ts';
import { clip, oneLine, quoteAll, stripBom } from '../../base/text.ts';
import { parseYaml } from '../../base/yaml/parse.ts';
import { readFrontMatter } from '../../markdown/front-matter.ts';
import { scan } from '../../markdown/scan.ts';
import { type Line, linesOf, saysNothing, verdictsIn } from '../../markdown/statements.ts';
import { findingsIn } from '../../review/rules/finding.ts';
import type { JsonSchemaCheck } from '../../schema/json-schema.ts';
import type { Artifact } from '../../schema/rules/definition.ts';

type Checks = NonNullable<Artifact['checks']>;
type VerdictChecks = Pick<Checks, 'verdict' | 'blockingFindings'>;

/** An `artifact-content` error means that the file is not finished. An `artifact-blocks` error is what a finished one says. */
export function checkContent(checks: Checks, file: string, text: string, checkJson?: JsonSchemaCheck): Diagnostic[] {
  const found: Diagnostic[] = [];
  const unfinished = (message: string, fix: string, line?: number): void => {
    found.push(error('artifact-content', message, { file, line, fix }));
  };
  const { headings = [], verdict, blockingFindings, settled = [] } = checks;
  const isProse = headings.length + settled.length > 0 || verdict || blockingFindings;
  const lines = isProse ? linesOf(text) : [];
  const sections = sectionsOf(text, [...headings, ...settled]);
  for (const heading of new Set(headings)) {
    if (!sections.has(headingKey(heading)))
      unfinished(`The heading "${heading}" is missing.`, `Add a section "${heading}".`);
  }
  const within = (heading: string, { number }: Line): boolean =>
    sections.get(headingKey(heading))?.some(({ from, to }) => number >= from && number < to) ?? false;
  for (const heading of settled) {
    const starts = new Set(sections.get(headingKey(heading))?.map(({ from }) => from));
    const open = lines.find(
      (line) => !starts.has(line.number) && !saysNothing(line.plain || line.text) && within(heading, line),
    );
    const fix =
      'Settle each point, with the user if need be. Move the answers to another section, and write "None" here.';
    if (open) unfinished(`"${heading}" still lists something: ${clip(open.text)}`, fix, open.number);
  }
  const { verdicts, objections } = judged(lines, checks, file);
  if (verdict && objections.length === 0) {
    const words = quoteAll([...verdict.pass, ...(verdict.fail ?? [])].map((word) => `Verdict: ${word}`));
    const passes = verdicts.filter(({ passes, label }) => passes && OWN_LABEL.test(label));
    for (const heading of headings.filter((one) => sections.has(headingKey(one)))) {
      if (!passes.some(({ lines: [line] }) => within(heading, line)))
        unfinished(`The section "${heading}" has no verdict.`, `End it with one of these lines: ${words}.`);
    }
    if (headings.length === 0 && passes.length === 0)
      unfinished('There is no verdict.', `Add one of these lines: ${words}.`);
  }
  pushAll(found, objections);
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

/** The lines of each named section. One ends at a heading of its level or above, or at the next that is named. */
function sectionsOf(text: string, names: readonly string[]): Map<string, { from: number; to: number }[]> {
  const keys = new Set(names.map(headingKey));
  const sections = new Map<string, { from: number; to: number }[]>();
  let open: { from: number; to: number; level: number } | undefined;
  for (const { title, level, line } of keys.size > 0 ? scan(text).headings : []) {
    const key = headingKey(title);
    if (open && (level <= open.level || keys.has(key))) [open.to, open] = [line, undefined];
    if (!keys.has(key)) continue;
    open = { from: line, to: Infinity, level };
    entryOf(sections, key, () => []).push(open);
  }
  return sections;
}

// Other labels, such as "Status", can fail a document, but cannot pass it.
const OWN_LABEL = /verdict|结论/;

function judged(lines: readonly Line[], { verdict, blockingFindings = [] }: VerdictChecks, file?: string) {
  const verdicts = verdictsIn(lines, verdict ?? { pass: ['PASS'] });
  const objection = (message: string, { number }: Line, fix: string): Diagnostic =>
    error('artifact-blocks', message, { file, line: number, fix });
  const failing =
    verdict && verdicts.find(({ passes, label }) => passes === false || (!passes && OWN_LABEL.test(label)));
  const findings = blockingFindings.length > 0 ? findingsIn(lines, new Set(verdicts.flatMap((one) => one.lines))) : [];
  const objections = findings.flatMap(({ severity, message, opener }) => {
    if (severity === 'unknown') {
      const fix = `Fix it, then review again. If it is slight, mark it "[Minor]". If it is no finding, reword it.`;
      return objection(`A finding of unknown severity is open: ${oneLine(message, 120)}`, opener, fix);
    }
    return severity && blockingFindings.includes(severity)
      ? objection(
          `${severity === 'important' ? 'An' : 'A'} ${severity} finding is open: ${oneLine(message, 120)}`,
          opener,
          'Fix it, then review again.',
        )
      : [];
  });
  const isUnclear = failing && failing.passes !== false;
  if (failing) {
    const fix = isUnclear
      ? `Only a clear ${quoteAll(verdict.pass)} passes. ${WRITE_PLAINLY}`
      : 'Mend what it names, then have it judged again. Every failing verdict counts, so leave out those of earlier runs.';
    objections.unshift(objection(`The verdict is "${clip(failing.said)}".`, failing.lines[0], fix));
  }
  return { verdicts, objections, isUnclear };
}

/** Whether a document holds a verdict that is no clear pass, or a blocking finding. A missing verdict is neither. */
export const isBlocking = (text: string, checks: VerdictChecks): boolean =>
  judged(linesOf(text), checks).objections.length > 0;

/** What a document holds against the work. An unclear verdict is a fault of the document alone. */
export function faultsFound(text: string, checks: VerdictChecks, file: string): Diagnostic[] {
  const { objections, isUnclear } = judged(linesOf(text), checks, file);
  return objections.slice(isUnclear ? 1 : 0);
}

const WRITE_PLAINLY = 'Have its author write the verdict plainly.';

/** Whether a problem of a document is a fault of the work that it judges. */
export const faultsWork = ({ code, fix = '' }: Diagnostic): boolean =>
  code === 'artifact-blocks' && !fix.endsWith(WRITE_PLAINLY);
