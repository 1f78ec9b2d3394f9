// An agent that plays the implementer and the reviewers of a task loop.

import type { AgentReply, DispatchStep, Finding, ReplyData, RunAgent } from '@specrail/core';
import { expectOptions } from '@specrail/core/internal';
import type { MemoryProject } from './memory-project.ts';

/** Options of `fakeAgent`. */
export interface FakeAgentOptions {
  /** What a reviewer reports at this step. Default: nothing. */
  findings?(step: DispatchStep): readonly Finding[] | undefined;
  /** `text` holds one block of JSON, as a subagent's message does, and is the default. `data` gives `{ data }`. */
  form?: 'text' | 'data';
}

export const textAt = async ({ fs }: MemoryProject, path: string): Promise<string> =>
  new TextDecoder().decode((await fs.read(path)) ?? undefined);

/**
 * Plays every role of the task loop, for `runPlan`. An implementer commits `src/task-<id>.txt` and writes its report,
 * a reviewer approves, and a re-review finds every finding addressed. Wrap it to answer a step yourself.
 */
export function fakeAgent(project: MemoryProject, options: FakeAgentOptions = {}): RunAgent {
  expectOptions(options, { findings: 'function', form: 'text' });
  const { findings, form } = options;
  const reply = (data: ReplyData): AgentReply =>
    form === 'data' ? { data } : `\`\`\`json\n${JSON.stringify(data)}\n\`\`\``;
  return async (step) => {
    const { id, task, inputs } = step;
    if (inputs.role === 'implementer' || inputs.role === 'fixer') {
      project.fs.put({
        [`src/task-${task}.txt`]: `Written at step ${id}.\n`,
        [inputs.report]: `${await textAt(project, inputs.report)}Tests: all\nCommand: run the tests\nOutput: passed\n`,
      });
      project.git.commit(`Task ${task}`);
      return reply({ status: 'DONE' });
    }
    const found = (findings?.(step) ?? []).map(({ severity, message, file, line }) => ({
      severity,
      message,
      file,
      line,
    }));
    if (inputs.role !== 're-review')
      return reply({ verdicts: { spec: 'pass', quality: 'pass', overall: 'pass' }, findings: found });
    const open = (await textAt(project, inputs.findings)).matchAll(/^## (F\d+)/gm);
    const outcomes = Object.fromEntries(Array.from(open, ([, finding]) => [finding, 'addressed'] as const));
    return reply({ verdicts: { overall: 'pass' }, outcomes, findings: found });
  };
}
