// Gathers the records and the git history that the bases of any number of deltas need, and no more.

import { limits } from '../../base/limits.ts';
import { attempt, type Diagnostic, type Result, refuse } from '../../base/result.ts';
import { toLf } from '../../base/text.ts';
import type { Git } from '../../ports/git.ts';
import { askGit, repository } from '../../store/repository.ts';
import type { Session } from '../../store/session.ts';
import type { Target } from '../read-deltas.ts';
import { loadSpec, specPath } from '../read-specs.ts';
import { NO_PAST, seenUpTo } from '../rules/bases/lineage.ts';
import { operationKey, startOf } from '../rules/bases/notes.ts';
import type { Draft, Evidence } from '../rules/bases/possible-bases.ts';
import { entryHash, type Moment, specHash } from '../rules/bases/stored.ts';
import { keyOf } from '../rules/grammar/document.ts';
import type { NotedChange } from './notes.ts';
import { listRecords, readRecords } from './records.ts';

export interface Findings {
  /** Undefined where the only possible base is the current text. It refuses where a record is damaged. */
  of(target: Target): Evidence | undefined;
  /** Why git could not answer. */
  failures: Diagnostic[];
}

/** One delta while its evidence is gathered. */
interface Case {
  target: Target;
  path: string;
  text: string;
  evidence: Evidence;
  /** For each entry that git may know more about: when it was last noted. */
  open: (Moment | undefined)[];
}

export async function readEvidence(session: Session, changes: readonly NotedChange[]): Promise<Findings> {
  const cases = new Map<Target, Result<Case>>();
  for (const noted of changes)
    for (const target of [...noted.targets, ...noted.withdrawn])
      cases.set(target, await attempt(() => openCase(session, noted, target)));
  const open = [...cases.values()].flatMap((one) => (one.ok && one.value.open.length > 0 ? one.value : []));
  const failures = open.length > 0 ? await addHistory(session, open) : [];
  return {
    failures,
    of(target) {
      const found = cases.get(target) as Result<Case>;
      const { evidence } = found.ok ? found.value : refuse(found.diagnostics);
      const { entries, past, hidden } = evidence;
      return entries || hidden || past.versions.length + past.records.length > 0 ? evidence : undefined;
    },
  };
}

async function openCase(session: Session, { change, uid, notes }: NotedChange, target: Target): Promise<Case> {
  const { sha256 } = session.env;
  const { capability, delta } = target;
  const path = specPath(session, capability);
  const text = (await session.files.text(path)) ?? '';
  const [start, entries] = [startOf(notes, capability), notes.entries.get(capability)];
  const names = entries && (await loadSpec(session, capability, delta.dialect))?.byKey;
  const open = delta.operations.flatMap((operation) => {
    const forms = entries?.get(operationKey(operation))?.forms;
    const isPlaced = operation.from === null || operation.to === null || names?.has(keyOf(operation.from));
    return isPlaced && forms?.has(entryHash(operation, sha256))
      ? []
      : [[...(forms?.values() ?? [])].at(-1)?.moment ?? start];
  });
  const files = await listRecords(session, capability);
  const numbers = files.map(({ number }) => number);
  // What came before the change was created cannot be its base.
  const seen = start ? seenUpTo(numbers, start) : 0;
  const wanted = files.filter(({ number }) => number > seen).slice(0, limits.historyVersions);
  const past = files.length > 0 ? { ...NO_PAST, numbers, records: await readRecords(session, wanted) } : NO_PAST;
  return {
    target,
    path,
    text,
    open,
    evidence: { created: change.metadata.created, uid, start, entries, past, sha256 },
  };
}

/** Asks git about all the specs at once, and then about the deltas of those that have had another text. */
async function addHistory(session: Session, all: Case[]): Promise<Diagnostic[]> {
  const found = await repository(session);
  const repo = found.ok ? found.value : null;
  const isAsNoted = ({ open, text }: Case): boolean =>
    open.every((then) => then?.head === repo?.head && then?.spec === specHash(text || null, session.env.sha256));
  const cases = repo?.head ? all.filter((one) => !isAsNoted(one)) : [];
  const asked = await askGit(async () => {
    if (!repo || cases.length === 0) return;
    const { git } = repo;
    const paths = [...new Set(cases.map(({ path }) => path))];
    const specs = await git.history(paths, limits.historyVersions, {
      movedWithin: session.specsFolder,
      withTimes: true,
    });
    const altered = cases.filter(({ path, text }) =>
      specs.get(path)?.some((version) => version.text !== text && toLf(version.text) !== toLf(text)),
    );
    for (const { evidence, path } of altered) evidence.past = { ...evidence.past, versions: specs.get(path) ?? [] };
    if (altered.length > 0) await addDrafts(git, altered);
    for (const one of altered) await addPins(git, repo.head as string, one);
  });
  const hidden = !found.ok || !asked.ok ? 'failed' : repo?.shallow ? 'shallow' : undefined;
  for (const { evidence } of hidden ? (found.ok ? cases : all) : []) evidence.hidden = hidden;
  return [...found.diagnostics, ...asked.diagnostics];
}

async function addDrafts(git: Git, cases: Case[]): Promise<void> {
  const fileOf = ({ target }: Case): string => target.delta.file as string;
  const history = await git.history(cases.map(fileOf), limits.historyVersions);
  const wanted = cases.flatMap((one) => {
    const drafts = (history.get(fileOf(one)) ?? []).map(
      ({ commit, text }): Draft => ({ commit, delta: text, spec: null }),
    );
    one.evidence.drafts = drafts;
    return drafts.map((draft) => ({ draft, commit: draft.commit, path: one.path }));
  });
  const specs = await git.readAt(wanted.map(({ commit, path }) => ({ commit, path })));
  for (const [i, { draft }] of wanted.entries()) draft.spec = specs[i] ?? null;
}

/** After a revert, a spec's hash fits two times. Only ancestry says which of them a commit had. */
async function addPins(git: Git, head: string, { evidence, open }: Case): Promise<void> {
  const { past, drafts = [], sha256 } = evidence;
  if (new Set(past.versions.map(({ text }) => text)).size === past.versions.length) return;
  const hashes = past.versions.map(({ text }) => specHash(text, sha256));
  const moments = [...open, ...drafts.map(({ commit, spec }) => ({ head: commit, spec: specHash(spec, sha256) }))];
  const pins = new Map<string, string>();
  for (const { head: commit, spec } of moments.filter((moment) => moment !== undefined)) {
    const fitting = past.versions.filter((_, i) => hashes[i] === spec);
    if (!commit || fitting.length < 2 || pins.has(commit)) continue;
    // A rebase may have done away with the commit.
    const later = await askGit(() => git.commits(commit, head));
    const had = later.ok && fitting.find((version) => !later.value.some(({ id }) => id === version.commit));
    if (had) pins.set(commit, had.commit);
  }
  evidence.past = { ...past, pins };
}
