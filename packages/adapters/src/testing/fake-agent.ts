// An agent that plays the implementer and the reviewers of a task loop.

import type { DispatchStep, Finding, RunAgent } from '@specrail/core';
import { expectOptions } from '@specrail/core/internal';
import type { MemoryProject } from './memory-project.ts';

/** Options of `fakeAgent`. */
export interface FakeAgentOptions {
  /** What a reviewer reports at this step. Default: nothing. */
  findings?(step: DispatchStep): readonly Finding[] | undefined;
}

export const textAt = async ({ fs }: MemoryProject, path: string): Promise<string> =>
  new TextDecoder().decode((await fs.read(path)) ?? undefined);

const listed = (findings: readonly Finding[]): string =>
  findings
    .map(({ severity, file, line = 1, message }) => `- [${severity}] ${file ? `${file}:${line} - ` : ''}${message}`)
    .join('\n') || 'None';

/**
 * Plays every role of the task loop, for `runPlan`. An implementer commits `src/task-<id>.txt` and writes its report,
 * a reviewer approves, and a re-review finds every finding addressed. Wrap it to answer a step yourself.
 */
export function fakeAgent(project: MemoryProject, options: FakeAgentOptions = {}): RunAgent {
  expectOptions(options, { findings: 'function' });
  const { findings } = options;
  return async (step) => {
    const { id, task, inputs } = step;
    if (inputs.role === 'implementer' || inputs.role === 'fixer') {
      project.fs.put({
        [`src/task-${task}.txt`]: `Written at step ${id}.\n`,
        [inputs.report]: `${await textAt(project, inputs.report)}Tests: all\nCommand: run the tests\nOutput: passed\n`,
      });
      project.git.commit(`Task ${task}`);
      return 'Status: DONE';
    }
    const issues = `### Issues\n${listed(findings?.(step) ?? [])}\n`;
    if (inputs.role !== 're-review')
      return `### Spec Compliance\n✅\n${issues}### Assessment\nTask quality: Approved\nReady to merge: Yes`;
    const open = (await textAt(project, inputs.findings)).matchAll(/^## (F\d+)/gm);
    return `${Array.from(open, ([, finding]) => `- ${finding}: ADDRESSED\n`).join('')}${issues}### Assessment\nVerdict: Approved`;
  };
}
