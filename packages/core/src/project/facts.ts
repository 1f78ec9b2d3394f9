import { normalizePath } from '../base/paths.ts';
import { attempt, isError, result } from '../base/result.ts';
import { applyEdits, decode, plainText } from '../base/text.ts';
import { frontMatterText } from '../markdown/front-matter.ts';
import { parseTasks, publicTask } from '../markdown/tasks.ts';
import { guardCalls } from '../schema/guard-uses.ts';
import type { ApprovalFact, CheckFact, GuardFacts } from '../workflow/facts.ts';
import { expandPath } from '../workflow/paths.ts';
import { isSourceWrite } from '../workflow/policy.ts';
import { vanishedTasks } from '../workflow/record.ts';
import type { ScaleCounts } from '../workflow/scale.ts';
import { fieldPaths, fieldsOf } from '../workflow/state.ts';
import { askGit, repository } from './git.ts';
import { isHandoffFresh } from './handoff.ts';
import { planChangeMerge } from './merges.ts';
import { governorOf } from './policy.ts';
import { qaServiceNames } from './qa-settings.ts';
import { DATA_FOLDER, type Session } from './session.ts';
import { readSource, type Source } from './source.ts';
import { capabilitiesIn } from './specs.ts';
import type { Tracked } from './state.ts';
import { filesMatching, readStatus, readTasks } from './status.ts';

const UNNAMED = '(git no longer has the commit to compare with)';

/** The project's checks, with those that a change's command fields replace or add. */
export async function checksOf(
  session: Session,
  change?: Tracked,
): Promise<{ name: string; command: string }[] | 'none' | null> {
  const { checks } = await session.config();
  const commands = new Map(
    Array.isArray(checks)
      ? checks.map((command) => [command, command])
      : typeof checks === 'object'
        ? Object.entries(checks)
        : [],
  );
  for (const [name, { command }] of Object.entries(change ? fieldsOf(change.schema) : {}))
    if (command && change?.state[name]) commands.set(command, String(change.state[name]));
  if (commands.size === 0) return checks === 'none' ? checks : null;
  return Array.from(commands, ([name, command]) => ({ name, command }));
}

async function checkFacts(session: Session, change: Tracked, source: Source | null): Promise<GuardFacts['checks']> {
  const checks = await checksOf(session, change);
  if (!Array.isArray(checks)) return checks;
  const facts: CheckFact[] = [];
  for (const { name, command } of checks) {
    const run = change.record?.evidence.find((evidence) => evidence.name === name && evidence.command === command);
    const changed = run && source ? await source.changedSince(run.source) : null;
    const status = !run ? 'missing' : changed?.length !== 0 ? 'stale' : run.exitCode === 0 ? 'fresh' : 'failed';
    facts.push({ name, command, status, changed: changed ?? [] });
  }
  return facts;
}

/** Line ends, a byte-order mark and ticked boxes do not change what a document says. */
export function contentHash(session: Session, path: string, text: string): string {
  const plain = plainText(text);
  const boxes = parseTasks([{ path, text: plain }]).tasks.map(({ box }) => ({ ...box, text: ' ' }));
  return session.env.sha256(applyEdits(plain, boxes).trim());
}

/** The files that an approval covers, each with its hash. */
export async function coveredFiles(
  session: Session,
  change: Tracked,
  approval: string,
): Promise<Record<string, string>> {
  const hashes: Record<string, string> = {};
  for (const pattern of change.schema.approvals?.[approval]?.covers ?? []) {
    const expanded = expandPath(pattern, { change: change.id, ...change }) ?? '';
    const folder = pattern.startsWith('$change/')
      ? change.folder
      : expanded.slice(0, Math.max(0, expanded.indexOf('/')));
    const isField = /^\$\w+$/.test(pattern);
    for (const path of isField || !folder
      ? [expanded]
      : await filesMatching(session, folder, expanded.slice(folder.length + 1))) {
      const bytes = await session.files.bytes(path);
      const text = bytes && decode(bytes);
      if (bytes) hashes[path] = text === null ? session.env.sha256(bytes) : contentHash(session, path, text);
    }
  }
  return hashes;
}

async function approvalFacts(
  session: Session,
  change: Tracked,
  source: Source | null,
): Promise<Record<string, ApprovalFact>> {
  const facts: Record<string, ApprovalFact> = {};
  for (const [id, { files, source: mark, ...given }] of Object.entries(change.record?.approvals ?? {})) {
    const now = await coveredFiles(session, change, id);
    const documents = Object.keys({ ...files, ...now }).filter((path) => files[path] !== now[path]);
    facts[id] = {
      ...given,
      changed: [...documents, ...(mark ? ((await source?.changedSince(mark)) ?? [UNNAMED]) : [])],
    };
  }
  return facts;
}

async function readFiles(session: Session, change: Tracked): Promise<Record<string, string>> {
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
    ...named.map((path) => normalizePath(expandPath(path, { change: change.id, ...change }) ?? '') ?? ''),
  ]);
  const files: Record<string, string> = {};
  for (const path of paths) {
    // A file that cannot be read counts as absent, which no guard takes for a pass.
    const text = await attempt(() => session.files.text(path));
    if (text.ok && text.value !== null) files[path] = text.value;
  }
  return files;
}

/** Counted from the merge base with the change's base commit, uncommitted work included. */
export async function countScale(session: Session, change: Tracked, source: Source | null): Promise<ScaleCounts> {
  const { schema, state, record, folder } = change;
  const found = await repository(session);
  const repo = found.ok ? found.value : null;
  let base: string | null | undefined;
  for (const [name = '', key] of (schema.scale?.base ?? []).map((entry) => entry.split('#'))) {
    const value = state[name] ? String(state[name]) : undefined;
    base ??=
      key === undefined || value === undefined ? value : frontMatterText((await session.files.text(value)) ?? '', key);
  }
  const changed = await askGit(async () => {
    // A change that began before the first commit has no base to count from.
    const start = base ?? (record ? record.base : repo?.head);
    if (!repo?.head || !start) return null;
    const commit = await repo.git.resolve(start);
    const forkPoint = commit && (await repo.git.mergeBase(commit, repo.head));
    return forkPoint ? source?.changedFrom(forkPoint) : null;
  });
  return {
    tasks: (await readTasks(session, change)).tasks.length,
    deltaSpecs: (await capabilitiesIn(session, `${folder}/specs`)).length,
    changedFiles: changed.ok ? (changed.value?.length ?? null) : null,
  };
}

/** Gathers all that guards may look at. A schema that names no guard of its own needs none of the costly part. */
export async function gatherFacts(
  session: Session,
  change: Tracked,
  { isArchiving = false } = {},
): Promise<GuardFacts> {
  const { id, folder, schema, state, record } = change;
  const hasOwnGuards = schema.phases.length > 0 || Boolean(schema.archive?.guards?.length);
  // An archive reports on its merge itself, and its standing guards look only at artifacts that judge the work.
  const needsArtifacts = hasOwnGuards || !isArchiving || schema.artifacts.some(({ after, checks }) => after || checks);
  const artifacts = needsArtifacts ? (await readStatus(session, change)).artifacts : [];
  const tasks = (await readTasks(session, change)).tasks.map(publicTask);
  const deltaErrors = isArchiving ? [] : (await planChangeMerge(session, change)).diagnostics.filter(isError);
  const facts: GuardFacts = {
    change: id,
    folder,
    schema,
    state,
    artifacts,
    tasks,
    deletedTasks: vanishedTasks(record?.tasks ?? [], tasks),
    config: {},
    files: {},
    spentFiles: [],
    reworks: record?.reworks ?? 0,
    deltaErrors,
    checks: null,
    qaServices: result([]),
    approvals: {},
    source: { digest: null, strayChanges: [] },
    counts: { tasks: tasks.length, deltaSpecs: null, changedFiles: null },
    isHandoffFresh: false,
  };
  if (!hasOwnGuards) return facts;

  const source = await readSource(session, change);
  const files = await readFiles(session, change);
  const governor = await governorOf(session, change);
  const sincePhase = record?.entered && source ? ((await source.changedSince(record.entered)) ?? [UNNAMED]) : [];
  const isSpent = (path: string): boolean =>
    record?.spent.includes(contentHash(session, path, files[path] ?? '')) ?? false;
  return {
    ...facts,
    config: await session.config(),
    files,
    spentFiles: record?.spent.length ? Object.keys(files).filter(isSpent) : [],
    checks: await checkFacts(session, change, source),
    qaServices: await attempt(() => qaServiceNames(session)),
    approvals: await approvalFacts(session, change, source),
    source: {
      digest: source?.digest ?? null,
      strayChanges: sincePhase.filter((path) => isSourceWrite(path, governor)),
    },
    counts: await countScale(session, change, source),
    isHandoffFresh: await isHandoffFresh(session, change),
  };
}
