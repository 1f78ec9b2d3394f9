import { expectOptions } from '../base/error.ts';
import { basename, projectPath } from '../base/paths.ts';
import { attempt, defined, orRefuse, type Result, refuse } from '../base/result.ts';
import { changeFolder, loadChange } from '../changes/load-change.ts';
import type { Tracked } from '../changes/load-state.ts';
import { error } from '../context/codes.ts';
import { SUPERHARNESS_PATH } from '../context/rules/resume-superharness.ts';
import { superharnessFolder } from '../context/superharness.ts';
import { isPlanPath, Loop } from '../review/loop-files.ts';
import type { Environment } from '../store/environment.ts';
import { addEvent, eventsIn, traceFile } from '../store/event-log.ts';
import { documentsIn } from '../store/file-search.ts';
import { WORKSPACE_TRACE } from '../store/scratch.ts';
import { read, type Session } from '../store/session.ts';
import { diffText, diffTraces, type TraceDiff } from './rules/compare.ts';
import type { TraceEvent } from './rules/events.ts';
import { documentTree, type MindNode, mindMap, outlineNodes, traceTree } from './rules/mind-map.ts';
import { interleaved } from './rules/parse-trace.ts';
import { summarizeTrace, summaryText, type TraceSummary } from './rules/summary.ts';

/** Views of a run. An id is a change, active or archived, a workspace, a folder of `.superharness/tasks/`, or a plan's path. */
export interface TraceMethods {
  /** Every event, oldest first. */
  trace(id: string): Promise<Result<TraceEvent[]>>;
  /** The path taken, the time in each phase, and anomalies. */
  traceSummary(id: string): Promise<Result<TraceSummary & { text: string }>>;
  /** How two runs differ. */
  traceDiff(a: string, b: string): Promise<Result<TraceDiff & { text: string }>>;
  /** A change's documents, a plan at a path, or a run: as Markmap Markdown, and as a tree to draw yourself. */
  mindMap(
    of: { change: string } | { plan: string } | { trace: string },
  ): Promise<Result<{ text: string; tree: MindNode }>>;
}

/** Logs a step of QA or of the stop check, which a change without phases has too. */
export const traceStep = (
  session: Session,
  { folder, state }: Tracked,
  event: string,
  detail: string,
  data?: TraceEvent['data'],
): Promise<void> =>
  addEvent(session, traceFile(folder), defined({ phase: String(state.phase ?? ''), event, detail, data }));

/** The events of a run, and the phases that it is meant to go through. Those are read only when asked for. */
async function runOf(session: Session, id: string): Promise<{ events: TraceEvent[]; path?(): Promise<string[]> }> {
  const task = await superharnessFolder(session, id);
  if (task) return { events: await eventsIn(session, `${task}/trace.jsonl`), path: async () => SUPERHARNESS_PATH };
  if (await isPlanPath(session, id)) {
    const { home } = await Loop.open(session, id);
    const shared = home.owner ? await eventsIn(session, traceFile(home.owner)) : [];
    const own = await eventsIn(session, home.traceFile);
    return { events: [...own, ...shared.filter(({ data }) => data?.plan === home.plan)] };
  }
  const ofWorkspace = (await eventsIn(session, WORKSPACE_TRACE)).filter(({ data }) => data?.workspace === id);
  const folder = await attempt(() => changeFolder(session, id, true));
  if (!folder.ok && ofWorkspace.length > 0) return { events: ofWorkspace };
  return {
    events: interleaved(await eventsIn(session, traceFile(orRefuse(folder))), ofWorkspace),
    path: async () => (await loadChange(session, id, { orArchived: true })).schema.phases.map((phase) => phase.id),
  };
}

export const readTrace = async (session: Session, id: string): Promise<TraceEvent[]> =>
  (await runOf(session, id)).events;

async function summaryOf(session: Session, id: string): Promise<TraceSummary> {
  const { events, path } = await runOf(session, id);
  return summarizeTrace(events, await path?.());
}

async function mapOf(session: Session, of: Parameters<TraceMethods['mindMap']>[0]): Promise<MindNode> {
  expectOptions(of, ['change', 'plan', 'trace']);
  if ('trace' in of) return traceTree(of.trace, await summaryOf(session, of.trace));
  if ('plan' in of) {
    const file = projectPath(of.plan);
    const missing = error('map-source-missing', 'There is no such file.', {
      file,
      fix: "Give the plan's path from the project root.",
    });
    return documentTree(basename(file), (await session.files.text(file)) ?? refuse(missing));
  }
  const folder = (await superharnessFolder(session, of.change)) ?? (await changeFolder(session, of.change, true));
  const documents = await documentsIn(session, folder);
  const children = Object.entries(documents).map(([label, text]) => ({ label, children: outlineNodes(text) }));
  return { label: of.change, children };
}

export const traceMethods = (env: Environment): TraceMethods => ({
  trace: (id) => read(env, (session) => readTrace(session, id)),
  traceSummary: (id) =>
    read(env, async (session) => {
      const summary = await summaryOf(session, id);
      return { ...summary, text: summaryText(id, summary) };
    }),
  traceDiff: (a, b) =>
    read(env, async (session) => {
      const diff = diffTraces(await summaryOf(session, a), await summaryOf(session, b));
      return { ...diff, text: diffText(a, b, diff) };
    }),
  mindMap: (of) =>
    read(env, async (session) => {
      const tree = await mapOf(session, of);
      return { text: mindMap(tree), tree };
    }),
});
