// Finds what a merge has twice because the two sides put it in different places: one unit, or entries with one key.

import { diffLines } from '../../../../base/diff.ts';
import { entryOf } from '../../../../base/memo.ts';
import { passagesOf } from '../../grammar/passages.ts';
import { cellsOf, type Unit, unitsIn } from '../../grammar/units.ts';
import { Bag, saysSomething } from '../likeness.ts';
import { eachOf, type Versions } from '../sides.ts';

interface Scoped {
  unit: Unit;
  /** The item that it hangs under, its table or its object. Equal words under two items are two things. */
  scope: string;
  /** A row's first cell, or the key of a line of JSON or YAML. */
  key?: string;
  /** The further lines of that key's value. */
  value?: Unit[];
}

const FIELD = /^\s*(?:"([^"]+)"\s*:|([\w-]+):(?:\s|$))/;
const MOST_NESTED = 20;
const DATA_FENCE = /^```(?:json\w*|ya?ml)?$/i;

/** The keys in fenced data. Other lines of code often repeat with good reason. */
function fieldsIn(lines: readonly Unit[]): Scoped[] {
  const fields: Scoped[] = [];
  const open: { indent: number; scope: string; value: Unit[] }[] = [];
  let [fences, isData] = [0, false];
  for (const unit of lines) {
    if (unit.key.startsWith('```')) {
      [fences, isData, open.length] = [fences + 1, DATA_FENCE.test(unit.key), 0];
      continue;
    }
    const indent = unit.key.search(/\S/);
    const closes = /^\s*[}\]]/.test(unit.key);
    while ((open.at(-1)?.indent ?? -1) >= indent + Number(closes)) open.pop();
    for (const { value } of open) value.push(unit);
    const [, quoted, key = quoted] = FIELD.exec(unit.key) ?? [];
    const [scope, value] = [open.at(-1)?.scope ?? String(fences), [] as Unit[]];
    if (isData && key) fields.push({ unit, scope, key, value });
    if (closes) open.pop();
    if (open.length < MOST_NESTED && !/^\s*[}\]]+,?$/.test(unit.key))
      open.push({ indent, scope: `${scope}\n${key ?? unit.key}`, value });
  }
  return fields;
}

function scopedUnits(text: string): Scoped[] {
  const heads: string[] = [];
  const passages = passagesOf(text);
  const written = passages.flatMap((passage): Scoped[] => {
    const units = passage.kind === 'code' ? [] : unitsIn(passage);
    const { depth, kind } = passage;
    // A list belongs to no paragraph, but a row belongs to the head of its table.
    const scope = (depth > 1 || (depth === 1 && kind === 'row') ? heads[depth - 1] : undefined) ?? '';
    const head = units[0]?.key ?? '';
    heads[depth] = head;
    const key = kind === 'row' && scope ? cellsOf(head)[0] : undefined;
    return units.flatMap((unit, i) =>
      saysSomething(unit.key) ? { unit, key, scope: i > 0 && depth > 0 ? head : scope } : [],
    );
  });
  return [...written, ...fieldsIn(passages.filter(({ kind }) => kind === 'code').flatMap(unitsIn))];
}

/** Names a unit by its key where no version has one key twice in that scope, and otherwise by its text. */
function namer(versions: readonly Scoped[][]): (scoped: Scoped) => string {
  const byKey = ({ key, scope }: Scoped): string => `${scope}\n|${key}`;
  const unkeyed = new Set<string>();
  for (const version of versions) {
    const keyed = version.filter(({ key }) => key !== undefined);
    const keys = new Bag(keyed.map(byKey));
    for (const one of keyed) if (keys.count(byKey(one)) > 1 || !saysSomething(one.key ?? '')) unkeyed.add(one.scope);
  }
  // The objects of a list have the same keys, and often the same values.
  return (one) => {
    if (one.key !== undefined && !unkeyed.has(one.scope)) return byKey(one);
    return one.value ? '' : `${one.scope}\n${one.unit.key}`;
  };
}

/** For each thing that `merged` has more often than either side, the units by which each side brought it in. */
export function twinsIn(merged: string, texts: Versions<string>): Record<'current' | 'incoming', Unit[]>[] {
  const versions = eachOf(texts, scopedUnits);
  const nameOf = namer(Object.values(versions));
  const names = eachOf(versions, (units) => units.map(nameOf));
  const counts = eachOf(names, (own) => new Bag(own));
  const all = scopedUnits(merged).map(nameOf);
  const now = new Bag(all);
  const isTwice = (name: string): boolean =>
    name !== '' && now.count(name) > Math.max(1, counts.current.count(name), counts.incoming.count(name));
  if (!all.some(isTwice)) return [];
  const twins = new Map<string, Record<'current' | 'incoming', Unit[]>>();
  for (const side of ['current', 'incoming'] as const) {
    let growth = 0;
    for (const { at, removed, added } of diffLines(names.base, names[side])) {
      for (const [i, name] of added.entries()) {
        const { unit, value = [] } = versions[side][at + growth + i] as Scoped;
        if (isTwice(name)) entryOf(twins, name, () => ({ current: [], incoming: [] }))[side].push(unit, ...value);
      }
      growth += added.length - removed.length;
    }
  }
  return [...twins.values()].filter(({ current, incoming }) => current.length > 0 && incoming.length > 0);
}
