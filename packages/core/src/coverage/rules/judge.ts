// Gives each scenario its status, from its tests and from what has changed since they were bound.

import { basename } from '../../base/paths.ts';
import { defined } from '../../base/result.ts';
import { clip } from '../../base/text.ts';
import type { BoundTest, CoverageStatus, ScenarioCoverage } from '../types.ts';
import { type Bound, isKept, isLinked, type Pair } from './bind.ts';
import type { Link } from './links.ts';
import { type Meaning, namesOf, type SpecScenario, sameMeaning } from './scenarios.ts';
import { testId } from './test-id.ts';

/** A test's file. */
export interface TestFile {
  path: string;
  /** A hash of its text, less the spacing. */
  id: string;
  /** The change itself has altered that text. It is known only for a scenario that the change has altered. */
  isEdited?: boolean;
  /** Likewise: the text is what it was when the change began. */
  isOriginal?: boolean;
}

/** Those that were sought and found. */
export type TestFiles = ReadonlyMap<Pair, TestFile>;

/** What the scenario said when the test was last known to be about it. */
const knownMeaning = ({ scenario, own, landed }: Pair): Meaning | undefined =>
  own ?? (isReworded(scenario) ? scenario.was?.meaning() : landed);

export const isReworded = (scenario: SpecScenario): boolean =>
  scenario.was !== undefined && !sameMeaning(scenario.was.meaning(), scenario.meaning());

/** An edit of its file has cleared it, and no one's word. That edit can be taken back. */
const restsOnEdit = ({ scenario, own, landed, isNamed }: Pair): boolean =>
  own !== undefined && !own.reason && Boolean(isNamed || landed || !own.linked) && isReworded(scenario);

/** Whether only its file can show that the test was written for the scenario's present text. */
export function dependsOnFile(pair: Pair): boolean {
  const { scenario, own, landed } = pair;
  const known = knownMeaning(pair);
  // A change that takes its edit back leaves the test as it was.
  const isUndone = own && !landed && scenario.was && !isReworded(scenario);
  return known !== undefined && !isUndone && (!sameMeaning(known, scenario.meaning()) || restsOnEdit(pair));
}

/** The scenario's former meaning, where its test has not followed. */
export function outdatedMeaning(pair: Pair, files: TestFiles): Meaning | undefined {
  if (!dependsOnFile(pair)) return undefined;
  const [known, file] = [knownMeaning(pair), files.get(pair)];
  if (known && sameMeaning(known, pair.scenario.meaning()))
    return file?.isOriginal ? pair.scenario.was?.meaning() : undefined;
  const link = [pair.own, pair.landed].find((one) => one === known);
  const hasMoved = file && (!link || (link.file !== undefined && link.file[1] !== file.id));
  // What a teammate did to the file was not done for this text.
  return hasMoved && file.isEdited !== false ? undefined : known;
}

/** The link as it stands after a run or a call. A suspect one keeps what it was made for. */
export function linkNow(pair: Pair, files: TestFiles, isConfirmed = false): Link {
  const { scenario, own, landed, name, suite } = pair;
  const outdated = isConfirmed ? undefined : outdatedMeaning(pair, files);
  const { steps, statement } = outdated ?? scenario.meaning();
  const [known, file] = [own ?? landed, files.get(pair)];
  const isFrozen = outdated && outdated === known && known.file;
  return defined<Link>({
    ...namesOf(scenario),
    steps,
    statement,
    name,
    suite,
    linked: known?.linked,
    file: isFrozen || (file ? [file.path, file.id] : known?.file),
    red: own?.red,
    reason: own && !own.removed && sameMeaning(own, { steps, statement }) ? own.reason : undefined,
  });
}

function asBoundTest(pair: Pair): BoundTest {
  const { name, suite, result, own, landed, isNamed } = pair;
  const by = isNamed || (!result && !isLinked(pair)) ? 'name' : 'link';
  const test: BoundTest = Object.assign({}, result ?? defined({ name, suite, outcome: 'missing' as const }), {
    by,
  } as const);
  const found = (own ?? landed)?.file?.[0];
  return found === undefined ? test : { file: found, ...test };
}

const quoted = (pair?: Pair): string => `"${clip(pair ? testId(pair) : '', 200)}"`;

function verdictOf(
  { scenario, doubtful, exemption }: Bound,
  pairs: Pair[],
  files: TestFiles,
): [CoverageStatus, why?: string] {
  const having = (outcome?: string): Pair | undefined => pairs.find(({ result }) => result?.outcome === outcome);
  if (having('failed')) return ['failed', `The test ${quoted(having('failed'))} failed.`];
  if (pairs.some((pair) => pair.result?.outcome === 'passed' && !outdatedMeaning(pair, files))) return ['passed'];
  if (exemption) return ['exempt'];
  if (having('passed'))
    return [
      'suspect',
      `Its steps or its requirement's statement changed, and the file of the test ${quoted(having('passed'))} did not.`,
    ];
  const skipped = having('skipped');
  if (skipped) return ['skipped', `The test ${quoted(skipped)} was skipped. ${skipped.result?.doubt ?? ''}`.trim()];
  if (pairs[0]) return ['untested', `The last run lacks the test ${quoted(pairs[0])}.`];
  if (!doubtful) return ['untested', 'No test is named after it, or linked to it.'];
  const doubt = doubtful.twin
    ? `"${clip(doubtful.twin)}" has the same requirement and title, so the test's name must also hold "${clip(basename(scenario.capability))}"`
    : 'it has the title, but not the name of this requirement';
  return ['untested', `The test "${clip(testId(doubtful.test), 200)}" is ambiguous: ${doubt}.`];
}

/** `unknown` says why the run proves nothing. */
export function judgeScenario(bound: Bound, files: TestFiles, unknown?: string): ScenarioCoverage {
  const { scenario, exemption } = bound;
  const kept = bound.pairs.filter(isKept);
  // A test that was named after it and has gone has most likely been renamed.
  const shown = kept.some(({ result }) => result) ? kept.filter((pair) => pair.result || isLinked(pair)) : kept;
  const [status, why] =
    unknown === undefined
      ? verdictOf(bound, shown, files)
      : exemption
        ? ['exempt' as const]
        : ['untested' as const, unknown];
  const { capability, requirement } = scenario;
  const row: ScenarioCoverage = {
    capability,
    requirement,
    scenario: scenario.scenario,
    status,
    tests: shown.map(asBoundTest),
  };
  if (why) row.why = why;
  // A new statement puts a scenario's tests in doubt, and asks none of a scenario that had none.
  const edit = scenario.edit === 'restated' && shown.some(({ result }) => result) ? 'altered' : scenario.edit;
  if (edit === 'added' || edit === 'altered') row.edit = edit;
  if (status === 'exempt') return { ...row, reason: exemption?.reason, by: exemption?.by };
  if (!bound.isOwn) return row;
  const links = shown.flatMap(({ own, result }) => (own && result && result.outcome !== 'skipped' ? own : []));
  return defined({
    ...row,
    red: links.find(({ red }) => red === 'failed')?.red ?? links.find(({ red }) => red)?.red,
    reason: links.find((link) => link.reason && sameMeaning(link, scenario.meaning()))?.reason,
  });
}

/** Whether a change's own table lists it. */
export const concernsChange = ({ scenario, isOwn }: Bound): boolean => Boolean(scenario.edit || isOwn);
