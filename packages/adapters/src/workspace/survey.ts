// What each workspace call needs from git: a survey of the repository, and a way to run commands in it.

import fs from 'node:fs';
import type { Diagnostic, Project, Result } from '@specrail/core';
import {
  attempt,
  clip,
  type Environment,
  environmentOf,
  fail,
  orRefuse,
  parseStored,
  refuse,
  result,
  rethrow,
} from '@specrail/core/internal';
import { comparablePath } from '../node/fs.ts';
import { GitMissing, gitAnswer, runGit, tryGit } from '../node/git-program.ts';
import { folderFrom } from '../projects/layout.ts';
import { error } from './codes.ts';
import { recordShape, type Survey, type WorkspaceRecord, type Worktree } from './workspace.ts';

/** One call of a workspace function. */
export interface WorkspaceCall {
  env: Environment;
  root: string;
  survey: Survey;
  /** They become the call's diagnostics. */
  notes: Diagnostic[];
}

export async function inRepository<T>(project: Project, work: (call: WorkspaceCall) => Promise<T>): Promise<Result<T>> {
  const env = environmentOf(project);
  const notes: Diagnostic[] = [];
  const outcome = await attempt(async () => {
    const { root } = env.fs;
    if (!root || !(await env.git?.state())) {
      const fix = 'Open the project with openProject, in a folder where "git init" has been run.';
      refuse(error('workspace-no-repository', 'A workspace needs a git repository on disk.', { fix }));
    }
    const survey = await surveyOf(root).catch((thrown) => {
      if (!(thrown instanceof GitMissing)) throw thrown;
      // All else works without the program, and `next` looks for a workspace after every archive.
      const fix = 'Install git, and put it on the PATH.';
      return refuse(error('workspace-no-repository', 'A workspace needs the git program.', { fix }));
    });
    return work({ env, root, survey, notes });
  }).catch(rethrow);
  return outcome.ok ? result(outcome.value, notes) : fail([...notes, ...outcome.diagnostics]);
}

const linesOf = async (folder: string, ...args: string[]): Promise<string[]> =>
  (await runGit(folder, args)).toString().split('\n').slice(0, -1);

export async function surveyOf(root: string): Promise<Survey> {
  const [[top = '', gitDir, commonDir], listing, refs, stored] = await Promise.all([
    linesOf(root, 'rev-parse', '--path-format=absolute', '--show-toplevel', '--git-dir', '--git-common-dir'),
    linesOf(root, 'worktree', 'list', '--porcelain'),
    linesOf(root, 'for-each-ref', '--format=%(refname:lstrip=2) %(objectname)', 'refs/heads/'),
    gitAnswer(root, ['config', '--local', '--get-regexp', '^branch\\..*\\.specrail$']),
  ]);
  const worktrees = listing
    .join('\n')
    .split('\n\n')
    .map((block, i): Worktree => {
      // In a submodule, git lists the git folder in place of the main worktree.
      const listed = i === 0 && gitDir === commonDir ? top : (/^worktree (.*)/.exec(block)?.[1] as string);
      const branch = /^branch refs\/heads\/(.*)/m.exec(block)?.[1] ?? null;
      return { top: comparablePath(listed), branch, present: fs.existsSync(listed) };
    });
  const here = worktrees.find((worktree) => worktree.top === comparablePath(top));
  if (!here) {
    const fix = 'Run "git worktree repair" in it.';
    refuse(error('workspace-git-refused', 'Git does not know this worktree by its present path.', { fix }));
  }
  return {
    prefix: folderFrom(here.top, root),
    here,
    worktrees,
    heads: new Map(refs.map((line) => line.split(' ') as [string, string])),
    records: new Map(stored?.split('\n').map(parseRecord)),
  };
}

function parseRecord(line: string): [string, WorkspaceRecord] {
  const key = line.split(' ', 1)[0] as string;
  const fix = `Run "git config --unset ${key}".`;
  const record = orRefuse(parseStored(recordShape, line.slice(key.length), '.git/config', fix));
  return [key.slice('branch.'.length, -'.specrail'.length), record];
}

export async function writeRecord(folder: string, branch: string, record: WorkspaceRecord): Promise<void> {
  await runGit(folder, ['config', '--local', `branch.${branch}.specrail`, JSON.stringify(record)]);
}

/** Runs a command that changes the repository. Git's refusal becomes ours, with its reason. */
export async function changeWithGit(folder: string, args: string[], what: string, fix: string): Promise<void> {
  const { status, stderr } = await tryGit(folder, args);
  if (status !== 0) refuse(error('workspace-git-refused', `Git could not ${what}: ${clip(stderr, 2000)}`, { fix }));
}

/** By default, git takes ignored files for expendable and overwrites them. */
export const SWITCH = ['switch', '--quiet', '--no-guess', '--no-overwrite-ignore'];

export const isAncestor = async (folder: string, older: string, newer: string): Promise<boolean> =>
  (await gitAnswer(folder, ['merge-base', '--is-ancestor', older, newer])) !== null;
