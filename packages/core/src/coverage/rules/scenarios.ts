// Lists the scenarios of the specs, as they are or as a change would leave them.

import type { Sha256 } from '../../base/hash.ts';
import { entryOf } from '../../base/memo.ts';
import type { DeltaFile } from '../../requirements/rules/grammar/delta.ts';
import {
  type Block,
  type Entry,
  keyOf,
  type SpecDocument,
  scenarioName,
  stepsOf,
} from '../../requirements/rules/grammar/document.ts';
import { alignParts, type Part, partsOf, sameBlock, titleKey } from '../../requirements/rules/grammar/parts.ts';
import { unitsOf } from '../../requirements/rules/grammar/units.ts';
import { declaresScenario, dropsFor } from '../../requirements/rules/merge/loss-report.ts';
import type { Outcome } from '../../requirements/rules/merge/outcomes.ts';
import { inferRenames } from '../../requirements/rules/merge/successors.ts';
import type { ScenarioName } from '../types.ts';

/** Hashes of what a scenario and its requirement's statement say. A formatter or a new title alters neither. */
export interface Meaning {
  steps: string;
  statement: string;
}

export const sameMeaning = (a: Meaning, b: Meaning): boolean => a.steps === b.steps && a.statement === b.statement;

export interface SpecScenario extends ScenarioName {
  file?: string;
  line: number;
  /** Worked out on first use, since most scenarios are only ever named. */
  meaning(): Meaning;
  /** What a change does to it. `restated` leaves its steps, and alters its requirement's statement. */
  edit?: 'added' | 'altered' | 'restated' | 'renamed';
  /** The same scenario before that change. */
  was?: SpecScenario;
}

export const namesOf = ({ capability, requirement, scenario }: ScenarioName): ScenarioName => ({
  capability,
  requirement,
  scenario,
});

/** The parts of a scenario's key. */
export const keyParts = ({ capability, requirement, scenario }: ScenarioName): string[] => [
  capability.normalize(),
  keyOf(requirement),
  titleKey(scenario),
];

export const scenarioKey = (names: ScenarioName): string => keyParts(names).join('\n');

function meaningOf(statement: () => string, steps: () => string, sha256: Sha256): () => Meaning {
  const hash = (text: string): string => sha256(unitsOf(text).join('\n')).slice(0, 12);
  let meaning: Meaning | undefined;
  return () => {
    meaning ??= { steps: hash(steps()), statement: hash(statement()) };
    return meaning;
  };
}

export function scenariosIn(capability: string, document: SpecDocument, entry: Entry, sha256: Sha256): SpecScenario[] {
  const statement = (): string => document.text.slice(entry.heading.end, entry.scenarios[0]?.start);
  return entry.scenarios.map(({ title, line }, i) => ({
    capability,
    requirement: entry.name,
    scenario: scenarioName(document.dialect, title),
    file: document.file,
    line,
    meaning: meaningOf(statement, () => stepsOf(document, entry, i), sha256),
  }));
}

/** The text that an entry's own edit starts from. Where the spec has that edit already, it is the entry's base. */
function startOf({ operation, unsynced, wanted, base }: Outcome): Block | null {
  if (operation?.from === null) return null;
  return sameBlock(unsynced, wanted) ? (base ?? unsynced) : unsynced;
}

/** The scenarios of one requirement after a merge, each with what the change does to it. */
export function scenariosAfter(capability: string, delta: DeltaFile, outcome: Outcome, sha256: Sha256): SpecScenario[] {
  const { after, operation } = outcome;
  if (!after) return [];
  const start = startOf(outcome);
  const [old, parts] = [start ? partsOf(start.body, delta.dialect) : [], partsOf(after.body, delta.dialect)];
  const lines = new Map<string, number>();
  const written = delta.entries.find(({ line }) => line === operation?.places.at(-1)?.line);
  for (const { title, line } of written?.scenarios ?? [])
    entryOf(lines, titleKey(scenarioName(delta.dialect, title)), () => line);
  const scenarioOf = (requirement: string, statement: string, { name, body }: Part): SpecScenario => ({
    capability,
    requirement,
    scenario: name,
    file: delta.file,
    line: lines.get(titleKey(name)) ?? operation?.line ?? 1,
    meaning: meaningOf(
      () => statement,
      () => body,
      sha256,
    ),
  });
  const before = new Map(old.map((part) => [part.key, part]));
  const oldStatement = old[0]?.body ?? '';
  // A partial block leaves the statement as it is.
  const statement = parts[0]?.body.trim() ? parts[0].body : oldStatement;
  const isDropped = (title: string): boolean =>
    operation !== undefined && declaresScenario(dropsFor(delta, operation), title);
  return inferRenames(old, alignParts(old, parts), isDropped)
    .slice(1)
    .map((part) => {
      const now = scenarioOf(after.name, statement, part);
      const former = before.get(part.key);
      if (!start || !former) return { ...now, edit: 'added' };
      const was = scenarioOf(start.name, oldStatement, former);
      return { ...now, was, edit: editOf(was, now) };
    });
}

function editOf(was: SpecScenario, now: SpecScenario): SpecScenario['edit'] {
  if (was.meaning().steps !== now.meaning().steps) return 'altered';
  if (!sameMeaning(was.meaning(), now.meaning())) return 'restated';
  return scenarioKey(was) === scenarioKey(now) ? undefined : 'renamed';
}

/** A scenario that one change removes and adds again, with its title, still has its old tests. */
export function withFormerSelves(scenarios: readonly SpecScenario[], removed: readonly SpecScenario[]): SpecScenario[] {
  const byTitle = new Map(removed.map((one) => [titleKey(one.scenario), one]));
  return scenarios.map((one) => {
    const was = one.edit === 'added' ? byTitle.get(titleKey(one.scenario)) : undefined;
    return was ? { ...one, was } : one;
  });
}
