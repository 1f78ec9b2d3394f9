// The methods of QA, and what it gives to guards and to `resume`.

import * as z from 'zod/mini';
import { error } from '../base/report.ts';
import { attempt, orRefuse, type Result, refuse } from '../base/result.ts';
import { checkShape, filledText } from '../base/shape.ts';
import { logAlways, writeChange } from '../changes/change-log.ts';
import { type ChangeWithState, loadWithState } from '../changes/load-state.ts';
import type { Environment } from '../store/environment.ts';
import type { Contributions, FactReaders } from '../store/feature.ts';
import { leniently, read, type Session } from '../store/session.ts';
import { qaServiceNames, qaStatus, readQa } from './read-qa.ts';
import type { QaFacts } from './rules/guards.ts';
import type { QaRecord } from './rules/qa-record.ts';
import type { QaStatus } from './rules/qa-status.ts';
import { claimFixed, decideIssue, type QaDecision } from './rules/rounds.ts';
import { runQa, saveQa, sourceDigest } from './run-qa.ts';

/** QA by outside services, and the rounds of fixing that follow. */
export interface QaMethods {
  /** Calls every configured service and records what they report. Fails if one gives no result; else see `clean`. */
  runQa(id: string, options?: { signal?: AbortSignal }): Promise<Result<QaStatus>>;
  /** Where QA stands for the source as it is now. It calls no service. */
  qaStatus(id: string): Promise<Result<QaStatus>>;
  /** Counts one attempt at an issue. Only the next run can close it. */
  markQaFixed(id: string, issue: string): Promise<Result<QaStatus>>;
  /** Records a person's decision about an open issue. Do not offer it to an agent. */
  decideQa(id: string, issue: string, decision: QaDecision): Promise<Result<QaStatus>>;
}

const decisionShape = z.object({ decision: z.enum(['accept', 'retry']), by: filledText, reason: filledText });

const recorded = async (session: Session, change: ChangeWithState): Promise<QaRecord> =>
  (await readQa(session, change)) ?? refuse(error('qa-missing', 'There are no QA issues yet.', { fix: 'Run QA.' }));

export const methods = (env: Environment): QaMethods => ({
  runQa: (id, options) => runQa(env, id, options?.signal),
  qaStatus: (id) => read(env, async (session) => qaStatus(session, await loadWithState(session, id))),
  markQaFixed: (id, issue) =>
    writeChange(env, { id }, async (session, change) => {
      const record = orRefuse(claimFixed(await recorded(session, change), issue, await sourceDigest(session, change)));
      await logAlways(session, change, { event: 'qa-fix', detail: `"${issue}" is marked as fixed.`, data: { issue } });
      return saveQa(session, change, record);
    }),
  decideQa: (id, issue, given) =>
    writeChange(env, { id }, async (session, change) => {
      const decision = orRefuse(checkShape(decisionShape, given));
      const record = orRefuse(decideIssue(await recorded(session, change), issue, decision));
      const event = decision.decision === 'accept' ? 'waiver' : 'qa-retry';
      await logAlways(session, change, {
        event,
        detail: `QA issue "${issue}", by ${decision.by}: ${decision.reason}`,
        data: { issue, ...decision },
      });
      return saveQa(session, change, record);
    }),
});

export interface QaEvents {
  /** The QA services ran. */
  'qa-run': { round: number; passed: boolean };
  /** An issue was marked as fixed. */
  'qa-fix': { issue: string };
  /** A person handed an issue back. */
  'qa-retry': { issue: string; decision: string; by: string; reason: string };
  /** An issue went away although the source is the same. */
  'qa-unsteady': undefined;
  /** A fixed issue came back. */
  'qa-regression': undefined;
  /** An issue now waits for a person. */
  'qa-escalated': undefined;
}

export const facts: FactReaders<QaFacts> = {
  qaServices: (session) => attempt(() => qaServiceNames(session)),
  lastQaRun: readQa,
};

export const contributions: Partial<Contributions> = {
  async resumeLines(session, change) {
    const qa = await leniently(session, async () => (await readQa(session, change)) && qaStatus(session, change));
    if (!qa) return [];
    return [['QA', qa.clean ? 'clean' : `not clean after run ${qa.round}; next: ${qa.next} ${qa.queue.join(', ')}`]];
  },
};
