// The files that an agent is given for its job.

import { oneLine } from '../../base/text.ts';
import { fenced } from '../../markdown/prose.ts';
import type { DispatchInput } from './dispatch.ts';
import {
  FINAL,
  findingsOf,
  isBeingBuilt,
  type LoopFinding,
  type LoopState,
  modelFor,
  type TaskInHand,
} from './loop-state.ts';
import { shortRange } from './package.ts';

/** What a dispatch is made from, beside the state. */
export interface Materials {
  /** The loop's folder of files for agents. */
  folder: string;
  brief: string;
  constraints: string;
  /** The folder of the change that the plan belongs to. */
  documents?: string;
  /** The list of that change's documents, and of the conventions. */
  reading?: string;
  /** For a reviewer, where its range starts. For an implementer, where the commits of an earlier attempt start. */
  since?: string;
  /** Whether a final review reads only what changed after an earlier one. */
  isFollowUp?: boolean;
}

const REOPENED =
  'This task was rewritten after it was finished. Bring its work in line with the text above, if it is not already. The commits since it began also hold later tasks, which are no part of it.\n';
const FOLLOW_UP = 'The rest of this branch has passed its final review. Judge what the package holds, and how it fits.';

const stemOf = (folder: string, task: string): string =>
  `${folder}/${task === FINAL ? FINAL : `task-${task.replace('#', 'item-')}`}`;

export const reportFile = (folder: string, task: string): string => `${stemOf(folder, task)}-report.md`;

export const promptFile = (folder: string): string => `${folder}/prompt.md`;

const packageFile = (folder: string, base: string, head: string): string =>
  `${folder}/review-${shortRange(base, head)}.diff`;

/** Whether the loop named this file. Anything else in its folder is an agent's, and stays. */
export const isMaterialFile = (name: string): boolean =>
  /(?:-(?:brief|report|findings|notes)|^(?:constraints|parked|deferred|reading|prompt))\.md$|^review-.*\.diff$/.test(
    name,
  );

const listed = (findings: LoopFinding[]): string[] =>
  findings.map(({ id, task, severity, status, message, ruling }) => {
    const text = ruling ? `${message}\n\nRuling: ${ruling}` : message;
    return `## ${id}: ${severity}, ${status}, task ${task}\n\n${fenced(text, 'text')}\n`;
  });

/** The inputs of the dispatch that the state waits on, and the text of each file that they name. */
export function materialsOf(
  state: LoopState,
  work: TaskInHand,
  materials: Materials,
): { input: DispatchInput; files: Map<string, string> } {
  const { folder, documents, since } = materials;
  const { plan, settings } = state;
  const { task, stage } = work;
  const stem = stemOf(folder, task);
  const files = new Map<string, string>();
  const file = (path: string, parts: string[]): string => {
    files.set(path, parts.join('\n') || 'None.\n');
    return path;
  };
  const ifAny = (path: string, parts: string[]): string | undefined => (parts[0] ? file(path, parts) : undefined);
  const brief =
    task === FINAL ? plan : file(`${stem}-brief.md`, [materials.brief, ...(work.reopened ? [REOPENED] : [])]);
  const report = reportFile(folder, task);
  const constraints = (): string | undefined => ifAny(`${folder}/constraints.md`, [materials.constraints]);
  const findings = (): string => file(`${stem}-findings.md`, listed(findingsOf(state, 'open')));
  const withStatus = (...wanted: LoopFinding['status'][]): string[] =>
    listed(state.findings.filter(({ status }) => wanted.includes(status)));

  const background = { documents, reading: ifAny(`${folder}/reading.md`, [materials.reading ?? '']) };

  if (isBeingBuilt({ stage })) {
    const inputs = {
      model: work.model,
      task: oneLine(/[\w.]*\w/.exec(work.title)?.[0] === task ? work.title : `${task} ${work.title}`, 200),
      brief,
      report,
      constraints: constraints(),
      ...background,
      notes: ifAny(
        `${stem}-notes.md`,
        work.notes.map((note) => `${fenced(note, 'text')}\n`),
      ),
      parked: ifAny(`${folder}/parked.md`, withStatus('parked')),
      committed: since,
      context: settings.context,
    };
    if (stage === 'implement') return { input: { role: 'implementer', ...inputs }, files };
    return { input: { role: 'fixer', ...inputs, findings: findings(), attempts: work.round - 1 }, files };
  }

  const [base, head] = [since as string, work.head as string];
  const range = {
    model: modelFor(settings, 'reviewerModel'),
    base,
    head,
    package: packageFile(folder, base, head),
    ...background,
  };
  if (stage === 're-review')
    return { input: { role: 're-review', ...range, brief, findings: findings(), report }, files };
  if (task !== FINAL) {
    const scope = work.reviews[0];
    return { input: { role: 'task-review', ...range, scope, brief, constraints: constraints(), report }, files };
  }
  const unreviewed = state.done
    .filter(({ outcome }) => outcome !== 'reviewed')
    .map(
      ({ id, reason }) => `## Task ${id}: not reviewed here\n\n${fenced(reason ?? 'It was done earlier.', 'text')}\n`,
    );
  const deferred = file(`${folder}/deferred.md`, [...withStatus('deferred', 'parked'), ...unreviewed]);
  const model = settings.models.at(-1) as string;
  const description = materials.isFollowUp ? FOLLOW_UP : undefined;
  return { input: { role: 'final-review', ...range, model, plan, deferred, description }, files };
}
