import * as z from 'zod/mini';
import { rethrow } from '../base/error.ts';
import { orRefuse, type Result, refuse, result } from '../base/result.ts';
import { checkShape, filledText } from '../base/shape.ts';
import { loadTracked, type Tracked } from '../changes/load-state.ts';
import { readSource } from '../changes/source.ts';
import { sourceUnknown } from '../proofs/rules/guards.ts';
import type { Environment } from '../store/environment.ts';
import { documentsIn } from '../store/file-search.ts';
import { read, type Session, write } from '../store/session.ts';
import { traceStep } from '../trace/methods.ts';
import { callService } from './call-service.ts';
import { error, unconfigured } from './codes.ts';
import { qaServiceNames, qaSettings } from './read-qa.ts';
import { issuesText, reportText, wireIssue } from './rules/outputs.ts';
import { QA_FILE_FIX, type QaRecord, qaFile, qaRecordShape } from './rules/qa-record.ts';
import { type QaStatus, qaStatusOf } from './rules/qa-status.ts';
import { applyRun, claimFixed, decide, type QaDecision, type QaRun } from './rules/rounds.ts';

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

const REPORT = 'qa-report.md';

export const readQa = (session: Session, { folder }: Tracked): Promise<QaRecord | null> =>
  session.readStored(qaRecordShape, qaFile(folder), QA_FILE_FIX);

const digestOf = async (session: Session, change: Tracked): Promise<string> =>
  ((await readSource(session, change)) ?? refuse(sourceUnknown())).digest;

export async function qaStatus(session: Session, change: Tracked): Promise<QaStatus> {
  const services = await qaServiceNames(session);
  return qaStatusOf(await readQa(session, change), { source: (await readSource(session, change))?.digest, services });
}

async function save(session: Session, change: Tracked, record: QaRecord): Promise<QaStatus> {
  await session.writeStored(qaFile(change.folder), record);
  await session.files.write(`${change.folder}/qa-issues.json`, issuesText(record));
  await session.files.write(`${change.folder}/${REPORT}`, reportText(record));
  return qaStatus(session, change);
}

async function prepare(session: Session, id: string) {
  const change = await loadTracked(session, id);
  const settings = await qaSettings(session, session.notes);
  if (settings.services.length === 0) refuse(unconfigured());
  const { round = 0, issues = [] } = (await readQa(session, change)) ?? {};
  const source = await digestOf(session, change);
  const { [REPORT]: _, ...documents } = await documentsIn(session, change.folder);
  const request = (service: string): string => {
    const own = issues
      .filter((issue) => issue.service === service)
      .map((issue) => wireIssue({ ...issue, id: issue.key }));
    return JSON.stringify({ version: 1, task: change.id, round: round + 1, source, documents, issues: own });
  };
  return { ...settings, change: change.id, source, request };
}

async function runQa(env: Environment, id: string, signal?: AbortSignal): Promise<Result<QaStatus>> {
  const start = await read(env, (session) => prepare(session, id));
  if (!start.ok) return start;
  const { services, maxFixRounds, source, ...call } = start.value;
  const replies: QaRun['replies'] = [];
  for (const service of services) {
    const reply = await callService(env, service, { ...call, signal }).catch(rethrow);
    replies.push({ service: service.name, reply });
  }
  const failures = replies.flatMap(({ reply }) => reply.diagnostics);
  // A failed run is recorded too, so that an earlier clean one stops counting.
  const saved = await write(env, async (session) => {
    const change = await loadTracked(session, id);
    const at = env.clock.now().toISOString();
    const { record, diagnostics } = applyRun(await readQa(session, change), { at, source, maxFixRounds, replies });
    if ((await digestOf(session, change)) !== source) {
      const fix =
        "Run QA again. If a service writes files on every run, put them in the change's folder or have git ignore them.";
      const failure = 'The source changed while QA ran.';
      failures.push(error('qa-stale', failure, { fix }));
      // Undoing the edit must not turn this run into a pass.
      record.services = record.services.map((service) => ({ failure, ...service }));
    }
    session.note(diagnostics);
    const status = await save(session, change, record);
    const { round, clean } = status;
    await traceStep(session, change, 'qa-run', `Run ${round} is ${clean ? 'clean' : 'not clean'}.`, {
      round,
      passed: clean,
    });
    for (const code of new Set(diagnostics.map((turn) => turn.code))) {
      const messages = diagnostics.flatMap((turn) => (turn.code === code ? turn.message : []));
      await traceStep(session, change, code, messages.join(' '));
    }
    return status;
  });
  return saved.ok ? result(saved.value, [...start.diagnostics, ...failures, ...saved.diagnostics]) : saved;
}

const decisionShape = z.object({ decision: z.enum(['accept', 'retry']), by: filledText, reason: filledText });

const recorded = async (session: Session, change: Tracked): Promise<QaRecord> =>
  (await readQa(session, change)) ?? refuse(error('qa-missing', 'There are no QA issues yet.', { fix: 'Run QA.' }));

export const qaMethods = (env: Environment): QaMethods => ({
  runQa: (id, options) => runQa(env, id, options?.signal),
  qaStatus: (id) => read(env, async (session) => qaStatus(session, await loadTracked(session, id))),
  markQaFixed: (id, issue) =>
    write(env, async (session) => {
      const change = await loadTracked(session, id);
      const record = orRefuse(claimFixed(await recorded(session, change), issue, await digestOf(session, change)));
      await traceStep(session, change, 'qa-fix', `"${issue}" is marked as fixed.`, { issue });
      return save(session, change, record);
    }),
  decideQa: (id, issue, given) =>
    write(env, async (session) => {
      const change = await loadTracked(session, id);
      const decision = orRefuse(checkShape(decisionShape, given));
      const record = orRefuse(decide(await recorded(session, change), issue, decision));
      const event = decision.decision === 'accept' ? 'waiver' : 'qa-retry';
      await traceStep(session, change, event, `QA issue "${issue}", by ${decision.by}: ${decision.reason}`, {
        issue,
        ...decision,
      });
      return save(session, change, record);
    }),
});
