// Creates a workspace, and sets it up.

import fs from 'node:fs';
import path from 'node:path';
import type { Project, Result } from '@specrail/core';
import { expectOptions, expectString, isWithin, join, orRefuse, quoteSome, refuse } from '@specrail/core/internal';
import { gitAnswer } from '../node/git-program.ts';
import { error, warning } from './codes.ts';
import { firstFailure, type Site } from './commands.ts';
import { planCreation, reach, theOneNamed } from './decide.ts';
import { generatedBetween, looseFilesIn, setExcluded } from './files.ts';
import { readSettings } from './settings.ts';
import { changeWithGit, SWITCH, surveyOf, type WorkspaceCall, writeRecord } from './survey.ts';
import { traced } from './trace.ts';
import type { Workspace, WorkspaceRecord } from './workspace.ts';

/** Options of `createWorkspace`. */
export interface CreateWorkspaceOptions {
  /** A `worktree`, the default, is a checkout of its own. A `branch` is switched to in the project's. */
  kind?: Workspace['kind'];
  /** Default `specrail/<name>`. */
  branch?: string;
  /** The local branch to start from and to merge into. Default: the current one. */
  base?: string;
  /** Stops a `post_create` command. */
  signal?: AbortSignal;
}

export async function createWorkspace(
  project: Project,
  name: string,
  options: CreateWorkspaceOptions = {},
): Promise<Result<Workspace>> {
  expectString(name, 'The name');
  expectOptions(options, { kind: ['worktree', 'branch'], branch: 'text', base: 'text', signal: 'object' });
  return traced(project, name, 'create', async (call) => {
    const { env, root, survey, notes } = call;
    const { kind = 'worktree', branch = `specrail/${name}`, base, signal } = options;
    const settings = orRefuse(await readSettings(env), notes);
    const folder = join(settings.folder, name);
    const folderTaken = fs.existsSync(path.join(root, folder));
    const branchWellFormed =
      !branch.includes('\0') && (await gitAnswer(root, ['check-ref-format', `refs/heads/${branch}`])) !== null;
    const wish = { name, kind, branch, base, folder, folderTaken, branchWellFormed };
    const { record, start } = orRefuse(planCreation(survey, wish));
    const circular = record.worktree && settings.copy.find((source) => isWithin(source, folder));
    if (typeof circular === 'string') {
      const place = { file: settings.file, fix: 'List the files and folders inside it that the worktree needs.' };
      refuse(error('workspace-nested', `"copy" names "${circular || '.'}", which would hold the worktree.`, place));
    }

    if (start) await checkOut(call, branch, record, start);
    const located = orRefuse(theOneNamed(await surveyOf(root), branch));
    const generated = record.worktree ? await setUp(call, { ...orRefuse(reach(located)), settings, signal }) : {};
    await writeRecord(root, branch, { ...record, generated });
    return located.workspace;
  });
}

async function checkOut(
  { survey, notes }: WorkspaceCall,
  branch: string,
  record: WorkspaceRecord,
  start: string,
): Promise<void> {
  const { top, branch: current } = survey.here;
  const { worktree } = record;
  const fix = 'Clear what git objects to, and call again.';
  if (worktree === null) await changeWithGit(top, [...SWITCH, '--create', branch, start], `switch to "${branch}"`, fix);
  else {
    const { uncommitted } = current === record.base ? await looseFilesIn(top) : { uncommitted: [] };
    await changeWithGit(
      top,
      ['worktree', 'add', '--quiet', '-b', branch, '--', `./${worktree}`, start],
      'add a worktree',
      fix,
    );
    await setExcluded(top, worktree, true);
    if (uncommitted.length > 0) {
      const advice = `If the work needs them, commit them and merge "${record.base}" in the workspace.`;
      const message = `The worktree starts without the uncommitted work in ${quoteSome(uncommitted)}.`;
      notes.push(warning('workspace-uncommitted', message, { fix: advice }));
    }
  }
  await writeRecord(top, branch, record);
}

/** Gives the ignored files that the commands made. */
async function setUp(call: WorkspaceCall, site: Site): Promise<Record<string, number>> {
  const { root, env } = call;
  const { copy, postCreate, file } = site.settings;
  for (const source of copy) {
    const target = join(site.folder, source);
    // The branch may hold a link where the project has a folder.
    if (!(await env.fs.stat(source)) || (await env.fs.realPath(target)) !== target) continue;
    fs.cpSync(path.join(root, source), path.join(root, target), {
      recursive: true,
      force: false,
      verbatimSymlinks: true,
    });
  }
  if (postCreate.length === 0) return {};
  const before = await looseFilesIn(site.top);
  const failure = await firstFailure(call, site, postCreate);
  if (failure) {
    const fix = 'Correct the cause and create the workspace again, which repeats its set-up. Or discard it.';
    refuse(error('workspace-setup-failed', `In "${site.folder}", ${failure}`, { file, fix }));
  }
  return generatedBetween(before, await looseFilesIn(site.top));
}
