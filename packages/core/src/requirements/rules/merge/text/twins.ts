// Finds what a merge has twice because the two sides put it in different places: one unit, or entries with one key.

import { diffLines } from '../../../../base/diff.ts';
import { entryOf } from '../../../../base/memo.ts';
import { type Passage, passagesOf } from '../../grammar/passages.ts';
import { cellsOf, type Unit, unitsIn } from '../../grammar/units.ts';
import { Bag, saysSomething } from '../likeness.ts';
import { eachOf, SIDES, type Versions } from '../sides.ts';
import { fencesIn } from './code-lines.ts';

interface Scoped {
  unit: Unit;
  /** The item that it hangs under, its table or its object. Equal words under two items are two things. */
  scope: string;
  /** A row's first cell, or the key of a line of JSON or YAML. */
  key?: string;
  /** The further lines of that key's value. */
  value?: Unit[];
}

/** The keys in fenced data. Other lines of code often repeat with good reason. */
const fieldsIn = (passages: readonly Passage[]): Scoped[] =>
  fencesIn(passages).flatMap(({ language, lines }, fence) =>
    /^(?:json\w*|ya?ml)?$/.test(language)
      ? lines.flatMap(({ parents, ...line }) => (line.key ? { ...line, scope: [fence, ...parents].join('\n') } : []))
      : [],
  );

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
  return [...written, ...fieldsIn(passages)];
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
  for (const side of SIDES) {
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
