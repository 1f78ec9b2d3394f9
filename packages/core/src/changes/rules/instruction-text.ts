// Words the instructions for an artifact, for the work and for the archive.

import { defined } from '../../base/result.ts';
import { bullets, firstFew, oneLine, quoteAll } from '../../base/text.ts';
import { isCounted, isDue, showsId, type Task } from '../../markdown/tasks.ts';
import type { Artifact, Role, Schema } from '../../schema/rules/definition.ts';
import { applyRequires, trackedTasks } from '../../schema/rules/graph.ts';
import { type ArtifactStatus, isSettled, type Status } from './artifact-status.ts';
import { element, wrap } from './prompt.ts';

/** A file or folder to read, and what it is. */
export interface Reading {
  path: string;
  about: string;
}

const MOST_LISTED = 30;

const some = (lines: readonly string[]): string => bullets(firstFew(lines, MOST_LISTED));

export const readingList = (reading: readonly Reading[]): string =>
  some(reading.map(({ path, about }) => oneLine(`${path} (${about})`, 1200)));

interface Common {
  change: string;
  schema: string;
  step: string;
  instruction?: string;
  /** From `config.yaml`. */
  context?: string;
  /** From `config.yaml`: an artifact's `rules`, or an operation's `guidance`. */
  rules: string[];
  role?: Role;
  /** The language for body text. */
  language?: string;
  /** All of the above as a prompt. */
  text: string;
}

/** How to write one artifact. */
export interface ArtifactInstructions extends Common {
  kind: 'artifact';
  status: ArtifactStatus['status'];
  description: string;
  output: string;
  template: string;
  /** Paths to read, never their contents. */
  dependencies: Pick<ArtifactStatus, 'id' | 'status' | 'generates' | 'files'>[];
  unlocks: string[];
}

/** How to do the work. */
export interface ApplyInstructions extends Common {
  kind: 'apply';
  state: 'blocked' | 'ready' | 'done';
  /** The artifacts that must be written first. */
  missing: string[];
  /** The request, the artifacts, the other documents and the conventions, to read. */
  files: string[];
  tasks: Task[];
  /** In a project with `reports`: the scenarios that need tests, and how to name those. */
  tests?: string;
}

/** How to close the change. */
export interface ArchiveInstructions extends Common {
  kind: 'archive';
}

/** What an agent needs for one step. */
export type Instructions = ArtifactInstructions | ApplyInstructions | ArchiveInstructions;

export interface Briefing {
  schema: Schema;
  status: Status;
  context?: string;
  rules: string[];
  reading: Reading[];
  /** For an artifact that judges the work: the source files that the change has changed. */
  changed?: string[];
  /** How tests are to be named, or what they show. */
  tests?: string;
}

function common(
  { schema, status, context, rules }: Briefing,
  step: string,
  owner: { instruction?: string; role?: string } = {},
): Omit<Common, 'text'> {
  const role = schema.roles.find(({ id }) => id === owner.role);
  return defined({
    change: status.id,
    schema: status.schema,
    step,
    instruction: owner.instruction,
    context,
    rules: [...rules],
    role,
    language: schema.language,
  });
}

const FOR_YOU = { note: 'for you to follow; do not copy into any file' };

function prompt(data: Omit<Common, 'text'>, head: string[], tail: string[]): string {
  const { change, schema, step, context, rules, instruction, role, language } = data;
  const middle = [
    element('role', role && (role.instruction ?? role.description ?? role.id), { id: role?.id ?? '' }),
    element('project_context', context, FOR_YOU),
    element('rules', bullets(rules), FOR_YOU),
    element(
      'language',
      language && `Write body text in ${language}. Headings, keywords, paths and names from the code stay as they are.`,
    ),
    element('instruction', instruction),
  ];
  return wrap('instructions', [...head, ...middle, ...tail], { change, schema, step });
}

function demandsOf({ checks = {} }: Artifact): string[] {
  const { headings, verdict, frontMatter, data, verifyLines, settled } = checks;
  return [
    headings && `It must have the headings ${quoteAll(headings)}.`,
    verdict &&
      `${headings ? 'Each of those sections' : 'It'} must have a line "Verdict: " with one of ${quoteAll([...verdict.pass, ...(verdict.fail ?? [])])}.`,
    settled && `It is done only when there is nothing but "None" under ${quoteAll(settled)}.`,
    frontMatter && `Its front matter must fit this JSON Schema: ${JSON.stringify(frontMatter)}`,
    data && `Its content must fit this JSON Schema: ${JSON.stringify(data)}`,
    verifyLines && 'Under each task, add a bullet "- Verify: " with the command or check that proves it.',
  ].filter((line) => typeof line === 'string');
}

export function artifactInstructions(briefing: Briefing, artifact: Artifact, template: string): ArtifactInstructions {
  const byId = new Map(briefing.status.artifacts.map((entry) => [entry.id, entry]));
  const { status, generates, missing, unlocks } = byId.get(artifact.id) as ArtifactStatus;
  const dependencies = artifact.requires.map((needed) => {
    const { id, status, generates, files } = byId.get(needed) as ArtifactStatus;
    return { id, status, generates, files };
  });
  const data = common(briefing, artifact.id, artifact);
  const { reading, changed } = briefing;
  // A later artifact is no ground for an earlier one, while a review judges them all.
  const isListed = (path: string): boolean =>
    (artifact.after ? dependencies : briefing.status.artifacts).some(({ files }) => files.includes(path));
  const besides = reading.filter(({ path }) => !isListed(path));
  const waitsFor = missing.map((id) => (id === 'apply' ? 'the tasks' : `"${id}"`)).join(', ');
  const text =
    status === 'skipped'
      ? wrap('instructions', [element('warning', `This change skips "${artifact.id}". Do not write it.`)], {
          change: data.change,
          step: data.step,
        })
      : prompt(
          data,
          [
            element('warning', waitsFor && `This artifact builds on work that is not finished: ${waitsFor}.`),
            element('task', `Write the artifact "${artifact.id}". ${artifact.description}`),
          ],
          [
            element(
              'dependencies',
              bullets(
                dependencies
                  .filter(({ id, files }) => files.length > 0 || missing.includes(id))
                  .map((entry) => `${entry.id} (${entry.status}): ${entry.files.join(', ') || entry.generates}`),
              ),
              { note: 'read these first' },
            ),
            element('read', readingList(besides)),
            element(
              'work',
              changed &&
                `The change has edited these files. For the diff, call the tool "review" with the action "package" and this change. The tool "checks" runs the tests.\n${some(changed)}`,
            ),
            element('tests', briefing.tests),
            element('output', [generates, ...demandsOf(artifact)].join('\n')),
            element('template', template),
            element('unlocks', unlocks.join(', ')),
          ],
        );
  return {
    kind: 'artifact',
    ...data,
    status,
    description: artifact.description,
    output: generates,
    template,
    dependencies,
    unlocks,
    text,
  };
}

export function applyInstructions(briefing: Briefing, tasks: Task[]): ApplyInstructions {
  const { schema, status } = briefing;
  const needed = new Set(applyRequires(schema));
  const missing = status.artifacts
    .filter((artifact) => needed.has(artifact.id) && !isSettled(artifact))
    .map(({ id }) => id);
  const [open, counted] = [tasks.filter(isDue), tasks.filter(isCounted)];
  const lacksTasks = trackedTasks(schema) !== null && !counted.some(({ text }) => text !== '');
  const state = missing.length > 0 || lacksTasks ? 'blocked' : tasks.length > 0 && open.length === 0 ? 'done' : 'ready';
  const files = briefing.reading.map(({ path }) => path);
  const data = common(briefing, 'apply', schema.apply);
  const aim = {
    blocked:
      missing.length > 0
        ? `Do not start. Missing artifacts: ${missing.join(', ')}.`
        : 'Do not start. There are no tasks yet.',
    ready: 'Implement the change, one task at a time. Tick a task only when it is done and checked.',
    done: 'Every task is done. Ask for the next step.',
  }[state];
  const listed = open.map(({ id, text, verify }) =>
    [showsId({ id }) ? text : `(${id}) ${text}`, ...verify.map((check) => `  - Verify: ${check}`)].join('\n'),
  );
  const progress = `${counted.length - open.length} of ${counted.length} tasks are done.\n${some(listed)}`;
  const text = prompt(
    data,
    [element(state === 'blocked' ? 'warning' : 'task', aim)],
    [element('read', readingList(briefing.reading)), element('tests', briefing.tests), element('progress', progress)],
  );
  return { kind: 'apply', ...data, state, missing, files, tasks, ...defined({ tests: briefing.tests }), text };
}

export function archiveInstructions(briefing: Briefing): ArchiveInstructions {
  const data = common(briefing, 'archive', briefing.schema.archive);
  const aim =
    'Archive the change. That call merges the deltas and moves the folder; do neither by hand. If it refuses, follow each fix.';
  return { kind: 'archive', ...data, text: prompt(data, [element('task', aim)], []) };
}
