// Parses YAML within limits, and finds the line of a key.

import {
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isScalar,
  LineCounter,
  type Pair,
  parseDocument,
  type YAMLMap,
} from 'yaml';
import { conflictMarkers } from '../conflict-markers.ts';
import { limits, pastLimit } from '../limits.ts';
import { entryOf, memoByText } from '../memo.ts';
import { error } from '../report.ts';
import { type Diagnostic, fail, type Result, result } from '../result.ts';
import { plainText } from '../text.ts';

export type KeyPath = readonly PropertyKey[];

/** Parsed YAML. It is shared between callers, so treat it as read-only. */
export interface YamlFile {
  data: unknown;
  /** Errors for keys that stand twice in one mapping. `data` holds the last value. */
  duplicates: Diagnostic[];
  /** The line of the deepest part of the path that exists. */
  lineOf(path: KeyPath): number | undefined;
  /** A value as it was typed, before YAML gave it a type. */
  sourceOf(path: KeyPath): string | undefined;
}

export function parseYaml(text: string, file?: string, options: { lastKeyWins?: boolean } = {}): Result<YamlFile> {
  if (text.length > limits.yamlLength) return fail([pastLimit('yamlLength', 'The length of this YAML', file)]);
  const parsed = parseOnce(text);
  if (parsed.ok && (options.lastKeyWins || parsed.value.duplicates.length === 0)) return result(parsed.value);
  const problems = parsed.ok ? parsed.value.duplicates : parsed.diagnostics;
  return fail(problems.map((problem) => ({ ...problem, ...(file && { file }) })));
}

const USUAL_FIX = 'Correct the YAML there. Indent with spaces, and quote text that holds ": " or starts with a symbol.';

/** Causes that the parser's own message does not name. */
const CAUSES: [sign: RegExp, fix: string][] = [
  [/^```/, 'Delete the lines of the Markdown code fence.'],
  [/^ *\u00a0|:\u00a0/, 'Replace the no-break space on that line with an ordinary one.'],
  [/^[^:]*：/, 'Write ": " in place of the full-width colon.'],
];

const parseOnce = memoByText((raw): Result<YamlFile> => {
  const text = plainText(raw);
  const markers = conflictMarkers(text, 'yaml-invalid', { isExempt: (_, content) => /^[# ]/.test(content) });
  if (markers.length > 0) return fail(markers);
  const lines = new LineCounter();
  // The library's own check for repeated keys is quadratic, so `inspect` does it.
  const document = parseDocument(text, {
    lineCounter: lines,
    uniqueKeys: false,
    prettyErrors: false,
    merge: true,
    logLevel: 'error',
  });
  const lineAt = (offset: number): number => lines.linePos(offset).line;
  const [problem] = document.errors;
  if (problem?.code === 'RESOURCE_EXHAUSTION') return fail([pastLimit('yamlDepth', 'The nesting of this YAML')]);
  if (problem) {
    const line = lineAt(Math.min(problem.pos[0], Math.max(0, text.trimEnd().length - 1)));
    const source = text.slice(lines.lineStarts[line - 1], lines.lineStarts[line]);
    const fix = CAUSES.find(([sign]) => sign.test(source))?.[1] ?? USUAL_FIX;
    return fail([error('yaml-invalid', `This is not valid YAML: ${problem.message}.`, { line, fix })]);
  }
  const { duplicates, aliases, tooDeep } = inspect(document, lineAt);
  if (tooDeep) return fail([pastLimit('yamlDepth', 'The nesting of this YAML')]);
  const data = aliases > limits.yamlAliases ? fail([tooManyAliases()]) : toData(document, aliases > 0);
  if (!data.ok) return data;
  return result({
    data: data.value,
    duplicates,
    lineOf: (path) => {
      const offset = offsetOf(document, path);
      return offset === undefined ? undefined : lineAt(offset);
    },
    sourceOf: (path) => {
      const node = document.getIn(path, true);
      return isNode(node) && node.range ? text.slice(node.range[0], node.range[1]).trim() : undefined;
    },
  });
});

const tooManyAliases = (): Diagnostic => pastLimit('yamlAliases', 'The number of YAML aliases');

function toData(document: Document, hasAliases: boolean): Result<unknown> {
  try {
    const data: unknown = document.toJS({ maxAliasCount: limits.yamlAliases + 1 });
    // An alias inside its own anchor makes a cycle, on which this throws.
    if (hasAliases) JSON.stringify(data);
    return result(data);
  } catch (thrown) {
    const message = (thrown as Error).message;
    if (message.startsWith('Excessive alias')) return fail([tooManyAliases()]);
    const fix = 'Quote text that starts with "*", and keep an alias outside its own anchor.';
    return fail([error('yaml-invalid', `This is not valid YAML: ${message.split('\n')[0]}.`, { fix })]);
  }
}

interface Inspection {
  duplicates: Diagnostic[];
  aliases: number;
  tooDeep: boolean;
}

function inspect(document: Document, lineAt: (offset: number) => number): Inspection {
  const found: Inspection = { duplicates: [], aliases: 0, tooDeep: false };
  const visit = (node: unknown, depth: number): void => {
    if (isAlias(node)) found.aliases++;
    else if (depth > limits.yamlDepth) found.tooDeep = true;
    else if (isMap(node)) {
      const seen = new Set<unknown>();
      for (const { key, value } of node.items) {
        if (isScalar(key) && seen.size === seen.add(key.value).size) {
          const place = { line: lineAt(key.range?.[0] ?? 0), fix: 'Keep one of the two.' };
          found.duplicates.push(error('yaml-invalid', `The key "${key.source}" stands twice.`, place));
        }
        visit(key, depth + 1);
        visit(value, depth + 1);
      }
    } else if (isCollection(node)) for (const item of node.items) visit(item, depth + 1);
  };
  visit(document.contents, 0);
  return found;
}

const pairIndexes = new WeakMap<YAMLMap, Map<string | false, Pair>>();

/** Indexed, since a line may be wanted for every key of a long mapping. */
const pairsOf = (map: YAMLMap): Map<string | false, Pair> =>
  entryOf(
    pairIndexes,
    map,
    () => new Map(map.items.map((pair) => [isScalar(pair.key) && String(pair.key.value), pair])),
  );

function offsetOf(document: Document, path: KeyPath): number | undefined {
  let node: unknown = document.contents;
  let offset = isNode(node) ? node.range?.[0] : undefined;
  for (const step of path) {
    let marker: unknown;
    if (isMap(node)) {
      const pair = pairsOf(node).get(String(step));
      marker = pair?.key;
      node = pair?.value;
    } else if (isCollection(node)) marker = node = node.items[Number(step)];
    if (!isNode(marker)) break;
    offset = marker.range?.[0];
  }
  return offset;
}
