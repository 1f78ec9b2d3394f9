// Finds the checks whose scripts or files a change has altered, since their passes then mean something else.

import { entryOf } from '../base/memo.ts';
import { dirname } from '../base/paths.ts';
import { attempt, orRefuse } from '../base/result.ts';
import { clip } from '../base/text.ts';
import { alteredByChange, type Baseline, readBaseline } from '../changes/baseline.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import type { Versions } from '../changes/origins.ts';
import type { Version } from '../changes/rules/git/origins.ts';
import { requireSource } from '../changes/source.ts';
import { treeAt } from '../changes/work-diff.ts';
import { askGit } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import { checksOf } from './checks.ts';
import { type Part, partsOf, scriptsIn } from './rules/command-parts.ts';
import { readLocalStart } from './stored/local-start.ts';

/** A script or a file behind a check, which the change has altered. */
export interface AlteredCheck {
  check: string;
  file: string;
  /** Says to the user what has changed. */
  what: string;
  /** A hash of the new content. */
  key: string;
}

/** By key, each part with the checks that use it and, for a script, its text now. */
type Parts = Map<string, Part & { checks: Set<string>; text: Version }>;

/** The parts of each check's command, and of the scripts that it calls in turn. */
async function readParts(session: Session, change: ChangeWithState): Promise<Parts> {
  const checks = await checksOf(session, change);
  const parts: Parts = new Map();
  const scriptsOf = (file: string): Promise<Map<string, string>> =>
    session.once(`scripts of ${file}`, async () => scriptsIn(await session.files.text(file)));
  for (const { name, command } of Array.isArray(checks) ? checks : []) {
    const pending = partsOf(command, '');
    for (const { file, script } of pending) {
      const text = script === undefined ? null : ((await scriptsOf(file)).get(script) ?? null);
      const part = entryOf(parts, JSON.stringify([file, script]), () => ({
        file,
        script,
        text,
        checks: new Set<string>(),
      }));
      if (part.checks.has(name)) continue;
      part.checks.add(name);
      for (const inner of text === null ? [] : partsOf(text, dirname(file))) pending.push(inner);
    }
  }
  return parts;
}

/** The versions of the parts that exist, with no git to ask. */
async function versionsOnDisk(session: Session, parts: Parts): Promise<Record<string, string>> {
  const versions: Record<string, string> = {};
  for (const [key, { file, script, text }] of parts) {
    const bytes = script === undefined ? await attempt(() => session.files.bytes(file)) : undefined;
    const version = bytes?.ok && bytes.value ? session.env.sha256(bytes.value) : text;
    if (version !== null) versions[key] = version;
  }
  return versions;
}

/** What to compare with later, for a change that begins with no commit. */
export const checkVersions = async (session: Session, change: ChangeWithState): Promise<Record<string, string>> =>
  versionsOnDisk(session, await readParts(session, change));

interface Comparison {
  altered: string[];
  first: Versions;
  now: Versions;
}

async function compareInGit(
  session: Session,
  change: ChangeWithState,
  baseline: Baseline,
  parts: Parts,
): Promise<Comparison> {
  const { git } = baseline;
  const { tree } = await requireSource(session, change);
  const packages = [...new Set([...parts.values()].flatMap(({ file, script }) => (script === undefined ? [] : file)))];
  const versionsOf =
    (files: ReadonlyMap<string, string>, scripts?: Map<string, Map<string, string>>): Versions =>
    (key) => {
      const { file = '', script, text = null } = parts.get(key) ?? {};
      if (script === undefined) return files.get(file) ?? null;
      const other = scripts?.get(file);
      return other ? (other.get(script) ?? null) : text;
    };
  const at = async (commit: string): Promise<Versions> => {
    const files = await treeAt({ session, git }, commit);
    // A package.json that is as it is now needs no reading.
    const edited = packages.filter((path) => files.get(path) !== tree.get(path));
    const texts = edited.length > 0 ? await git.readAt(edited.map((path) => ({ commit, path }))) : [];
    return versionsOf(files, new Map(edited.map((path, i) => [path, scriptsIn(texts[i])])));
  };
  const now = versionsOf(tree);
  const compare = async (): Promise<Comparison> => ({
    altered: await alteredByChange(session, change, baseline, { keys: [...parts.keys()], now, at }),
    first: await at(baseline.commit),
    now,
  });
  return orRefuse(await askGit(compare));
}

async function compareWithNote(session: Session, change: ChangeWithState, parts: Parts): Promise<Comparison> {
  const [noted, found] = [(await readLocalStart(session, change.folder)).checks, await versionsOnDisk(session, parts)];
  const { tree } = await requireSource(session, change);
  const [first, now] = [noted, found].map(
    (all): Versions =>
      (key) =>
        all?.[key] ?? null,
  ) as [Versions, Versions];
  const isIgnored = (key: string): boolean => now(key) !== null && !tree.has(parts.get(key)?.file ?? '');
  return { altered: [...parts.keys()].filter((key) => first(key) !== now(key) && !isIgnored(key)), first, now };
}

function whatOf({ file, script }: Part, before: Version, after: Version): string {
  if (script === undefined)
    return `The file ${file} was ${before === null ? 'created' : after === null ? 'deleted' : 'edited'}`;
  const shown = (text: Version): string => (text === null ? 'absent' : `\`${clip(text, 300)}\``);
  return `The script "${script}" in ${file} was ${shown(before)}, and is now ${shown(after)}`;
}

export async function alteredChecks(session: Session, change: ChangeWithState): Promise<AlteredCheck[]> {
  const named = await readParts(session, change);
  if (named.size === 0) return [];
  const { isSource } = await requireSource(session, change);
  // A check may read the process's own documents, which every change edits.
  const parts = new Map([...named].filter(([, { file }]) => isSource(file)));
  const baseline = await readBaseline(session, change);
  const { altered, first, now } = await (baseline
    ? compareInGit(session, change, baseline, parts)
    : compareWithNote(session, change, parts));
  const wanted = new Set(altered);
  return [...parts].flatMap(([id, part]) => {
    if (!wanted.has(id)) return [];
    const [what, key] = [whatOf(part, first(id), now(id)), session.env.sha256(`${id} ${now(id)}`).slice(0, 16)];
    return Array.from(part.checks, (check) => ({ check, file: part.file, what, key }));
  });
}
