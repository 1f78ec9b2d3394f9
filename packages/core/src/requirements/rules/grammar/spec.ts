// Reads and checks a main spec, and describes it as plain data.

import { expectOptions } from '../../../base/arguments.ts';
import { expectString } from '../../../base/error.ts';
import { error, info, warning } from '../../../base/report.ts';
import { asWarnings, type Diagnostic, defined, type Result } from '../../../base/result.ts';
import { clip, toLf } from '../../../base/text.ts';
import { proseOf } from '../../../markdown/prose.ts';
import { type Dialect, dialectOf, isDeltaKind, type SpecWords, sectionKind } from './dialect.ts';
import { type Entry, keyOf, readDocument, type SpecDocument, scenarioName, statementOf, stepsOf } from './document.ts';
import {
  checkComments,
  checkHeadingForm,
  checkMarkup,
  checkRequirement,
  openSpecDiffers,
} from './requirement-checks.ts';

/** A main spec, read. */
export interface SpecFile extends SpecDocument {
  requirements: Entry[];
  /** The first requirement with each key. */
  byKey: Map<string, Entry>;
  /** The keys that more than one requirement has. */
  repeated: Set<string>;
  diagnostics: Diagnostic[];
}

export const PLACEHOLDER = 'TBD - created by archiving change';
const SHORT_PURPOSE = 50;

export function readSpec(text: string, dialect: Dialect, file?: string): SpecFile {
  const document = readDocument(text, dialect, file);
  const spec: SpecFile = Object.assign(document, {
    requirements: [],
    byKey: new Map(),
    repeated: new Set<string>(),
    diagnostics: [],
  });
  const found = spec.diagnostics;
  const deltaSections = document.sections.filter(({ kind }) => isDeltaKind(kind));
  const home = document.sections.find(({ kind }) => kind === 'requirements');
  checkMarkup(document, found);
  checkComments(document, found, info);
  checkPurpose(document, found);
  for (const { heading } of deltaSections) {
    const place = {
      file,
      line: heading.line,
      fix: 'Call repair, which rewrites the heading and keeps the requirements.',
    };
    found.push(error('delta-heading-in-spec', `"${heading.title}" belongs in a delta, not in a main spec.`, place));
  }
  for (const { kind, heading } of document.sections) if (kind) checkHeadingForm(document, heading, found);

  for (const entry of document.entries) {
    const { name, line, section } = entry;
    const isInRequirements =
      section?.kind === 'requirements' || section?.kind === 'added' || section?.kind === 'modified';
    if (entry.form === 'group' && section?.kind === 'requirements') {
      found.push(
        openSpecDiffers(
          document,
          line,
          `takes the heading "${clip(name)}" for a requirement with no scenario, and rejects this spec`,
          'Use bold text for a group.',
        ),
      );
    } else if (
      entry.form === 'group' &&
      sectionKind(dialect, name) === 'requirements' &&
      line < (home?.heading.line ?? 0)
    ) {
      found.push(
        openSpecDiffers(
          document,
          line,
          'takes this heading for the Requirements section, and rejects this spec',
          'Give it another title.',
        ),
      );
    }
    if (entry.form === 'group' || (!isInRequirements && (entry.form === 'bare' || isDeltaKind(section?.kind))))
      continue;
    if (!isInRequirements) {
      const fix = `Move it under "## ${dialect.titles.requirements}", or lower the heading above it to level 3.`;
      found.push(
        error('requirement-outside', `"${clip(name)}" is outside the Requirements section.`, { file, line, fix }),
      );
    }
    const key = keyOf(name);
    const first = spec.byKey.get(key);
    if (first) {
      spec.repeated.add(key);
      found.push(
        error('requirement-duplicate', `"${clip(name)}" also stands at line ${first.line}.`, {
          file,
          line,
          fix: 'Join the two, or rename one.',
        }),
      );
    } else spec.byKey.set(key, entry);
    spec.requirements.push(entry);
    checkHeadingForm(document, entry.heading, found);
    checkRequirement(document, entry, found);
  }
  if (spec.requirements.length === 0 && deltaSections.length === 0) {
    const { requirements, requirement } = dialect.titles;
    const fix = `Under "## ${requirements}", add "### ${requirement}: <name>".`;
    found.push(
      error('requirements-missing', `This spec has no ${home ? 'requirement' : 'Requirements section'}.`, {
        file,
        line: home?.heading.line ?? 1,
        fix,
      }),
    );
  }
  return spec;
}

export function purposeOf({ text, outline, sections }: SpecDocument): string {
  const section = sections.find(({ kind }) => kind === 'purpose');
  return section ? toLf(proseOf(text, outline, section.heading.end, section.end)) : '';
}

function checkPurpose(document: SpecDocument, found: Diagnostic[]): void {
  const purpose = purposeOf(document);
  const line = document.sections.find(({ kind }) => kind === 'purpose')?.heading.line ?? 1;
  const place = {
    file: document.file,
    line,
    fix: `Under "## ${document.dialect.titles.purpose}", say in a sentence or two what this capability is for.`,
  };
  if (purpose === '') found.push(error('purpose-missing', 'This spec has no Purpose.', place));
  else if (
    purpose.includes(PLACEHOLDER) ||
    /^(?:TBD|TODO)\b/.test(purpose) ||
    /^(?:tbd|todo) ?(?:\p{P}|\n|$)/iu.test(purpose)
  ) {
    found.push(warning('purpose-placeholder', 'The Purpose is a placeholder.', place));
  } else if (
    purpose.length < SHORT_PURPOSE &&
    purpose.replace(/[\u3040-\u9fff\uac00-\ud7af]/g, '...').length < SHORT_PURPOSE
  ) {
    found.push(warning('purpose-short', `The Purpose is under ${SHORT_PURPOSE} characters.`, place));
  }
}

/** One example of a requirement. */
export interface Scenario {
  name: string;
  line: number;
  /** The text under its heading. */
  steps: string;
}

/** A requirement of a spec or a delta. */
export interface Requirement {
  name: string;
  line: number;
  statement: string;
  scenarios: Scenario[];
  /** The whole block as it stands in the file. */
  text: string;
}

/** What a capability must do. */
export interface Spec {
  title?: string;
  purpose: string;
  requirements: Requirement[];
}

export const describeRequirement = (document: SpecDocument, entry: Entry): Requirement => ({
  name: entry.name,
  line: entry.line,
  statement: toLf(statementOf(document, entry)),
  scenarios: entry.scenarios.map(({ title, line }, i) => ({
    name: scenarioName(document.dialect, title),
    line,
    steps: toLf(stepsOf(document, entry, i)).trim(),
  })),
  text: document.text.slice(entry.start, entry.end),
});

export const describeSpec = (spec: SpecFile): Spec =>
  defined({
    title: spec.sections.find(({ heading }) => heading.level === 1)?.heading.title,
    purpose: purposeOf(spec),
    requirements: spec.requirements.map((entry) => describeRequirement(spec, entry)),
  });

/** Options of `parseSpec` and `parseDelta`. */
export interface ParseOptions {
  /** The name to give in diagnostics. */
  file?: string;
  /** The `spec` key of a schema. */
  words?: SpecWords;
}

/** Reads a main spec. It fails only on conflict markers, or an open fence or comment; other faults are warnings beside the value. */
export function parseSpec(text: string, options: ParseOptions = {}): Result<Spec> {
  expectString(text, 'The spec');
  expectOptions(options, { file: 'text', words: 'object' });
  const { file, words } = options;
  const spec = readSpec(text, dialectOf(words), file);
  if (spec.diagnostics.some(({ code }) => code === 'unclosed-block' || code === 'conflict-markers'))
    return { ok: false, diagnostics: spec.diagnostics };
  return { ok: true, value: describeSpec(spec), diagnostics: asWarnings(spec.diagnostics) };
}
