// Reports a merge's losses, as errors unless the delta lists them under DROPPED.

import { error, info } from '../../../base/report.ts';
import type { Diagnostic } from '../../../base/result.ts';
import { clip } from '../../../base/text.ts';
import type { DeltaFile, Operation } from '../grammar/delta.ts';
import { type Drop, dropKey } from '../grammar/delta-entries.ts';
import { keyOf } from '../grammar/document.ts';
import { titleKey } from '../grammar/parts.ts';
import type { Losses } from './loss.ts';

export const dropsFor = ({ drops }: DeltaFile, { from, to }: Operation): Drop[] =>
  [from, to].flatMap((name) => drops.get(keyOf(name ?? '')) ?? []);

export const declaresScenario = (drops: Drop[], name: string): boolean =>
  drops.some(({ scenarios }) => scenarios.has(titleKey(name)));

const LONGEST_QUOTE = 4000;

/** Tests whether a `Text:` gives the start of this unit or line, or quotes it whole among other sentences. */
function declaredBy(line: string): (start: string) => boolean {
  const content = dropKey(line.slice(0, LONGEST_QUOTE));
  const isSentence = /[.!?。！？]$/.test(content);
  const isQuoted = (start: string): boolean =>
    isSentence && [...'.!?。！？'].some((stop) => `.${start}`.includes(stop + content));
  return (start) => start !== '*' && (content.startsWith(start) || isQuoted(start));
}

export function declaresLine(drops: Drop[], line: string): boolean {
  if (drops.length === 0) return false;
  const fits = declaredBy(line);
  return drops.some(({ text }) => text.some(fits));
}

/** The drops, less each `Text:` that names one of these lines. */
export function withoutThoseNaming(drops: Drop[], lines: readonly string[]): Drop[] {
  if (drops.length === 0) return drops;
  const tests = lines.map(declaredBy);
  return drops.map((drop) => ({ ...drop, text: drop.text.filter((start) => !tests.some((fits) => fits(start))) }));
}

const declaresText = (drops: Drop[], { text, within }: Losses['lines'][number]): boolean =>
  drops.some((drop) => drop.text.includes('*')) || [text, ...within].some((line) => declaresLine(drops, line));

/** The entries that `## DROPPED` lacks for these losses. */
export const undeclared = (drops: Drop[], { scenarios, lines }: Losses): string[] => [
  ...scenarios.flatMap((name) => (declaresScenario(drops, name) ? [] : `Scenario: ${name}`)),
  ...lines.flatMap((line) => (declaresText(drops, line) ? [] : `Text: ${line.text.trim()}`)),
];

/** Refuses each loss that the delta does not declare. */
export function reportLosses(delta: DeltaFile, operation: Operation, losses: Losses, found: Diagnostic[]): void {
  if (losses.scenarios.length + losses.lines.length + losses.renamed.length === 0) return;
  const name = operation.to ?? '';
  const drops = dropsFor(delta, operation);
  const place = { file: delta.file, line: operation.line };
  const declaring = (entry: string): string =>
    `Copy it into the block. If it goes on purpose, list it in this delta under "## DROPPED" as "- Requirement: ${name}" with "- ${entry}" below.`;
  // What the author declares as dropped was not renamed, however like a new scenario it is.
  const replaced = new Set(losses.renamed.map(({ from }) => from).filter((from) => declaresScenario(drops, from)));
  for (const { from, to } of losses.renamed) {
    if (replaced.has(from)) continue;
    found.push(info('scenario-renamed', `In "${clip(name)}", the scenario "${from}" is renamed to "${to}".`, place));
  }
  for (const scenario of [...losses.scenarios, ...replaced]) {
    const message = `"${clip(name)}" loses the scenario "${scenario}".`;
    if (declaresScenario(drops, scenario)) found.push(info('dropped-on-purpose', message, place));
    else found.push(error('scenario-dropped', message, { ...place, fix: declaring(`Scenario: ${scenario}`) }));
  }
  for (const line of losses.lines) {
    const { scenario, text, isItem, within } = line;
    if (replaced.has(scenario)) continue;
    const message = `${scenario ? `The scenario "${scenario}"` : 'The statement'} of "${clip(name)}" loses a ${within.length > 0 ? 'line' : 'sentence'}: ${isItem ? '- ' : ''}${clip(text, 300)}`;
    if (declaresText(drops, line)) found.push(info('dropped-on-purpose', message, place));
    else found.push(error('text-dropped', message, { ...place, fix: declaring(`Text: ${text.slice(0, 60)}`) }));
  }
}
