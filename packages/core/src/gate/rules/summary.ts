// Writes the gate's summary in Markdown. All that a user wrote stands in a code span or a fence.

import { type Diagnostic, formatDiagnostics } from '../../base/result.ts';
import { clip, counted, encode, firstFew, toLf } from '../../base/text.ts';
import { testId } from '../../coverage/rules/test-id.ts';
import type { BoundTest, ScenarioCoverage } from '../../coverage/types.ts';
import { codeSpan, visible } from '../../markdown/code-span.ts';
import { fenced } from '../../markdown/prose.ts';
import type { GateApproval, GateChange, GateReport, GateRequirement } from '../types.ts';

/** GitHub drops a step's summary that is over 1 MiB. These leave room for the headings, and for a job's own lines. */
const BYTES = { problems: 150_000, requirements: 550_000, names: 100_000, changes: 150_000 };
const MOST = { characters: 300, block: 20_000, tests: 10, files: 10, scenarios: 100, approvals: 50 };

const code = (text: string): string => codeSpan(clip(text, MOST.characters));

const block = (text: string, language: string): string => fenced(visible(toLf(clip(text, MOST.block))), language);

const list = (lines: readonly string[], indent = ''): string => lines.map((line) => `${indent}- ${line}`).join('\n');

/** The texts of the first items, as many as fit. */
function fitting<T>(items: readonly T[], bytes: number, show: (item: T) => string): string[] {
  const shown: string[] = [];
  let left = bytes;
  for (const item of items) {
    const text = show(item);
    left -= encode(text).length + 4;
    if (left < 0) break;
    shown.push(text);
  }
  return shown;
}

const leftOut = (count: number, noun: string): string[] =>
  count > 0 ? [`This summary has no room for ${counted(count, `more ${noun}`)}.`] : [];

function section<T>(title: string, items: readonly T[], bytes: number, noun: string, show: (item: T) => string) {
  const shown = fitting(items, bytes, show);
  return items.length > 0 ? [`## ${title}`, ...shown, ...leftOut(items.length - shown.length, noun)] : [];
}

function testText({ name, suite, outcome, flaky }: BoundTest): string {
  return `${code(testId({ name, suite }))} ${outcome}${flaky ? ' on a retry' : ''}`;
}

const RED = { failed: 'It was seen to fail first.', unreported: 'Its check was seen to fail first.' };

function scenarioText({ scenario, status, edit, why, red, reason, by, tests }: ScenarioCoverage): string {
  const parts = [
    `${code(scenario)}${edit ? ` (${edit})` : ''}: ${status === 'passed' ? status : `**${status}**`}.`,
    why && !reason && code(why),
    red && RED[red],
    by && `By ${code(by)}.`,
    reason && `Reason: ${code(reason)}`,
  ];
  return [parts.filter(Boolean).join(' '), list(firstFew(tests, MOST.tests, testText), '  ')]
    .filter(Boolean)
    .join('\n');
}

const ACTIONS = { added: 'Added', changed: 'Changed', removed: 'Removed' };

const titleOf = ({ action, requirement, capability }: GateRequirement): string =>
  `${ACTIONS[action]}: ${code(requirement)} in ${code(capability)}`;

function requirementText(requirement: GateRequirement): string {
  const { status, was, changes, diff, scenarios } = requirement;
  const by = firstFew(changes, MOST.files, code).join(', ');
  const origin = {
    merged: by ? `Explained by ${by}.` : 'Mended by hand.',
    proposed: `Proposed by ${by}, and not yet in the spec.`,
    unexplained: '**No archive or sync explains this.**',
  }[status];
  return [
    `### ${titleOf(requirement)}`,
    was === undefined ? origin : `${origin} It was named ${code(was)}.`,
    /^[+-]/m.test(diff) && block(diff, 'diff'),
    list(firstFew(scenarios, MOST.scenarios, scenarioText)),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Where there is no room for all diffs, the rest are named. */
function requirementsSection(requirements: readonly GateRequirement[]): string[] {
  if (requirements.length === 0) return [];
  const isUnexplained = ({ status }: GateRequirement): number => Number(status === 'unexplained');
  const ordered = requirements.toSorted((a, b) => isUnexplained(b) - isUnexplained(a));
  const shown = fitting(ordered, BYTES.requirements, requirementText);
  const named = fitting(ordered.slice(shown.length), BYTES.names, titleOf);
  return [
    '## Requirements',
    ...shown,
    ...(named.length > 0 ? ['### With no room for their diffs', list(named)] : []),
    ...leftOut(ordered.length - shown.length - named.length, 'requirement'),
  ];
}

const VIA = { host: 'through the host', user: 'in their own answer', agent: 'as an agent reported' };

function approvalText({ approval, by, via, at, files, source, lapsed }: GateApproval): string {
  const covered = [...firstFew(files, MOST.files, code), ...(source ? ['the source'] : [])].join(', ');
  const given = `${code(by)} approved ${code(approval)} on ${code(at.slice(0, 10))}, ${VIA[via]}.`;
  return [given, covered && `It covers ${covered}.`, lapsed && '**It has lapsed.**'].filter(Boolean).join(' ');
}

function changeText({ id, status, schema, phase, approvals, waivers, reason }: GateChange): string {
  const facts = [
    schema === undefined ? 'It cannot be read.' : `Its schema is ${code(schema)}.`,
    phase !== undefined && status === 'active' && `It is in the phase ${code(phase)}.`,
    reason !== undefined && `It was given up because: ${code(reason)}.`,
    waivers.length > 0 && `**Waived:** ${firstFew(waivers, MOST.files, code).join(', ')}.`,
    approvals.length === 0 && 'No approval is on record.',
  ];
  const given = list(firstFew(approvals, MOST.approvals, approvalText));
  return [`### ${code(id)} (${status})`, facts.filter(Boolean).join(' '), given].filter(Boolean).join('\n\n');
}

function overview(base: string, { commit, requirements, changes, source }: GateReport): string {
  const actions = Object.keys(ACTIONS).flatMap((action) => {
    const { length } = requirements.filter((one) => one.action === action);
    return length > 0 ? `${length} ${action}` : [];
  });
  const parts = [
    `${counted(requirements.length, 'requirement')}${actions.length > 0 ? ` (${actions.join(', ')})` : ''}`,
    counted(changes.length, 'change'),
    counted(source.length, 'source file'),
  ];
  return `Compared with ${code(base)} at ${code(commit.slice(0, 12))}: ${parts[0]}, ${parts[1]} and ${parts[2]}.`;
}

/** With no report, the gate could not compare, and the diagnostics say why. */
export function summaryOf(base: string, diagnostics: readonly Diagnostic[], report?: GateReport): string {
  const [errors = [], warnings = []] = ['error', 'warning'].map((level) =>
    diagnostics.filter(({ severity }) => severity === level),
  );
  const counts = [
    errors.length > 0 && counted(errors.length, 'error'),
    warnings.length > 0 && counted(warnings.length, 'warning'),
  ]
    .filter(Boolean)
    .join(' and ');
  const parts = [
    `# The gate ${errors.length > 0 || !report ? 'failed' : 'passed'}${counts && `, with ${counts}`}`,
    report ? overview(base, report) : `The checkout could not be compared with ${code(base)}.`,
    ...section('Problems', [...errors, ...warnings], BYTES.problems, 'problem', (one) =>
      block(formatDiagnostics([one]), 'text'),
    ),
    ...requirementsSection(report?.requirements ?? []),
    ...section('Changes and approvals', report?.changes ?? [], BYTES.changes, 'change', changeText),
  ];
  return `${parts.join('\n\n')}\n`;
}
