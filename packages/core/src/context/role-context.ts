// Reads a role's manifest, and the files that it names.

import { expectString } from '../base/error.ts';
import { isGlob } from '../base/glob-forms.ts';
import { basename, join, projectPath } from '../base/paths.ts';
import { error, warning } from '../base/report.ts';
import { asWarnings, refuse } from '../base/result.ts';
import { closest } from '../base/suggest.ts';
import { withLines } from '../base/text.ts';
import { activeChangeIds } from '../changes/load-change.ts';
import { type ChangeWithState, loadWithState } from '../changes/load-state.ts';
import { readingFor } from '../changes/reading.ts';
import { REQUEST_FILE } from '../changes/rules/change-files.ts';
import { readingList } from '../changes/rules/instruction-text.ts';
import { readSelection } from '../changes/selection.ts';
import { workspaceOf } from '../changes/stored/workspace-note.ts';
import { conventionSources } from '../conventions/read-conventions.ts';
import { fenced } from '../markdown/prose.ts';
import { readCandidates } from '../policy/read-policy.ts';
import { isRoleName, requireRole, rolesOtherThan, unknownRole } from '../policy/roles.ts';
import { havingRulesFor } from '../policy/rules/governing.ts';
import { checksOf } from '../proofs/checks.ts';
import { expandPath, IN_CHANGE, scopeOf } from '../schema/rules/path-patterns.ts';
import { filesMatching } from '../store/file-search.ts';
import { leniently, type Session } from '../store/session.ts';
import { type Manifest, type ManifestEntry, manifestLines, parseManifest } from './rules/manifest.ts';
import { type PackedFiles, type PackSource, packFiles } from './rules/pack-files.ts';
import { CHECKING_ROLE, SHARED_ROLE } from './rules/standing-roles.ts';
import { markersOf } from './rules/stop-decision.ts';

/** The named change, else the selected one, else the only one that is not parked, else the one that governs the role's writes. */
export async function changeInHand(session: Session, role: string, id?: string): Promise<ChangeWithState | undefined> {
  if (id !== undefined) return loadWithState(session, id);
  const { selected, parked } = await readSelection(session);
  const open = selected ? [selected] : (await activeChangeIds(session)).filter((one) => !parked.includes(one));
  const [only, other] =
    open.length > 1 ? havingRulesFor(role, await readCandidates(session, open)).map((one) => one.id) : open;
  return only !== undefined && other === undefined ? loadWithState(session, only) : undefined;
}

function manifestFile({ folder }: ChangeWithState, role: string): string {
  if (!isRoleName(role))
    refuse(error('role-name', `"${role}" is not the name of a role.`, { fix: 'Use letters, digits and hyphens.' }));
  return `${folder}/${role}.jsonl`;
}

/** The entries whose files exist. Each other line is an error. */
export async function readManifest(session: Session, change: ChangeWithState, role: string): Promise<Manifest> {
  const file = manifestFile(change, role);
  const { entries, diagnostics } = parseManifest((await session.files.text(file)) ?? '', file);
  const present: Manifest['entries'] = [];
  for (const entry of entries) {
    const place = { file, line: entry.line, fix: 'Correct the path, or remove the line.' };
    if (await leniently(session, () => session.files.kind(projectPath(entry.file)))) present.push(entry);
    else diagnostics.push(error('manifest-file-missing', `There is no "${entry.file}" in the project.`, place));
  }
  return { entries: present, diagnostics };
}

/** A marker is owed even when its entry's file is gone. */
export async function markersFor(session: Session, change: ChangeWithState): Promise<string[]> {
  const file = manifestFile(change, CHECKING_ROLE);
  return markersOf(parseManifest((await session.files.text(file)) ?? '', file).entries);
}

export async function extendManifest(
  session: Session,
  change: ChangeWithState,
  role: string,
  given?: readonly ManifestEntry[],
): Promise<Manifest> {
  const file = manifestFile(change, role);
  // A new name makes a new role, unless it looks like a slip for one that there is.
  const others = await rolesOtherThan(session, role, [change.schema]);
  if (others && closest(role, others)) refuse(unknownRole(role, others));
  for (const entry of given ?? []) expectString(entry.file, 'The "file" of an entry');
  const before = (await session.files.text(file)) ?? '';
  const known = new Set(parseManifest(before, file).entries.map((entry) => entry.file));
  const wanted =
    given ??
    (await conventionSources(session)).map(({ path }) => ({
      file: path,
      reason: path.split('/').slice(-2).join(' ').slice(0, -3),
    }));
  const added = wanted
    .map((entry) => ({ ...entry, file: projectPath(entry.file) }))
    .filter((entry) => known.size < known.add(entry.file).size);
  if (added.length > 0) await session.files.write(file, withLines(before, manifestLines(added)));
  return readManifest(session, change, role);
}

export async function roleContext(
  session: Session,
  role: string,
  { change: id, maxBytes = 128 * 1024 }: { change?: string; maxBytes?: number } = {},
): Promise<PackedFiles> {
  const change = await changeInHand(session, role, id);
  await requireRole(session, role, change ? [change.schema] : []);
  const declared = change?.schema.roles.find((known) => known.id === role);
  if (!change) return packFiles('', [], maxBytes);
  const own = await readManifest(session, change, role);
  const shared =
    own.entries.length > 0 || role === SHARED_ROLE ? undefined : await readManifest(session, change, SHARED_ROLE);
  const { entries } = shared ?? own;
  session.note(asWarnings([...own.diagnostics, ...(shared?.diagnostics ?? [])]));

  const reading = await readingFor(session, change);
  const request = reading.filter(({ path }) => path === `${change.folder}/${REQUEST_FILE}`);
  const reasons = new Map<string, string | undefined>(request.map(({ path, about }) => [path, about]));
  for (const { file, reason } of entries) {
    const path = projectPath(file);
    const inside = (await session.files.list(path))
      .filter(({ name }) => /\.md$/i.test(name))
      .map(({ name }) => join(path, name));
    for (const one of (await session.files.kind(path)) === 'directory' ? inside : [path])
      reasons.set(one, reasons.get(one) ?? reason);
  }
  for (const pattern of declared?.reads ?? []) {
    const path = expandPath(pattern, scopeOf(change)) ?? '';
    // A glob outside the change says what the role may read, and is too wide to hand over.
    const found = pattern.startsWith(IN_CHANGE)
      ? await filesMatching(session, change.folder, path.slice(change.folder.length + 1))
      : [path].filter((one) => basename(one) && !isGlob(one));
    for (const one of found) if (!reasons.has(one)) reasons.set(one, undefined);
  }
  const sources: PackSource[] = [];
  for (const [path, reason] of reasons) {
    const text = await leniently(session, () => session.files.textAsIs(projectPath(path)));
    if (typeof text === 'string') sources.push({ path, reason, text: text.length > maxBytes ? null : text });
  }

  const worktree = (await workspaceOf(session, change.id))?.folder;
  const others = reading.filter(({ path }) => !reasons.has(path));
  const markers =
    role === CHECKING_ROLE && !Array.isArray(await checksOf(session, change)) ? await markersFor(session, change) : [];
  const opening = [
    `# Context for the role ${role} in ${JSON.stringify(change.folder)}`,
    worktree &&
      `The change is in the worktree ${JSON.stringify(worktree)}. Work there, and take every path from there.`,
    declared?.instruction?.trim(),
    others.length > 0 && `Open what you need of these:\n${readingList(others)}`,
    markers.length > 0 &&
      `Finish the check that each marker names, then put the marker in your last message:\n${fenced(markers.join('\n'))}`,
  ];
  const packed = packFiles(`${opening.filter(Boolean).join('\n\n')}\n\n`, sources, maxBytes);
  if (packed.overflow.length > 0)
    session.note([
      warning('context-overflow', `Files that did not fit ${maxBytes} bytes: ${packed.overflow.length}.`, {
        fix: 'Shorten the manifest, or raise "maxBytes".',
      }),
    ]);
  return packed;
}
