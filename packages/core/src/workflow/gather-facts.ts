import { DATA_FOLDER, normalizePath } from '../base/paths.ts';
import { attempt, isError } from '../base/result.ts';
import type { Tracked } from '../changes/load-state.ts';
import { filesMatching, readStatus, readTasks } from '../changes/read-status.ts';
import { vanishedTasks } from '../changes/rules/record.ts';
import { fieldPaths } from '../changes/rules/state.ts';
import { changedSince, readSource } from '../changes/source.ts';
import { isHandoffFresh } from '../context/handoff.ts';
import { guardTable } from '../features.ts';
import { publicTask } from '../markdown/tasks.ts';
import { governorOf } from '../policy/rules/judge-writes.ts';
import { isRuledOut } from '../policy/rules/phase-writes.ts';
import { approvalFacts, fileHash, textHash } from '../proofs/approvals.ts';
import { checkFacts } from '../proofs/checks.ts';
import { qaServiceNames } from '../qa/read-qa.ts';
import { planChangeMerge } from '../requirements/plan-merge.ts';
import type { GuardUse } from '../schema/rules/definition.ts';
import { guardCalls } from '../schema/rules/guard-uses.ts';
import { expandPath, scopeOf } from '../schema/rules/path-patterns.ts';
import type { Session } from '../store/session.ts';
import { countScale } from './count-scale.ts';
import { factsRead } from './rules/evaluate.ts';
import type { FactName, FactsWith, GuardFacts } from './rules/facts.ts';

/** The change's text files, and those that its fields and guards name. */
async function guardedFiles(session: Session, change: Tracked): Promise<Record<string, string>> {
  const { folder, schema } = change;
  const data = `${folder}/${DATA_FOLDER}`;
  const named = guardCalls(schema)
    .map(([call]) => call.with?.path)
    .filter((path) => typeof path === 'string');
  const paths = new Set([
    ...(await session.files.files(folder))
      .map((path) => `${folder}/${path}`)
      .filter((path) => /\.(?:md|markdown|txt|json|ya?ml)$/i.test(path)),
    ...(await session.files.list(data)).map(({ name }) => `${data}/${name}`).filter((path) => path.endsWith('.json')),
    ...fieldPaths(schema, change.state).map(([, path]) => path),
    ...named.map((path) => normalizePath(expandPath(path, scopeOf(change)) ?? '') ?? ''),
  ]);
  const files: Record<string, string> = {};
  for (const path of paths) {
    // A file that cannot be read counts as absent, which no guard takes for a pass.
    const text = await attempt(() => session.files.text(path));
    if (text.ok && text.value !== null) files[path] = text.value;
  }
  return files;
}

/** The hash of each file that can speak of the work: the guarded ones, and all of an artifact that follows it. */
export async function reportHashes(session: Session, change: Tracked): Promise<Map<string, string>> {
  const hashes = new Map<string, string>();
  for (const [path, text] of Object.entries(await guardedFiles(session, change)))
    if (!path.includes(`/${DATA_FOLDER}/`)) hashes.set(path, textHash(session, path, text));
  for (const { generates } of change.schema.artifacts.filter(({ after }) => after)) {
    for (const path of await filesMatching(session, change.folder, generates)) {
      if (hashes.has(path)) continue;
      // A file that cannot be read does not show that anything was written anew.
      const hash = await attempt(() => fileHash(session, path));
      hashes.set(path, (hash.ok && hash.value) || session.env.sha256(path));
    }
  }
  return hashes;
}

async function spentFiles(session: Session, change: Tracked): Promise<string[]> {
  const spent = new Set(change.record?.spent);
  const hashes = spent.size > 0 ? [...(await reportHashes(session, change))] : [];
  return hashes.flatMap(([path, hash]) => (spent.has(hash) ? path : []));
}

export async function sourceFacts(session: Session, change: Tracked): Promise<GuardFacts['source']> {
  const source = await readSource(session, change);
  const entered = change.record?.entered;
  if (!source || !entered) return { digest: source?.digest ?? null, strayChanges: [] };
  const governor = await governorOf(session, change);
  const strayChanges = await changedSince(session, change, entered, (path) => isRuledOut(path, governor));
  return { digest: source.digest, strayChanges };
}

const GATHERERS: { [Name in FactName]: (session: Session, change: Tracked) => Promise<GuardFacts[Name]> } = {
  config: (session) => session.config(),
  artifacts: async (session, change) => (await readStatus(session, change)).artifacts,
  tasks: async (session, change) => (await readTasks(session, change)).tasks.map(publicTask),
  deletedTasks: async (session, change) =>
    vanishedTasks(change.record?.tasks ?? [], (await readTasks(session, change)).tasks),
  files: guardedFiles,
  spentFiles,
  deltaErrors: async (session, change) => (await planChangeMerge(session, change)).diagnostics.filter(isError),
  checks: checkFacts,
  qaServices: (session) => attempt(() => qaServiceNames(session)),
  approvals: approvalFacts,
  source: sourceFacts,
  counts: countScale,
  isHandoffFresh,
};

/** Gathers the facts that these guards read, or with no guards named all of them. Those in `known` are not read. */
export async function gatherFacts(
  session: Session,
  change: Tracked,
  uses?: readonly GuardUse[],
  known: Partial<GuardFacts> = {},
): Promise<GuardFacts> {
  const { id, folder, schema, state, record } = change;
  const facts: FactsWith<never> & Record<string, unknown> = {
    change: id,
    folder,
    schema,
    state,
    reworks: record?.reworks ?? 0,
  };
  const names = uses && factsRead(uses, facts, guardTable(session.env.guards));
  for (const name of names ?? (Object.keys(GATHERERS) as FactName[]))
    facts[name] = known[name] ?? (await GATHERERS[name](session, change));
  // The types of `reading` keep each guard to the facts that it names.
  return facts as unknown as GuardFacts;
}
