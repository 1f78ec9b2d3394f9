// Runs a whole plan through the host's agents.

import { messageOf, SpecrailError } from '../base/error.ts';
import { error } from '../base/report.ts';
import { type Diagnostic, fail, pushAll, type Result } from '../base/result.ts';
import { LONGEST_TIMER_MS } from '../ports/clock.ts';
import type { AgentReply } from './record-answer.ts';
import type { Decision } from './rules/questions.ts';
import type { ReviewOptions } from './start.ts';
import type { DecisionStep, DispatchStep, DoneStep, ReviewStep } from './step.ts';

/** Runs one agent in a fresh context, or resumes `step.resume`. It must stop the agent when `signal` fires. */
export type RunAgent = (step: DispatchStep, options: { signal: AbortSignal }) => AgentReply | Promise<AgentReply>;

/** The step that is about to be taken, and what the move before it had to report. */
export interface ReviewProgress {
  step: ReviewStep;
  diagnostics: Diagnostic[];
}

/** How `runPlan` reaches the host. */
export interface RunPlanOptions extends ReviewOptions {
  /** Runs one agent, and returns its reply. */
  agent: RunAgent;
  /** Answers the loop's questions. Without an answer, the run ends and gives the question back. */
  decide?: (
    step: DecisionStep,
    options: { signal: AbortSignal },
  ) => Decision | undefined | Promise<Decision | undefined>;
  /** Is called with each step, as for a progress display. */
  onProgress?: (progress: ReviewProgress) => void;
  /** Stops the run with `loop-aborted`. A later call resumes it. */
  signal?: AbortSignal;
  /** How long one agent may take, in milliseconds. The default is one hour. */
  timeoutMs?: number;
}

export interface Steps {
  start(options: ReviewOptions): Promise<Result<ReviewStep>>;
  reply(step: number, reply: AgentReply): Promise<Result<ReviewStep>>;
  decide(step: number, decision: Decision): Promise<Result<ReviewStep>>;
}

const HOUR_MS = 3_600_000;
/** Calls the host, and stops waiting when its signal fires, whether or not the host listens. */
async function callHost<T>(
  call: (options: { signal: AbortSignal }) => T | Promise<T>,
  outer: AbortSignal | undefined,
  timeoutMs: number,
): Promise<T | undefined> {
  const controller = new AbortController();
  const { signal } = controller;
  const stop = (): void => controller.abort(outer?.reason);
  const timer = timeoutMs > LONGEST_TIMER_MS ? undefined : setTimeout(stop, timeoutMs);
  outer?.addEventListener('abort', stop);
  let grace: ReturnType<typeof setTimeout> | undefined;
  // One turn of the event loop lets an answer that is already on its way be recorded.
  const stopped = new Promise<undefined>((resolve) => {
    signal.addEventListener('abort', () => {
      grace = setTimeout(() => resolve(undefined), 0);
    });
  });
  try {
    return await Promise.race([call({ signal }), stopped]);
  } finally {
    clearTimeout(timer);
    clearTimeout(grace);
    outer?.removeEventListener('abort', stop);
  }
}

export async function drive(steps: Steps, options: RunPlanOptions): Promise<Result<DoneStep | DecisionStep>> {
  if (typeof options?.agent !== 'function') throw new SpecrailError('misuse', 'runPlan needs an "agent" function.');
  const { agent, decide, onProgress, signal, timeoutMs = HOUR_MS, ...settings } = options;
  const diagnostics: Diagnostic[] = [];
  for (let outcome = await steps.start(settings); ; ) {
    pushAll(diagnostics, outcome.diagnostics);
    if (!outcome.ok) return fail(diagnostics);
    const step = outcome.value;
    onProgress?.({ step, diagnostics: outcome.diagnostics });
    if (step.kind === 'done') return { ok: true, value: step, diagnostics };
    if (signal?.aborted) break;
    if (step.kind === 'decision') {
      const decision = await callHost((given) => decide?.(step, given), signal, Infinity);
      if (!decision && signal?.aborted) break;
      if (!decision) return { ok: true, value: step, diagnostics };
      outcome = await steps.decide(step.id, decision);
    } else {
      const reply = await callHost(async (given) => (await agent(step, given)) ?? '', signal, timeoutMs).catch(
        (thrown: unknown) => (signal?.aborted ? undefined : { failure: messageOf(thrown) }),
      );
      if (reply === undefined && signal?.aborted) break;
      outcome = await steps.reply(step.id, reply ?? { failure: `It took longer than ${timeoutMs} ms.` });
    }
  }
  return fail([
    ...diagnostics,
    error('loop-aborted', 'The run was stopped.', { fix: 'Run the plan again to resume it.' }),
  ]);
}
