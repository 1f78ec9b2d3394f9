// Runs every QA service, and saves what they report.

import { rethrow } from '../base/error.ts';
import { error } from '../base/report.ts';
import { type Result, refuse, result } from '../base/result.ts';
import { logAlways, writeChange } from '../changes/change-log.ts';
import { type ChangeWithState, loadWithState } from '../changes/load-state.ts';
import { localFolderOf } from '../changes/rules/uid.ts';
import { logToWrite } from '../changes/stored/logs.ts';
import { requireSource } from '../changes/work/source.ts';
import type { Environment } from '../store/environment.ts';
import { documentsIn } from '../store/file-search.ts';
import { read, type Session } from '../store/session.ts';
import { appendToLog } from '../store/shared-log.ts';
import { callService } from './call-service.ts';
import { qaSettings, qaStatus, readQa, readQaLog } from './read-qa.ts';
import { qaEntry } from './rules/fold-qa.ts';
import { unconfigured } from './rules/guards.ts';
import { issuesText, QA_ISSUES_FILE, QA_REPORT_FILE, reportText, wireIssue } from './rules/outputs.ts';
import type { QaRecord } from './rules/qa-record.ts';
import type { QaStatus } from './rules/qa-status.ts';
import { applyRun, type QaRun } from './rules/rounds.ts';

export const sourceDigest = async (session: Session, change: ChangeWithState): Promise<string> =>
  (await requireSource(session, change)).digest;

export async function saveQa(session: Session, change: ChangeWithState, record: QaRecord): Promise<QaStatus> {
  const log = await logToWrite(session, change.folder, 'qa');
  const entry = qaEntry(record, (await readQaLog(session, change.folder)).values);
  if (entry) await appendToLog(session, log, entry);
  await session.files.write(`${localFolderOf(change.folder)}/${QA_ISSUES_FILE}`, issuesText(record));
  await session.files.write(`${localFolderOf(change.folder)}/${QA_REPORT_FILE}`, reportText(record));
  return qaStatus(session, change);
}

async function prepare(session: Session, id: string) {
  const change = await loadWithState(session, id);
  const settings = await qaSettings(session, session.notes);
  if (settings.services.length === 0) refuse(unconfigured());
  const { round = 0, issues = [] } = (await readQa(session, change)) ?? {};
  const source = await sourceDigest(session, change);
  const { [QA_REPORT_FILE]: _, ...documents } = await documentsIn(session, change.folder);
  const request = (service: string): string => {
    const own = issues
      .filter((issue) => issue.service === service)
      .map((issue) => wireIssue({ ...issue, id: issue.key }));
    return JSON.stringify({ version: 1, task: change.id, round: round + 1, source, documents, issues: own });
  };
  return { ...settings, change: change.id, source, request };
}

export async function runQa(env: Environment, id: string, signal?: AbortSignal): Promise<Result<QaStatus>> {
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
  const saved = await writeChange(env, { id }, async (session, change) => {
    const at = env.clock.now().toISOString();
    const { record, diagnostics } = applyRun(await readQa(session, change), { at, source, maxFixRounds, replies });
    if ((await sourceDigest(session, change)) !== source) {
      const fix =
        "Run QA again. If a service writes files on every run, put them in the change's folder or have git ignore them.";
      const failure = 'The source changed while QA ran.';
      failures.push(error('qa-stale', failure, { fix }));
      // Undoing the edit must not turn this run into a pass.
      record.services = record.services.map((service) => ({ failure, ...service }));
    }
    session.note(diagnostics);
    const status = await saveQa(session, change, { ...record, modes: true });
    const { round, clean } = status;
    const detail = `Run ${round} is ${clean ? 'clean' : 'not clean'}.`;
    await logAlways(session, change, { event: 'qa-run', detail, data: { round, passed: clean } });
    for (const event of ['qa-unsteady', 'qa-regression', 'qa-escalated'] as const) {
      const messages = diagnostics.flatMap((turn) => (turn.code === event ? turn.message : []));
      if (messages.length > 0) await logAlways(session, change, { event, detail: messages.join(' ') });
    }
    return status;
  });
  return saved.ok ? result(saved.value, [...start.diagnostics, ...failures, ...saved.diagnostics]) : saved;
}
