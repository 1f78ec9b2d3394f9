// The one interface through which a feature joins the project, and the loading of a feature on first use.

import type { Signature } from '../base/arguments.ts';
import { entryOf } from '../base/memo.ts';
import type { Result } from '../base/result.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import type { Reading } from '../changes/rules/instruction-text.ts';
import type { ResumeLine, UnfinishedItem } from '../context/rules/resume-text.ts';
import type { GatheredFacts } from '../features.ts';
import type { CheckWatcher } from '../proofs/run-checks.ts';
import type { GivenQaSettings } from '../qa/rules/qa-settings.ts';
import type { MergeRecord } from '../requirements/rules/bases/stored.ts';
import type { Schema } from '../schema/rules/definition.ts';
import { guardCalls } from '../schema/rules/guard-uses.ts';
import type { TraceEvent } from '../trace/rules/events.ts';
import type { FactName, MaybeUnknown } from '../workflow/rules/facts.ts';
import { type BuiltInGuard, type GuardTable, guardTable } from '../workflow/rules/guard.ts';
import type { Environment } from './environment.ts';
import type { Session } from './session.ts';

/** Reads one fact of a change. A refusal inside it makes the fact unknown. */
export type FactReaders<Facts = GatheredFacts> = {
  [Name in keyof Facts]: (session: Session, change: ChangeWithState) => Promise<MaybeUnknown<Facts[Name]>>;
};

/** Something other than a change that has an id and a trace, such as a plan's task loop. */
export interface Run {
  id: string;
  title: string;
  /** The folder of its documents. */
  folder?: string;
  /** The phases that it is meant to go through. */
  path?: string[];
  /** The names of the events in which a stop was refused, where its tool has names of its own. */
  stopEvents?: string[];
  events(): Promise<TraceEvent[]>;
  resumeLines(): Promise<ResumeLine[]>;
}

/** What an agent is about to do for a change. */
export type Job = 'plan' | 'work' | 'review';

/** What a feature can add to the work of the others. */
export interface Contributions {
  /** Drafts notes on a change, and gives it as they leave it. A refusal is ignored. A merge makes its own notes. */
  noteChange(
    session: Session,
    change: ChangeWithState,
    when: 'created' | 'written' | 'refused',
  ): Promise<ChangeWithState>;
  /** The library's own edits of a spec, as hashes, less its first `known` records. */
  specEdits(session: Session, capability: string, known: number): Promise<MergeRecord['spec'][]>;
  /** More files for those who work on a change to read. */
  reading(session: Session, change: ChangeWithState): Promise<Reading[]>;
  /** What an agent must know about the change's tests to do a job. */
  briefing(session: Session, change: ChangeWithState, job: Job): Promise<string | undefined>;
  /** Looks on as the checks run. */
  watchChecks(session: Session, change: ChangeWithState): Promise<CheckWatcher | undefined>;
  /** Drafts what lands with an archive whose guards have passed. The specs are not yet drafted. */
  archiving(session: Session, change: ChangeWithState): Promise<void>;
  /** Lines for `resume` of one change. */
  resumeLines(session: Session, change: ChangeWithState): Promise<ResumeLine[]>;
  /** Entries for `resume` of the whole project. */
  unfinished(session: Session): Promise<UnfinishedItem[]>;
  /** The run that an id names, for `resume`, the trace methods and `mindMap`. */
  findRun(session: Session, id: string): Promise<Run | undefined>;
  /** The QA settings that count where `config.yaml` names no service. */
  qaSettings(session: Session): Promise<Result<GivenQaSettings | undefined>>;
  /** Where another tool keeps a plan's ledger, and its implementers' reports. */
  ledgerOf(plan: string): { file: string; reportsFolder: string };
  /** Where another tool keeps conventions. */
  conventionsFolder: string;
  /** Where another tool keeps its place. A review does not take that for work. */
  stateFolder: string;
}

/** The part of a feature that loads on first use. */
export interface FeatureCode<Methods = object> {
  methods?(env: Environment): Methods;
  facts?: Partial<FactReaders>;
  contributions?: Partial<Contributions>;
}

/** The part of a feature that is always loaded. It names all that `load` brings, so that nothing loads in vain. */
export interface Feature<Methods = Record<string, (...given: unknown[]) => unknown>> {
  load?(): Promise<FeatureCode<object>>;
  /** Each method's parameters, which every call is checked against. */
  methods?: { [Name in keyof Methods]: Methods[Name] extends (...given: infer P) => unknown ? Signature<P> : never };
  /** The guards load apart from the rest, since a gate needs them all and few of their facts. */
  loadGuards?(): Promise<Record<string, BuiltInGuard>>;
  /** Schemas use them by these names. A guard's `need` is the step that `next` gives for it. */
  guards?: readonly string[];
  facts?: readonly FactName[];
  contributions?: readonly (keyof Contributions)[];
  /** Roles that exist whether or not a schema declares them. */
  roles?: readonly string[];
}

// Node takes longer to find a module that it has already loaded than most calls take to run.
const loaded = new WeakMap<Feature, Promise<FeatureCode>>();

export const loadFeature = (feature: Feature): Promise<FeatureCode> =>
  entryOf(loaded, feature, () => feature.load?.() ?? Promise.resolve({}));

/** What the project's features add under one name, in their order. */
export async function contributionsTo<Name extends keyof Contributions>(
  { features }: Environment,
  name: Name,
): Promise<Contributions[Name][]> {
  const found: Contributions[Name][] = [];
  for (const feature of features)
    if (feature.contributions?.includes(name))
      found.push((await loadFeature(feature)).contributions?.[name] as Contributions[Name]);
  return found;
}

const loadedGuards = new WeakMap<readonly Feature[], Promise<GuardTable>>();

/** The built-in guards, and those of the host and its plugins. */
export async function guardsIn({ features, guards }: Environment): Promise<GuardTable> {
  const load = async (): Promise<GuardTable> =>
    Object.assign({}, ...(await Promise.all(features.map((feature) => feature.loadGuards?.()))));
  return guardTable(await entryOf(loadedGuards, features, load), guards);
}

/** Those that a check of this schema needs. One that names no guard loads none. */
export const guardsFor = async (env: Environment, schema: Schema): Promise<GuardTable> =>
  guardCalls(schema).length > 0 ? guardsIn(env) : {};

export const builtInGuardNames = (features: readonly Feature[]): string[] =>
  features.flatMap(({ guards = [] }) => guards);

export const factNames = (features: readonly Feature[]): FactName[] => features.flatMap(({ facts = [] }) => facts);
