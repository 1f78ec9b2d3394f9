// Draws documents and runs as mind maps.

import { expectString } from '../../base/error.ts';
import { entryOf } from '../../base/memo.ts';
import { literal } from '../../markdown/literal.ts';
import { scan } from '../../markdown/scan.ts';
import { parseTasks } from '../../markdown/tasks.ts';
import { anomalyLabel, duration, type TraceSummary } from './summary.ts';

/** A node of a mind map. Its label is plain text. */
export interface MindNode {
  label: string;
  children?: MindNode[];
}

const HEADING_LEVELS = 4;

/** Markdown that Markmap draws as this tree: four levels of headings, then nested lists. */
export function mindMap(root: MindNode): string {
  expectString(root?.label, "The root's label");
  const render = ({ label, children = [] }: MindNode, depth: number): string => {
    const marker =
      depth < HEADING_LEVELS
        ? `${depth ? '\n' : ''}${'#'.repeat(depth + 1)}`
        : `${'  '.repeat(depth - HEADING_LEVELS)}-`;
    return `${marker} ${literal(label) || '(untitled)'}\n${children.map((child) => render(child, depth + 1)).join('')}`;
  };
  return render(root, 0);
}

const ESCAPE_OR_CODE = /\\([!-/:-@[-`{-~])|(?<!`)(`+)(?!`)(.+?)(?<!`)\2(?!`)/;
// Stars beside a slash or inside a word are a glob or a power, as in `src/**` and `2**3`.
// The bound keeps a long line of unclosed marks from taking quadratic time.
const BOLD = /(?<![\w/*])\*\*(?![\s/*.,])(.{1,500}?)(?<![\s/*\\])\*\*(?![\w/*])/;
const MARKS = new RegExp(`${ESCAPE_OR_CODE.source}|${BOLD.source}`, 'g');

/** A line of Markdown without its escapes and its marks of code and bold. Every other character stays. */
const withoutMarks = (line: string): string =>
  line.replace(MARKS, (_, escaped, _ticks, code, bold) => escaped ?? code?.trim() ?? withoutMarks(bold));

/** A document's headings, with its checkboxes under them. */
export function outlineNodes(text: string): MindNode[] {
  const entries = [
    ...scan(text).headings.map(({ line, level, title }) => ({ line, depth: level, label: title })),
    ...parseTasks([{ path: '', text }]).tasks.map(({ line, indent, done, text: label }) => ({
      line,
      depth: 7 + indent,
      label: `${done ? '☑' : '☐'} ${label}`,
    })),
  ].sort((a, b) => a.line - b.line);
  return nested(entries.map(({ depth, label }) => ({ depth, label: withoutMarks(label) })));
}

/** Nodes in reading order, each put under the nearest one before it that is less deep. */
export function nested(nodes: readonly { label: string; depth: number }[]): MindNode[] {
  const top: MindNode[] = [];
  const open: { depth: number; children: MindNode[] }[] = [];
  for (const { depth, label } of nodes) {
    while ((open.at(-1)?.depth ?? 0) >= depth) open.pop();
    const children: MindNode[] = [];
    (open.at(-1)?.children ?? top).push({ label, children });
    open.push({ depth, children });
  }
  return top;
}

/** A document with one title is named by it. */
export function documentTree(name: string, text: string): MindNode {
  const nodes = outlineNodes(text);
  return nodes.length === 1 ? (nodes[0] as MindNode) : { label: name, children: nodes };
}

export function traceTree(name: string, { phases, anomalies }: TraceSummary): MindNode {
  const troubles = new Map<string, MindNode[]>();
  for (const anomaly of anomalies) {
    entryOf(troubles, anomaly.phase, () => []).push({
      label: `⚠ ${anomalyLabel({ ...anomaly, phase: '' })} ×${anomaly.count}`,
    });
  }
  const visited = phases.map(({ phase, milliseconds, events }): MindNode => {
    const steps = Object.entries(events).map(([step, count]) => ({ label: `${step} ×${count}` }));
    const children = [...steps, ...(troubles.get(phase) ?? [])];
    troubles.delete(phase);
    return { label: `${phase || 'no phase'} (${duration(milliseconds)})`, children };
  });
  return { label: name, children: [...visited, ...Array.from(troubles, ([label, children]) => ({ label, children }))] };
}
