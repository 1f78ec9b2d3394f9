// The methods that show a run's events.

import { SpecrailError } from '../base/error.ts';
import { basename, projectPath } from '../base/paths.ts';
import { error } from '../base/report.ts';
import { defined, type Result, refuse } from '../base/result.ts';
import { changeFolder } from '../changes/load-change.ts';
import type { EventData } from '../features.ts';
import type { Environment } from '../store/environment.ts';
import { documentsIn } from '../store/file-search.ts';
import { read, type Session } from '../store/session.ts';
import { findRun, readTrace, summaryOfRun } from './read-run.ts';
import { diffText, diffTraces, type TraceDiff } from './rules/compare.ts';
import type { TracedEvent, TraceEvent } from './rules/events.ts';
import { documentTree, type MindNode, mindMap, outlineNodes, traceTree } from './rules/mind-map.ts';
import { summaryText, type TraceSummary } from './rules/summary.ts';

/** Views of a run. An id is a change, active or archived, a workspace, a plan's path, or another tool's task. */
export interface TraceMethods {
  /** The events of a change's trace, oldest first. */
  trace(id: string): Promise<Result<TraceEvent[]>>;
  /** With `events`, it gives only the events of these names, with the types of their `data`. */
  trace<Name extends keyof EventData>(
    id: string,
    options: { events: readonly Name[] },
  ): Promise<Result<TracedEvent<Name>[]>>;
  /** The path taken, the time in each phase, and anomalies. */
  traceSummary(id: string): Promise<Result<TraceSummary & { text: string }>>;
  /** How the traces of two changes differ. */
  traceDiff(a: string, b: string): Promise<Result<TraceDiff & { text: string }>>;
  /** A change's documents, a plan at a path, or a run: as Markmap Markdown, and as a tree to draw yourself. */
  mindMap(
    of: { change: string } | { plan: string } | { trace: string },
  ): Promise<Result<{ text: string; tree: MindNode }>>;
}

async function mapOf(session: Session, given: Parameters<TraceMethods['mindMap']>[0]): Promise<MindNode> {
  const of = defined(given);
  if (Object.keys(of).length !== 1)
    throw new SpecrailError('misuse', 'Give one of { change }, { plan } and { trace }.');
  if ('trace' in of) return traceTree(of.trace, await summaryOfRun(session, of.trace));
  if ('plan' in of) {
    const file = projectPath(of.plan);
    const missing = error('map-source-missing', 'There is no such file.', {
      file,
      fix: "Give the plan's path from the project root.",
    });
    return documentTree(basename(file), (await session.files.text(file)) ?? refuse(missing));
  }
  const folder = (await findRun(session, of.change))?.folder ?? (await changeFolder(session, of.change, true));
  const documents = await documentsIn(session, folder);
  const children = Object.entries(documents).map(([label, text]) => ({ label, children: outlineNodes(text) }));
  return { label: of.change, children };
}

export const methods = (env: Environment): TraceMethods => ({
  trace: (id: string, { events }: { events?: readonly string[] } = {}) =>
    read(env, async (session) => {
      const all = await readTrace(session, id);
      return all.filter(({ event }) => events?.includes(event) ?? true) as never[];
    }),
  traceSummary: (id) =>
    read(env, async (session) => {
      const summary = await summaryOfRun(session, id);
      return { ...summary, text: summaryText(id, summary) };
    }),
  traceDiff: (a, b) =>
    read(env, async (session) => {
      const diff = diffTraces(await summaryOfRun(session, a), await summaryOfRun(session, b));
      return { ...diff, text: diffText(a, b, diff) };
    }),
  mindMap: (of) =>
    read(env, async (session) => {
      const tree = await mapOf(session, of);
      return { text: mindMap(tree), tree };
    }),
});
