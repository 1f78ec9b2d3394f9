// Removes a workspace, and checks first what would be lost with it.

import path from 'node:path';
import {
  attempt,
  isWithin,
  join,
  LOCAL_FOLDER,
  orRefuse,
  quoteSome,
  read,
  refuse,
  reportsOf,
  SCRATCH_IGNORE_FILE,
  traceOfPart,
  WORKSPACE_TRACE,
} from '@specrail/core/internal';
import { BIN, CACHE_PREFIX } from '../hooks/installed.ts';
import { error, warning } from './codes.ts';
import { checkRemovable, theOneNamed } from './decide.ts';
import { isCopyOf, looseFilesIn, setExcluded } from './files.ts';
import { clonesOf, withOwnCommits } from './submodules.ts';
import { changeWithGit, isAncestor, SWITCH, surveyOf, type WorkspaceCall } from './survey.ts';
import type { Located, Survey } from './workspace.ts';

/** Deletes the branch and the worktree that was made for it. Files in the project's own checkout stay. */
export async function removeWorkspace(survey: Survey, located: Located, base: string, force: boolean): Promise<void> {
  const { workspace, record, checkout, own } = located;
  const { top } = survey.here;
  const fix = 'Clear what git objects to, and finish again.';
  if (own)
    await changeWithGit(
      top,
      ['worktree', 'remove', ...(force ? ['--force'] : []), own.top],
      'remove the worktree',
      fix,
    );
  if (checkout === survey.here) await changeWithGit(top, [...SWITCH, '--', base], `switch to "${base}"`, fix);
  await changeWithGit(top, ['branch', '--quiet', '-D', '--', workspace.branch], 'delete the branch', fix);
  if (own && record?.worktree) await setExcluded(top, record.worktree, false);
}

/** Removes a merged workspace if nothing would be lost, and otherwise notes why not. */
export async function removeMerged(
  { env, root, notes }: WorkspaceCall,
  branch: string,
  base: string,
  generated: Record<string, number>,
): Promise<boolean> {
  const outcome = await attempt(async () => {
    const survey = await surveyOf(root);
    const located = orRefuse(theOneNamed(survey, branch));
    orRefuse(checkRemovable(survey, located));
    const { own, record } = located;
    const tips = [`refs/heads/${branch}`, ...(own?.present ? ['HEAD'] : [])];
    for (const tip of tips) {
      if (!(await isAncestor(own?.present ? own.top : root, tip, `refs/heads/${base}`)))
        refuse(error('workspace-kept', `It has commits that "${base}" lacks.`, { fix: 'Finish again.' }));
    }
    const isReport = orRefuse(await read(env, reportsOf));
    const loose = own?.present ? await onlyIn(own.top, survey, { ...record?.generated, ...generated }) : [];
    const inProject = (file: string): string => path.posix.relative(survey.prefix, file);
    const unsaved = loose.filter((file) => !isReport(inProject(file)));
    if (unsaved.length > 0) {
      const fix = 'Save what you need of them, then discard the workspace.';
      refuse(error('workspace-kept', `These are in no commit: ${quoteSome(unsaved)}.`, { fix }));
    }
    const clones = own?.present ? await clonesOf(own.top) : new Map<string, string>();
    const unpushed = await withOwnCommits(clones, survey.here.top);
    if (unpushed.length > 0) {
      const fix = 'Push them from the workspace, and finish again. If none is needed, discard the workspace.';
      const message = `These submodules have commits or stashes that exist nowhere else: ${quoteSome(unpushed)}.`;
      refuse(error('workspace-kept', message, { fix }));
    }
    // Git removes a worktree with submodules only by force, however clean it is.
    await removeWorkspace(survey, located, base, clones.size > 0);
  });
  for (const { message, fix } of outcome.diagnostics)
    notes.push(warning('workspace-kept', `"${branch}" is merged, and its workspace stays. ${message}`, { fix }));
  return outcome.ok;
}

/** What a finished task loop, or a call or a hook from inside the worktree, leaves behind. */
const DISPENSABLE = [SCRATCH_IGNORE_FILE, WORKSPACE_TRACE];

/** Git would delete ignored files with the worktree. Only plain copies, and what a command or a call made, may go. */
async function onlyIn(top: string, { here, prefix }: Survey, generated: Record<string, number>): Promise<string[]> {
  const { uncommitted, ignored } = await looseFilesIn(top);
  const ours = DISPENSABLE.map((file) => join(prefix, file));
  const unique = Object.keys(ignored).filter(
    (file) =>
      generated[file] !== ignored[file] &&
      !ours.includes(traceOfPart(file)) &&
      !file.startsWith(join(prefix, `${BIN}/${CACHE_PREFIX}`)) &&
      !isWithin(join(prefix, LOCAL_FOLDER), file) &&
      !isCopyOf(path.resolve(top, file), path.resolve(here.top, file)),
  );
  return [...uncommitted, ...unique];
}
