// The format of a task loop's state.

import * as z from 'zod/mini';
import { count } from '../../base/shape.ts';
import { workShape as ownWorkShape } from '../../changes/rules/work-mark.ts';
import { severityShape } from '../../schema/rules/definition.ts';
import { modelShape } from './dispatch.ts';
import type { ReviewFinding } from './finding.ts';

/** The id under which the final review and its one fix wave run. */
export const FINAL = 'final';

const maybe = z.optional;
const text = z.string();
const texts = z.array(text);
export const settingsShape = z.object({
  models: z.array(modelShape).check(z.minLength(1)),
  implementerModel: maybe(text),
  reviewerModel: maybe(text),
  reviewers: maybe(z.enum(['one', 'two'])),
  taskWords: maybe(z.array(text.check(z.minLength(1)))),
  context: maybe(text),
});

const findingShape = z.object({
  id: text,
  task: text,
  severity: severityShape,
  message: text,
  file: maybe(text),
  line: maybe(z.number()),
  label: maybe(z.enum(['plan-mandated', 'cannot-verify', 'concern'])),
  status: z.enum(['undecided', 'open', 'escalated', 'addressed', 'deferred', 'parked', 'dismissed']),
  ruling: maybe(text),
});

/** A finding that the loop keeps. Its status changes; it is never removed. */
export type LoopFinding = ReviewFinding & {
  /** `F1`, `F2` and so on. */
  id: string;
  /** The task's id, or `final`. */
  task: string;
  status: z.infer<typeof findingShape>['status'];
  /** The reason given with the last decision about it. */
  ruling?: string;
};

/** The commit that the final review passed, and the change's source and own diff when they were last seen to match. */
const passShape = z.object({ head: text, digest: maybe(text), modes: maybe(z.boolean()), work: maybe(ownWorkShape) });

export const taskInHandShape = z.object({
  task: text,
  title: text,
  stage: z.enum(['implement', 'review', 'fix', 're-review', 'settle']),
  /** HEAD before the first dispatch. */
  base: text,
  /** The head that the waiting review is for. */
  head: maybe(text),
  /** The head that the last review saw. */
  reviewed: maybe(text),
  /** The task's text as its review saw it, from `wordingOf`. */
  wording: maybe(text),
  /** Whether the task was finished once, under another text. */
  reopened: maybe(z.boolean()),
  /** For a final review, the one before it. What that passed is not read again. */
  passed: maybe(passShape),
  /** The reviews still to come. */
  reviews: z.array(z.enum(['both', 'spec', 'quality'])),
  round: count,
  /** Whether the waiting re-review closes a fix round. */
  fixed: maybe(z.boolean()),
  model: text,
  agent: maybe(text),
  /** Edits that were uncommitted before the task, and so are not its business. */
  dirty: z.array(z.object({ path: text, id: text })),
  /** The report as the last accepted reply left it. */
  report: maybe(z.object({ length: count, hash: text })),
  /** What was wrong with each unusable reply in a row. */
  problems: texts,
  /** Answers to the implementer's questions. */
  notes: texts,
  halt: maybe(z.object({ about: z.enum(['needs-context', 'blocked', 'stalled']), text })),
});

export const stateShape = z.object({
  version: z.literal(1),
  plan: text,
  settings: settingsShape,
  /** Where the final review's range starts. */
  base: text,
  /** Counts transitions, so that a late or repeated answer is known for what it is. */
  step: count,
  /** Every task id that the plan has had. */
  planned: texts,
  done: z.array(
    z.object({
      id: text,
      title: text,
      outcome: z.enum(['reviewed', 'earlier', 'skipped']),
      reason: maybe(text),
      wording: maybe(text),
      base: maybe(text),
    }),
  ),
  findings: z.array(findingShape),
  work: maybe(taskInHandShape),
  finished: maybe(passShape),
});

export type LoopState = z.infer<typeof stateShape>;
export type TaskInHand = z.infer<typeof taskInHandShape>;
export type Pass = z.infer<typeof passShape>;
export type LoopSettings = z.infer<typeof settingsShape>;

/** Whether the task is with its implementer, and not with a reviewer. */
export const isBeingBuilt = ({ stage }: Pick<TaskInHand, 'stage'>): boolean => stage === 'implement' || stage === 'fix';

export const roundsFor = (task: string): number => (task === FINAL ? 1 : 5);

export const findingsOf = ({ findings, work }: LoopState, status: LoopFinding['status']): LoopFinding[] =>
  findings.filter((one) => one.task === work?.task && one.status === status);

/** The middle tier, or the upper of two, unless the settings name one. */
export const modelFor = (settings: LoopSettings, job: 'implementerModel' | 'reviewerModel'): string =>
  settings[job] ?? (settings.models[Math.floor(settings.models.length / 2)] as string);

export const reviewsFor = ({ reviewers }: LoopSettings, task: string): TaskInHand['reviews'] =>
  reviewers === 'two' && task !== FINAL ? ['spec', 'quality'] : ['both'];

export function newWork(
  state: LoopState,
  task: { id: string; title: string },
  base: string,
  dirty: TaskInHand['dirty'],
): TaskInHand {
  return {
    task: task.id,
    title: task.title,
    stage: task.id === FINAL ? 'review' : 'implement',
    base,
    reviews: reviewsFor(state.settings, task.id),
    round: 0,
    model: modelFor(state.settings, 'implementerModel'),
    dirty,
    problems: [],
    notes: [],
  };
}
