// Reads the lines of fenced code as a tree, by their indent.

import type { Passage } from '../../grammar/passages.ts';
import { type Unit, unitsIn } from '../../grammar/units.ts';

export interface CodeLine {
  unit: Unit;
  /** The keys, or else the lines, that it stands under. */
  parents: string[];
  /** Set for a line that begins with a key, as in JSON or YAML. */
  key?: string;
  /** The lines under it, with the bracket that closes them. */
  value: Unit[];
}

export interface Fence {
  language: string;
  lines: CodeLine[];
}

const FIELD = /^\s*(?:"([^"]+)"\s*:|([\w-]+):(?:\s|$))/;
const MOST_NESTED = 20;

export function fencesIn(passages: readonly Passage[]): Fence[] {
  const fences: Fence[] = [];
  let fence: Fence | undefined;
  let open: { indent: number; name: string; value: Unit[] }[] = [];
  for (const unit of passages.filter(({ kind }) => kind === 'code').flatMap(unitsIn)) {
    if (!fence || unit.key === '```') {
      fence = fence ? undefined : { language: unit.key.slice(3).toLowerCase(), lines: [] };
      if (fence) fences.push(fence);
      open = [];
      continue;
    }
    const indent = unit.key.search(/\S/);
    const closes = /^\s*[}\]]/.test(unit.key);
    while ((open.at(-1)?.indent ?? -1) >= indent + Number(closes)) open.pop();
    for (const { value } of open) value.push(unit);
    const [, quoted, key = quoted] = FIELD.exec(unit.key) ?? [];
    const value: Unit[] = [];
    fence.lines.push({ unit, parents: open.map(({ name }) => name), key, value });
    if (closes && open.at(-1)?.indent === indent) open.pop();
    if (open.length < MOST_NESTED) open.push({ indent, name: key ?? unit.key.trim(), value });
  }
  return fences;
}
