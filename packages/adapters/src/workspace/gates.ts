// Keeps a workspace from being merged while a change in it could not be archived.

import path from 'node:path';
import type { Diagnostic, Git } from '@specrail/core';
import {
  activeChangeIds,
  archivedProofs,
  attempt,
  boundBranch,
  type ChangeWithState,
  hasGates,
  isAbandoned,
  isError,
  loadWithState,
  orRefuse,
  ownerOf,
  phaseOf,
  projectIn,
  read,
  type Session,
  someOf,
} from '@specrail/core/internal';
import { nodeFileSystem } from '../node/fs.ts';
import { nodeGit } from '../node/git.ts';
import { error } from './codes.ts';
import { deletedChanges } from './deleted-changes.ts';
import { SETTINGS_FILES } from './settings.ts';
import type { WorkspaceCall } from './survey.ts';
import type { Workspace } from './workspace.ts';

/** The files that the branch has added or edited since it left its base. */
async function editedFiles(git: Git, base: string, head: string): Promise<string[]> {
  const fork = await git.mergeBase(base, head);
  const [before, after] = [fork ? await git.tree(fork) : undefined, await git.tree(head)];
  return [...after].flatMap(([file, id]) => (before?.get(file) === id ? [] : file));
}

const HAND_OVER = 'To hand the work over as it is, finish with "pull-request" or "keep".';

const refusal = (message: string, fix: string): Diagnostic =>
  error('workspace-gates', message, { fix: `${fix} ${HAND_OVER}` });

/** A final phase merges nothing, and that holds for the code too. */
const endedUnmerged = ({ id, schema, state }: ChangeWithState): Diagnostic[] =>
  phaseOf(schema, state)?.final
    ? [
        refusal(
          `The change "${id}" has ended as "${state.phase}", so its work is not to be merged.`,
          'Discard the workspace.',
        ),
      ]
    : [];

/** For the changes that the branch has archived. With `isAll`, no active change answers for the source. */
async function checkArchived(session: Session, names: readonly string[], isAll: boolean): Promise<Diagnostic[]> {
  const found: Diagnostic[] = [];
  const unproved: string[][] = [];
  const specs = new Set<string>();
  const { checkMovedGates, unprovedSource, unprovedSpecs } = await archivedProofs();
  for (const name of names) {
    if (await isAbandoned(session, `${session.archiveFolder}/${name}`)) {
      if (isAll && names.length === 1)
        found.push(
          refusal(`The change "${name}" was abandoned, so its work is not to be merged.`, 'Discard the workspace.'),
        );
      continue;
    }
    const loaded = await attempt(() => loadWithState(session, name, { orArchived: true }));
    if (!loaded.ok || !hasGates(loaded.value.schema)) continue;
    const skipped = await checkMovedGates(session, name);
    if (skipped.length > 0)
      found.push(refusal(`The change "${name}" went round its gates.`, 'Undo that archive.'), ...skipped);
    found.push(...endedUnmerged(loaded.value));
    for (const spec of await unprovedSpecs(session, loaded.value)) specs.add(spec);
    const edited = isAll ? await unprovedSource(session, loaded.value) : undefined;
    if (edited) unproved.push(edited);
  }
  if (specs.size > 0)
    found.push(
      refusal(
        `These main specs were edited by hand: ${someOf([...specs])}.`,
        'Undo those edits, and put them in the delta of a change.',
      ),
    );
  // Of several changes on one branch, the last has seen the work of all.
  const [fewest] = unproved.sort((a, b) => a.length - b.length);
  if (!fewest?.length) return found;
  const message = `These were edited after the change was archived: ${someOf(fewest)}.`;
  return [
    ...found,
    refusal(
      message,
      'Undo those edits. Or ask the user whether to unarchive the change, and take them through its gates.',
    ),
  ];
}

/** A merge is verified by the branch's own checks, so an edit of those counts under any schema. One yes to it is enough. */
async function checkUnagreedEdits(session: Session, names: readonly string[]): Promise<Diagnostic[]> {
  const { unagreedEdits } = await archivedProofs();
  const each: Diagnostic[][] = [];
  for (const name of names) {
    const loaded = await attempt(() => loadWithState(session, name, { orArchived: true }));
    if (loaded.ok) each.push(await unagreedEdits(session, loaded.value));
  }
  const [fewest = []] = each.sort((a, b) => a.length - b.length);
  const fix = 'Undo that. Or have the user agree to it, which needs an active change, so unarchive one first.';
  return fewest.length > 0 ? [refusal('The branch alters how it is checked.', fix), ...fewest] : [];
}

/** A change that the branch only inherited is other people's work, and holds nothing up. One that cannot be read may have gates. */
async function mustPass(session: Session, id: string, branch: string, isKnownHere: boolean): Promise<boolean> {
  const loaded = await attempt(() => loadWithState(session, id));
  return loaded.ok
    ? hasGates(loaded.value.schema) && (isKnownHere || boundBranch(loaded.value) === branch)
    : isKnownHere;
}

/** `folder` is the project's in the workspace, and `base` the commit that it would be merged into. */
export async function checkGates(
  { env, root }: WorkspaceCall,
  { name, branch, head }: Workspace,
  folder: string,
  base: string,
): Promise<Diagnostic[]> {
  const there = path.join(root, folder);
  const inWorkspace = { ...env, fs: nodeFileSystem(there), git: nodeGit(there) };
  const ids = orRefuse(await read(inWorkspace, activeChangeIds));
  const files = await editedFiles(inWorkspace.git, base, head);
  const edited = new Set(files.map((file) => ownerOf(file, env.dir)));
  const found: Diagnostic[][] = [];
  let hasActive = false;
  for (const id of ids) {
    const isKnownHere = id === name || edited.has(id);
    hasActive ||= isKnownHere;
    if (!orRefuse(await read(inWorkspace, (session) => mustPass(session, id, branch, isKnownHere)))) continue;
    const loaded = await read(inWorkspace, (session) => loadWithState(session, id));
    if (loaded.ok) found.push(endedUnmerged(loaded.value));
    const faults = (await projectIn(inWorkspace).planArchive(id)).diagnostics.filter(isError);
    const fix = 'Call next in the workspace until the change can be archived, and commit.';
    if (faults.length > 0)
      found.push([refusal(`The change "${id}" in "${branch}" has not passed its gates.`, fix), ...faults]);
  }
  const deleted = await read(inWorkspace, (session) => deletedChanges(session, inWorkspace.git, { name, head, base }));
  for (const { id, commit } of orRefuse(deleted)) {
    const fix = `Bring its files back from the commit ${commit.slice(0, 12)}, and finish or abandon it.`;
    found.push([refusal(`The change "${id}" was deleted in "${branch}" before it passed its gates.`, fix)]);
  }
  const archive = `${env.dir}/changes/archive/`;
  const archived = files.flatMap((file) => {
    const [folder = '', own] = file.startsWith(archive) ? file.slice(archive.length).split('/') : [];
    return own === '.openspec.yaml' ? folder : [];
  });
  found.push(orRefuse(await read(inWorkspace, (session) => checkArchived(session, archived, !hasActive))));
  const own = [...ids.filter((id) => id === name || edited.has(id)), ...archived];
  if (own.length > 0 && found.flat().length === 0) {
    found.push(orRefuse(await read(inWorkspace, (session) => checkUnagreedEdits(session, own))));
    const late = archived.length > 0 ? (await projectIn(inWorkspace).validate()).diagnostics : [];
    found.push(late.filter(({ code, file }) => code === 'archive-edited' && files.includes(file ?? '')));
    // In a worktree, the commands that verify the merge are read from the main checkout.
    const settings = folder === '' ? files.filter((file) => SETTINGS_FILES.includes(file)) : [];
    if (settings.length > 0)
      found.push([
        refusal(`The branch edits ${someOf(settings)}, which says how its own merge is verified.`, 'Undo that edit.'),
      ]);
  }
  return found.flat();
}
