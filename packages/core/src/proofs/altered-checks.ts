// Finds the checks whose scripts or files a change has altered, since their passes then mean something else.

import { shortDiff } from '../base/diff.ts';
import { entryOf } from '../base/memo.ts';
import { basename, dirname } from '../base/paths.ts';
import { attempt, orRefuse } from '../base/result.ts';
import { clip, toLf } from '../base/text.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import type { Version } from '../changes/rules/git/origins.ts';
import { alteredByChange, type Baseline, readBaseline } from '../changes/work/baseline.ts';
import type { Versions } from '../changes/work/origins.ts';
import { requireSource } from '../changes/work/source.ts';
import { treeAt } from '../changes/work/work-diff.ts';
import { askGit, repository } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import { checksToRun } from './checks.ts';
import { droppedChecks } from './dropped-checks.ts';
import { stampIgnored } from './ignored-files.ts';
import {
  type CommandPart,
  commandPartsOf,
  PACKAGE_SETTINGS,
  scriptsIn,
  withPreAndPost,
} from './rules/command-parts.ts';
import { readLocalStart } from './stored/local-start.ts';
import { workspacePackages } from './workspace-packages.ts';

/** A script or a file behind a check, which the change has altered. */
export interface AlteredCheck {
  check: string;
  file: string;
  /** Says to the user what has changed. Absent where a shallow clone cannot show whether anything has. */
  what?: string;
  /** The start of an edited file's diff. */
  diff?: string;
  /** A hash of the new content. */
  key: string;
}

/**
 * By key, each part with the checks that use it and, for a script, its text now. `via` has the key of each script
 * of a workspace's package that leads to it, and '' where a check does so directly.
 */
type Parts = Map<string, CommandPart & { checks: Set<string>; text: Version; via: Set<string> }>;

const idOf = ({ file, script }: CommandPart): string => JSON.stringify([file, script]);

/** The parts of each check's command, and of the scripts that it calls in turn. */
async function readParts(session: Session, change: ChangeWithState): Promise<Parts> {
  const checks = await checksToRun(session, change);
  const parts: Parts = new Map();
  const scriptsOf = (file: string): Promise<Map<string, string>> =>
    session.once(`scripts of ${file}`, async () => scriptsIn(await session.files.text(file)));
  for (const { name, command } of checks) {
    const pending: (CommandPart & { via?: string })[] = commandPartsOf(command, '');
    const followed = new Set<string>();
    for (const { file, script, packages, via = '' } of pending) {
      const step = JSON.stringify([file, script, packages, via]);
      if (followed.has(step)) continue;
      followed.add(step);
      if (packages && script !== undefined) {
        const { tree } = await requireSource(session, change);
        for (const member of await workspacePackages(session, tree, dirname(file), packages))
          for (const part of withPreAndPost(member, script))
            pending.push({ ...part, via: idOf({ file: member, script }) });
        continue;
      }
      const text = script === undefined ? null : ((await scriptsOf(file)).get(script) ?? null);
      const part = entryOf(parts, idOf({ file, script }), () => ({
        file,
        script,
        text,
        checks: new Set<string>(),
        via: new Set<string>(),
      }));
      part.checks.add(name);
      part.via.add(via);
      for (const inner of text === null ? [] : commandPartsOf(text, dirname(file))) pending.push({ ...inner, via });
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

interface PartVersions {
  altered: string[];
  first: Versions;
  now: Versions;
}

async function compareInGit(
  session: Session,
  change: ChangeWithState,
  baseline: Baseline,
  parts: Parts,
): Promise<PartVersions> {
  const { git } = baseline;
  const { tree } = await requireSource(session, change);
  const packages = [...new Set([...parts.values()].flatMap(({ file, script }) => (script === undefined ? [] : file)))];
  const versionsOf =
    (files: ReadonlyMap<string, string>, scripts: Map<string, Map<string, string>>): Versions =>
    (key) => {
      const { file = '', script, text = null } = parts.get(key) ?? {};
      if (script === undefined) return files.get(file) ?? null;
      const other = scripts.get(file);
      return other ? (other.get(script) ?? null) : text;
    };
  const at = async (commit: string): Promise<Versions> => {
    const files = await treeAt({ session, git }, commit);
    // A package.json that is as it is now needs no reading.
    const edited = packages.filter((path) => files.get(path) !== tree.get(path));
    const texts = edited.length > 0 ? await git.readAt(edited.map((path) => ({ commit, path }))) : [];
    return versionsOf(files, new Map(edited.map((path, i) => [path, scriptsIn(texts[i])])));
  };
  const now = await versionsNow(session, change, parts);
  const compare = async (): Promise<PartVersions> => ({
    altered: await alteredByChange(session, change, baseline, { keys: [...parts.keys()], now, at }),
    first: await at(baseline.commit),
    now,
  });
  return orRefuse(await askGit(compare));
}

async function compareWithNote(session: Session, change: ChangeWithState, parts: Parts): Promise<PartVersions> {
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

function whatOf({ file, script }: CommandPart, before: Version, after: Version): string {
  if (script === undefined)
    return `The file ${file} was ${before === null ? 'created' : after === null ? 'deleted' : 'edited'}`;
  const shown = (text: Version): string => (text === null ? 'absent' : `\`${clip(text, 300)}\``);
  return `The script "${script}" in ${file} was ${shown(before)}, and is now ${shown(after)}`;
}

const keyOf = ({ env }: Session, id: string, version: Version): string => env.sha256(`${id} ${version}`).slice(0, 16);

/** A check may read the process's own documents, which every change edits. */
async function sourceParts(session: Session, change: ChangeWithState): Promise<Parts> {
  const named = await readParts(session, change);
  const source = named.size > 0 ? await requireSource(session, change) : undefined;
  return new Map([...named].filter(([, { file }]) => source?.isSource(file)));
}

/** The present version of each part, as git would have it. */
async function versionsNow(session: Session, change: ChangeWithState, parts: Parts): Promise<Versions> {
  const { tree } = await requireSource(session, change);
  return (key) => {
    const { file = '', script, text = null } = parts.get(key) ?? {};
    return script === undefined ? (tree.get(file) ?? null) : text;
  };
}

/** The keys of all that the checks run now, altered or not. */
export async function checkKeys(session: Session, change: ChangeWithState): Promise<string[]> {
  const parts = await sourceParts(session, change);
  const now = parts.size > 0 ? await versionsNow(session, change, parts) : undefined;
  return [...parts.keys()].flatMap((id) => (now?.(id) ? keyOf(session, id, now(id)) : []));
}

async function alteredParts(session: Session, change: ChangeWithState): Promise<AlteredCheck[]> {
  const parts = await sourceParts(session, change);
  if (parts.size === 0) return [];
  const baseline = await readBaseline(session, change);
  const isHidden = !baseline && Boolean(orRefuse(await repository(session))?.shallow);
  const { altered, first, now } = baseline
    ? await compareInGit(session, change, baseline, parts)
    : isHidden
      ? await compareWithNothing(session, change, parts)
      : await compareWithNote(session, change, parts);
  const wanted = new Set(altered);
  const found: AlteredCheck[] = [];
  for (const [id, part] of parts) {
    // A package that had no such script adds to a check, and weakens none.
    if (!wanted.has(id) || (!isHidden && [...part.via].every((via) => via !== '' && first(via) === null))) continue;
    const what = isHidden ? undefined : whatOf(part, first(id), now(id));
    const isEdited = baseline && part.script === undefined && first(id) !== null && now(id) !== null;
    const diff = isEdited ? await editOfFile(session, baseline, part.file) : undefined;
    for (const check of part.checks)
      found.push({ check, file: part.file, what, ...(diff && { diff }), key: keyOf(session, id, now(id)) });
  }
  return found;
}

const MOST_SHOWN = 800;

/** A package manager's settings can hold a token, so they are not shown. */
async function editOfFile(session: Session, { git, commit }: Baseline, path: string): Promise<string | undefined> {
  if (basename(path) === PACKAGE_SETTINGS) return undefined;
  const [old, now] = [
    await askGit(() => git.readAt([{ commit, path }])),
    await attempt(() => session.files.text(path)),
  ];
  const [before, after] = [old.ok && old.value[0], now.ok && now.value];
  if (typeof before !== 'string' || typeof after !== 'string' || `${before}${after}`.includes('\0')) return undefined;
  return clip(shortDiff(toLf(before), toLf(after)).join('\n'), MOST_SHOWN);
}

async function compareWithNothing(session: Session, change: ChangeWithState, parts: Parts): Promise<PartVersions> {
  const now = await versionsNow(session, change, parts);
  return { altered: [...parts.keys()].filter((key) => now(key) !== null), first: () => null, now };
}

/** A package manager's settings can make any script pass, so one that the change hides from git must be agreed to. */
async function hiddenSettings(session: Session, change: ChangeWithState): Promise<AlteredCheck[]> {
  const found: AlteredCheck[] = [];
  for (const [id, { file, checks }] of await sourceParts(session, change)) {
    const bytes = basename(file) === PACKAGE_SETTINGS ? await session.env.fs.read(file) : null;
    if (!bytes || !(await stampIgnored(session, change)).has(file)) continue;
    const [what, key] = [`The file ${file} is newly ignored by git`, keyOf(session, id, session.env.sha256(bytes))];
    for (const check of checks) found.push({ check, file, what, key });
  }
  return found;
}

export const alteredChecks = async (session: Session, change: ChangeWithState): Promise<AlteredCheck[]> => [
  ...(await alteredParts(session, change)),
  ...(await hiddenSettings(session, change)),
  ...(await droppedChecks(session, change)),
];
