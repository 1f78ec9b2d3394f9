// Compares the specs with the base's, and reads the archives and syncs that can explain what differs.

import { limits } from '../base/limits.ts';
import { entryOf } from '../base/memo.ts';
import { error, warning } from '../base/report.ts';
import { asWarnings, attempt, type Diagnostic, pushAll } from '../base/result.ts';
import { folderWithUid } from '../changes/identity.ts';
import { undated } from '../changes/rules/uid.ts';
import { isAbandoned } from '../changes/stored/archives.ts';
import { listRecords, readRecords } from '../requirements/bases/records.ts';
import { planChangeMerge } from '../requirements/plan-merge.ts';
import { requireSpec, specPath } from '../requirements/read-specs.ts';
import type { MergeRecord } from '../requirements/rules/bases/stored.ts';
import { type DeltaFile, readDelta } from '../requirements/rules/grammar/delta.ts';
import { type Dialect, dialectOf } from '../requirements/rules/grammar/dialect.ts';
import { type Block, blockOf } from '../requirements/rules/grammar/document.ts';
import { sameBlock } from '../requirements/rules/grammar/parts.ts';
import { readSpec, type SpecFile } from '../requirements/rules/grammar/spec.ts';
import { capabilitiesIn, SPEC_FILE } from '../store/file-search.ts';
import type { Session } from '../store/session.ts';
import { type Comparison, fromGit } from './comparison.ts';
import type { Subject } from './read-changes.ts';
import {
  byName,
  deltaStep,
  explain,
  type MergeStep,
  nameKey,
  type Past,
  recordedSteps,
  revertedDelta,
  revertedStep,
} from './rules/explain.ts';
import { describeEdit, unexplained } from './rules/requirement-edits.ts';
import type { Touched } from './rules/touched.ts';
import type { GateRequirement } from './types.ts';

/** One spec of the base and of the checkout. Null is one that is absent, and undefined one that cannot be read. */
interface SpecPair {
  capability: string;
  before: SpecFile | null | undefined;
  now: SpecFile | null | undefined;
  /** The name that the base has it under, if its folder was moved. */
  former?: string;
}

/** A change that another tool may have merged into a spec, or whose archive is gone. */
interface Unrecorded {
  id: string;
  folder: string;
  kind: 'archive' | 'loose' | 'gone';
  /** Absent where its schema is not known. */
  dialect?: Dialect;
}

const blocksOf = (spec?: SpecFile | null): (Block & { line: number })[] =>
  spec?.requirements.map((entry) => ({ ...blockOf(spec, entry), line: entry.line })) ?? [];

async function specIn(session: Session, capability: string): Promise<SpecFile | null | undefined> {
  const spec = await attempt(async () =>
    (await session.files.has(specPath(session, capability))) ? requireSpec(session, capability) : null,
  );
  return spec.ok ? spec.value : undefined;
}

async function deltaIn(session: Session, folder: string, capability: string, dialect: Dialect) {
  const text = await attempt(() => session.files.text(`${folder}/specs/${capability}${SPEC_FILE}`));
  return text.ok && text.value !== null ? readDelta(text.value, dialect) : undefined;
}

/** By capability. A change of ours, or one with phases, is synced only by the library, which records that. */
async function unrecordedMerges({ session, atFork }: Comparison, touched: Touched, subjects: readonly Subject[]) {
  const merges: Unrecorded[] = subjects.flatMap(({ id, folder, status, change, isOurs, isDropped }) => {
    const maySync = !isOurs && change?.schema.phases.length === 0;
    if (isDropped || (status === 'active' && !maySync)) return [];
    const kind = status === 'active' ? 'loose' : 'archive';
    return { id, folder, kind, dialect: change && dialectOf(change.schema.spec) };
  });
  for (const name of touched.specs.length > 0 ? touched.archives.gone : [])
    merges.push({ id: undated(name), folder: `${session.archiveFolder}/${name}`, kind: 'gone' });
  const found = new Map<string, Unrecorded[]>();
  for (const merge of merges)
    for (const capability of await capabilitiesIn(merge.kind === 'gone' ? atFork() : session, `${merge.folder}/specs`))
      entryOf(found, capability.normalize(), () => []).push(merge);
  return found;
}

/** Oldest first. */
async function recordsAmong(session: Session, capability: string, paths: readonly string[]): Promise<MergeRecord[]> {
  const files = (await listRecords(session, capability)).filter(({ path }) => paths.includes(path));
  return readRecords(session, files.reverse());
}

/** Gives the steps for what is known of the past, since that is read only when it is needed. */
async function readSteps(
  { session, atFork }: Comparison,
  { records }: Touched,
  { capability }: SpecPair,
  unrecorded: readonly Unrecorded[],
  dialect: Dialect,
): Promise<(past: Past) => MergeStep[]> {
  const [added, gone] = [records.added.get(capability.normalize()), records.gone.get(capability.normalize())];
  const steps: MergeStep[] = [];
  const recorded = new Set<string>();
  const archiveOf = ({ archive }: MergeRecord): string => `${session.archiveFolder}/${archive}`;
  for (const record of gone ? (await recordsAmong(atFork(), capability, gone)).reverse() : []) {
    const isArchive = record.action === 'archive';
    if (isArchive) recorded.add(archiveOf(record));
    if (!isArchive || !(await session.files.kind(archiveOf(record)))) steps.push(revertedStep(record, dialect));
  }
  for (const record of added ? await recordsAmong(session, capability, added) : []) {
    const isThere = record.action === 'archive' && (await session.files.kind(archiveOf(record)));
    const folder = isThere ? archiveOf(record) : await folderWithUid(session, record.uid, record.change);
    // The gates of a change that was deleted are not judged, and nor are those of one that was given up.
    if (folder === undefined) continue;
    if (isThere && !record.dropped && (await isAbandoned(session, folder))) continue;
    if (isThere) recorded.add(folder);
    else if (record.action === 'unarchive') recorded.delete(archiveOf(record));
    pushAll(
      steps,
      recordedSteps(record, dialect, session.env.sha256, await deltaIn(session, folder, capability, dialect)),
    );
  }
  const deltas: [Unrecorded, DeltaFile][] = [];
  for (const merge of unrecorded.filter(({ folder }) => !recorded.has(folder))) {
    const from = merge.kind === 'gone' ? atFork() : session;
    const delta = await deltaIn(from, merge.folder, capability, merge.dialect ?? dialect);
    if (delta) deltas.push([merge, delta]);
  }
  return (past) => [
    ...deltas.map(([{ id, kind }, delta]) =>
      kind === 'gone' ? revertedDelta(id, delta, past) : deltaStep(id, delta, kind, past),
    ),
    ...steps,
  ];
}

async function readPast({ session, atFork }: Comparison, capability: string, dialect: Dialect): Promise<Past> {
  const file = specPath(session, capability);
  const versions = (await fromGit(async () => atFork().env.git?.history([file], limits.historyVersions)))?.get(file);
  const blocks = byName((versions ?? []).flatMap(({ text }) => blocksOf(readSpec(text, dialect))));
  return (name) => [...new Map(blocks.get(nameKey(name))?.map((block) => [block.body, block])).values()];
}

/** A spec that is gone with no merge is compared with a new one that holds its requirements, if there is one. */
function withMovesJoined(pairs: SpecPair[], isMerged: (capability: string) => boolean): SpecPair[] {
  const arrived = pairs.filter(({ before, now }) => before === null && now);
  return pairs.filter(({ capability, before, now }) => {
    if (!before || now !== null || isMerged(capability)) return true;
    const names = [...before.byKey.keys()];
    const shared = (pair: SpecPair): number =>
      pair.former ? 0 : names.filter((key) => pair.now?.byKey.has(key)).length;
    const heir = arrived.filter((pair) => shared(pair) > 0).sort((a, b) => shared(b) - shared(a))[0];
    if (heir) Object.assign(heir, { before, former: capability });
    return !heir;
  });
}

/** What the checkout has done to the main specs. */
export interface SpecEdits {
  requirements: GateRequirement[];
  diagnostics: Diagnostic[];
  /** By the present name of a capability whose folder was moved, its name in the base. */
  moved: Map<string, string>;
}

const HIDING = ['unclosed-block', 'conflict-markers'];

export async function checkSpecs(
  comparison: Comparison,
  touched: Touched,
  subjects: readonly Subject[],
): Promise<SpecEdits> {
  const { session, atFork } = comparison;
  const unrecorded = await unrecordedMerges(comparison, touched, subjects);
  const archived = [...unrecorded].flatMap(([name, all]) => (all.some(({ kind }) => kind === 'archive') ? name : []));
  const merged = new Set([...archived, ...touched.records.added.keys()]);
  const edited = new Set(touched.specs.map((name) => name.normalize()));
  const pairs: SpecPair[] = [];
  for (const capability of [...touched.specs, ...[...merged].filter((name) => !edited.has(name))].sort())
    pairs.push({ capability, before: await specIn(atFork(), capability), now: await specIn(session, capability) });

  const found: SpecEdits = { requirements: [], diagnostics: [], moved: new Map() };
  for (const pair of withMovesJoined(pairs, (name) => merged.has(name.normalize()))) {
    const { capability, before, now, former } = pair;
    if (former) found.moved.set(capability, former);
    // Validation says why it cannot be read.
    if (now === undefined) continue;
    const [file, dialect] = [specPath(session, capability), (now ?? before)?.dialect ?? dialectOf()];
    const others = unrecorded.get(capability.normalize()) ?? [];
    const stepsFor = await readSteps(comparison, touched, pair, others, dialect);
    const judge = (past: Past) => explain(blocksOf(before), blocksOf(now), stepsFor(past));
    let outcome = judge(() => []);
    if (others.length > 0 && outcome.differences.some(({ isExplained }) => !isExplained))
      outcome = judge(await readPast(comparison, capability, dialect));
    const faults = outcome.differences.flatMap((one) => (one.isExplained ? [] : unexplained(one, file)));
    // No delta merges into such a spec, so it can only be mended by hand.
    const wasBroken = before === undefined || before?.diagnostics.some(({ code }) => HIDING.includes(code));
    pushAll(found.diagnostics, wasBroken ? asWarnings(faults) : faults);
    for (const id of outcome.unmerged) {
      const fix = 'If its deltas were meant for the specs, revert that archive with git, and archive it again.';
      // Another tool can be asked to leave the specs alone. For a change of ours, that is what abandon is for.
      const report = subjects.some((one) => one.id === id && one.isOurs) ? error : warning;
      found.diagnostics.push(
        report('archive-unmerged', `"${id}" was archived, and its edits are not here.`, { file, fix }),
      );
    }
    for (const one of outcome.differences.filter((each) => each.before ?? each.after))
      found.requirements.push(describeEdit(capability, one, one.isExplained ? 'merged' : 'unexplained'));
  }
  return found;
}

/** What an active change's deltas would do to the specs as they are. */
export async function proposedBy(session: Session, { id, status, change }: Subject): Promise<GateRequirement[]> {
  const planned = change && status === 'active' ? await attempt(() => planChangeMerge(session, change)) : undefined;
  return (planned?.ok ? planned.value.merges : []).flatMap(({ capability, outcomes }) =>
    outcomes.flatMap(({ before, after }) =>
      sameBlock(before, after) ? [] : describeEdit(capability, { before, after, changes: [id] }, 'proposed'),
    ),
  );
}
