// Finds what was written behind the policy's back: source that the phase rules out, and main specs.

import { byCodeUnit } from '../base/paths.ts';
import { attempt, orRefuse } from '../base/result.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import type { Origin, Version } from '../changes/rules/git/origins.ts';
import { readStart } from '../changes/work/baseline.ts';
import { followTrail, movesSince, type Trail, type Versions, versionsIn } from '../changes/work/origins.ts';
import { workChangedSince } from '../changes/work/own-work.ts';
import { idsAsIn, type Source } from '../changes/work/source.ts';
import { lastWork, trunkBase, trunkNames } from '../changes/work/trunk.ts';
import { checkoutOf, treeAt } from '../changes/work/work-diff.ts';
import type { Git } from '../ports/git.ts';
import { type MergeRecord, specHash, UNREADABLE_SPEC, wordsHash } from '../requirements/rules/bases/stored.ts';
import { scopeOf } from '../schema/rules/path-patterns.ts';
import { contributionsTo } from '../store/feature.ts';
import { capabilitiesIn, SPEC_FILE } from '../store/file-search.ts';
import { askGit, repository } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import { Unknown } from '../workflow/rules/facts.ts';
import { withoutNested } from './other-projects.ts';
import { allowGlobs } from './read-policy.ts';
import { historyGone } from './rules/guards.ts';
import { isRuledOut } from './rules/phase-writes.ts';

/** A file that has changed although the change may not write it. */
export interface Suspect {
  path: string;
  version: Version;
  origin: Origin;
  /** For a spec, what the library's own edits have made of it since the change began. */
  merged?: Version[];
}

/** Outside a repository nothing can have been pulled, so there is no move to follow. */
async function follow(
  session: Session,
  { start, first }: Pick<Trail, 'start' | 'first'>,
  at: (git: Git, commit: string) => Promise<Versions>,
): ReturnType<typeof followTrail> {
  const repo = orRefuse(await repository(session));
  const moves = repo ? await movesSince(session, repo, start) : [];
  return orRefuse(
    await askGit(() => followTrail({ start, first, moves, at: (commit) => at(repo?.git as Git, commit) })),
  );
}

/** For work that has a branch of its own, a file that is as the trunk has it is the trunk's, whoever committed it. */
async function withoutTrunkFiles(session: Session, change: ChangeWithState, source: Source, paths: string[]) {
  const own = lastWork(change)?.branch;
  const checkout = own && paths.length > 0 && (await checkoutOf(session, source));
  if (!checkout || (await trunkNames(session)).includes(own)) return paths;
  const shared = await askGit(async () => {
    const base = await trunkBase(checkout, own);
    return base === null || base === lastWork(change)?.base ? undefined : treeAt(checkout, base);
  });
  const files = shared.ok && shared.value;
  return files ? paths.filter((path) => files.get(path) !== source.tree.get(path)) : paths;
}

/** Since the phase began. Null when source has changed, and this checkout cannot say which. */
async function suspectSource(session: Session, change: ChangeWithState, source: Source): Promise<Suspect[] | null> {
  const entered = change.record?.entered;
  const changed = entered
    ? ((await source.changedSince(entered)) ?? (await workChangedSince(session, change, entered)))
    : [];
  if (!changed) return null;
  if (!entered || changed.length === 0) return [];
  const governor = { ...scopeOf(change), schema: change.schema, allow: await allowGlobs(session) };
  const paths = await withoutTrunkFiles(
    session,
    change,
    source,
    await withoutNested(
      session,
      changed.filter((path) => isRuledOut(path, governor)),
      changed,
      source.tree,
    ),
  );
  const first = await source.treeOf(entered);
  if (paths.length === 0) return [];
  // These differ in the change's own diff, so the trunk has not brought them.
  if (!first) return paths.map((path) => ({ path, version: versionsIn(source.tree)(path), origin: 'here' }));
  const originOf = await follow(session, { start: entered.commit, first: versionsIn(first) }, async (git, commit) =>
    versionsIn(idsAsIn(entered, await treeAt({ session, git }, commit))),
  );
  const [now, asMarked] = [versionsIn(source.tree), versionsIn(idsAsIn(entered, source.tree))];
  return paths.map((path) => ({ path, version: now(path), origin: originOf(path, asMarked(path)) }));
}

/** Since the change began, so that no transition can leave such an edit behind. */
export async function suspectSpecs(session: Session, { folder, schema }: ChangeWithState): Promise<Suspect[]> {
  const start = schema.phases.length > 0 ? await readStart(session, folder) : undefined;
  if (!start) return [];
  const { files, specsFolder, env } = session;
  const hashOf = (text: string | null | undefined): Version => specHash(text || null, env.sha256);
  const noted = new Map(Object.entries(start.specs));
  const onDisk = new Map((await capabilitiesIn(session, specsFolder)).map((name) => [name.normalize(), name]));
  const pathOf = (capability: string): string => `${specsFolder}/${onDisk.get(capability) ?? capability}${SPEC_FILE}`;
  const first: Versions = (capability) => noted.get(capability)?.spec ?? null;
  await attempt(() => files.recall([...onDisk.keys()].map(pathOf)));
  const changed = new Map<string, string | null | undefined>();
  for (const capability of new Set([...noted.keys(), ...onDisk.keys()])) {
    const text = await attempt(async () => (onDisk.has(capability) ? files.text(pathOf(capability)) : null));
    if ((text.ok ? hashOf(text.value) : UNREADABLE_SPEC) !== first(capability))
      changed.set(capability, text.ok ? text.value : undefined);
  }
  if (changed.size === 0) return [];
  const capabilities = [...changed.keys()];
  const textsAt = (git: Git, commit: string) => git.readAt(capabilities.map((one) => ({ commit, path: pathOf(one) })));
  const repo = orRefuse(await repository(session));
  const begun = repo && start.head ? await askGit(() => textsAt(repo.git, start.head as string)) : undefined;
  const [editsOf] = await contributionsTo(env, 'specEdits');
  const edits = new Map<string, MergeRecord['spec'][] | undefined>();
  // A text that only a formatter has touched counts as the version that it was made from.
  const byWords = new Map<string, Version>();
  for (const [i, capability] of capabilities.entries()) {
    const text = begun?.ok ? begun.value[i] : undefined;
    if (text && hashOf(text) === first(capability)) byWords.set(wordsHash(text, env.sha256), first(capability));
    edits.set(capability, await editsOf?.(session, capability, noted.get(capability)?.records ?? 0));
    for (const { words, after } of edits.get(capability) ?? []) if (words) byWords.set(words, after);
  }
  const versionOf = (text?: string | null): Version =>
    (text && byWords.get(wordsHash(text, env.sha256))) || hashOf(text);
  const originOf = await follow(session, { start: start.head ?? null, first }, async (git, commit) => {
    const texts = await textsAt(git, commit);
    const versions = new Map(capabilities.map((capability, i) => [capability, versionOf(texts[i])]));
    return (capability) => versions.get(capability) ?? null;
  });
  return [...changed].flatMap(([capability, text]) => {
    const [version, explained] = [text === undefined ? UNREADABLE_SPEC : versionOf(text), edits.get(capability)];
    if (version === first(capability)) return [];
    const origin = originOf(capability, version, explained);
    return { path: pathOf(capability), version, origin, merged: explained?.map(({ after }) => after) };
  });
}

/** What a yes to these writes is bound to. Where the files cannot be named, that is the `digest` of the whole source. */
export const strayKeyOf = (
  { env }: Session,
  stray: readonly Pick<Suspect, 'path' | 'version'>[],
  digest = '',
): string => env.sha256(JSON.stringify([digest, stray.map(({ path, version }) => [path, version])])).slice(0, 16);

export async function strayFacts(
  session: Session,
  change: ChangeWithState,
  source: Source,
): Promise<{ strayChanges: string[] | Unknown; strayKey: string; unknownOrigin: string[]; isUncompared?: boolean }> {
  const inSource = await suspectSource(session, change, source);
  const suspects = [...(inSource ?? []), ...(await suspectSpecs(session, change))];
  suspects.sort((a, b) => byCodeUnit(a.path, b.path));
  const stray = suspects.filter(({ origin }) => origin === 'here');
  return {
    strayChanges: inSource ? stray.map(({ path }) => path) : new Unknown([historyGone()]),
    ...(!inSource && { isUncompared: true }),
    strayKey: strayKeyOf(session, stray, inSource ? '' : source.digest),
    unknownOrigin: suspects.flatMap(({ path, origin }) => (origin === 'unknown' ? path : [])),
  };
}
