import { basename, projectPath } from '../base/paths.ts';
import { defined, orRefuse, type Result, refuse } from '../base/result.ts';
import { documentTree, type MindNode, mindMap, outlineNodes, traceTree } from '../context/mind-map.ts';
import { error } from '../context/recovery-codes.ts';
import { SUPERHARNESS_PATH } from '../context/resume-superharness.ts';
import { diffText, diffTraces, type TraceDiff } from '../trace/diff.ts';
import type { TraceEvent } from '../trace/events.ts';
import { parseTrace } from '../trace/read.ts';
import { summarizeTrace, summaryText, type TraceSummary } from '../trace/summary.ts';
import { changeFolder, loadChange } from './change.ts';
import type { Environment } from './environment.ts';
import { read, type Session, traceFile } from './session.ts';
import type { Tracked } from './state.ts';
import { superharnessFolder } from './superharness.ts';

/** Views of a run. An id names a change, active or archived, or a folder of `.superharness/tasks/`. */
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
): Promise<void> => session.trace(folder, defined({ phase: String(state.phase ?? ''), event, detail, data }));

export async function readTrace(session: Session, id: string): Promise<TraceEvent[]> {
  const task = await superharnessFolder(session, id);
  const file = task ? `${task}/trace.jsonl` : traceFile(await changeFolder(session, id, true));
  return orRefuse(parseTrace((await session.files.text(file)) ?? '', file), session.notes);
}

async function summaryOf(session: Session, id: string): Promise<TraceSummary> {
  const expected = (await superharnessFolder(session, id))
    ? SUPERHARNESS_PATH
    : (await loadChange(session, id, { orArchived: true })).schema.phases.map((phase) => phase.id);
  return summarizeTrace(await readTrace(session, id), expected);
}

async function mapOf(session: Session, of: Parameters<TraceMethods['mindMap']>[0]): Promise<MindNode> {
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
  const children = [];
  for (const name of await session.files.files(folder)) {
    if (/\.md$/i.test(name))
      children.push({ label: name, children: outlineNodes((await session.files.text(`${folder}/${name}`)) ?? '') });
  }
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
