// The write policy: whether an agent may write one path, from plain values.

import {
  basename,
  DATA_FOLDER,
  dirname,
  isInGitFolder,
  isWithin,
  SCRATCH_FOLDER,
  sharedFolder,
  WORK_FOLDER,
} from '../../base/paths.ts';
import { error } from '../../base/report.ts';
import { asList, type Diagnostic, pushAll, type Result } from '../../base/result.ts';
import { METADATA_FILE, OLD_RECORD_FILE } from '../../changes/rules/change-files.ts';
import { expandPath, namesField, type PathScope } from '../../schema/rules/path-patterns.ts';
import { forbids } from '../../schema/rules/path-tests.ts';
import { type Candidate, type Choosing, governing, hasPhases, havingRulesFor } from './governing.ts';
import { lenientPath } from './path-spellings.ts';
import {
  branchDrift,
  type CheckedOutBranch,
  denyWrite,
  type Governor,
  isAlwaysAllowed,
  isSourceWrite,
} from './phase-writes.ts';

/** All that the policy knows of a project. */
export interface PolicyView extends Choosing {
  /** The changes with a say. Where `decidesAlone` holds for one, the others may be left out. */
  candidates: readonly Candidate[];
  /** The project's own allow globs. */
  allow: Result<readonly string[]>;
  /** The globs of the files that the host, its plugins and the install protect. */
  protect: readonly string[];
  checkout: Result<CheckedOutBranch | null>;
}

export interface Write {
  path: string;
  /** Whether the file is not there yet. */
  isNew: boolean;
  role?: string;
}

/** While a change's schema is unknown, any other YAML file at its top could be its state. */
export const mayBeStateFile = (folder: string, path: string): boolean =>
  dirname(path) === folder && /\.ya?ml$/.test(path) && basename(path) !== METADATA_FILE;

export const isScratch = (path: string): boolean => isWithin(SCRATCH_FOLDER, path);

const NO_CHANGE: PathScope = { change: '', folder: '', state: {} };

/** The glob of the host, a plugin or the install that protects a path. */
export const protectorOf = (path: string, protect: readonly string[]): string | undefined =>
  protect.find((glob) => forbids([glob.toLowerCase()], lenientPath(path), NO_CHANGE));

export const protectedBy = (glob: string, file: string): Diagnostic =>
  error('write-protected', `The project's rules protect "${glob}" from agents.`, {
    file,
    fix: 'Ask the user to make this edit.',
  });

/** Whether the changes that govern a path leave no question for the others. */
export function decidesAlone(
  governors: readonly Candidate[],
  path: string,
  { dir, protect }: Pick<PolicyView, 'dir' | 'protect'>,
): boolean {
  // The policy's own files stay protected while a change is parked, or parking would be a way to edit them.
  const mayBeOwn = /^\.|\/\./.test(path) || isWithin(lenientPath(dir), lenientPath(path)) || protectorOf(path, protect);
  return !mayBeOwn && governors.some(hasPhases);
}

/** Why a write may not happen. Empty when it may. */
export function judgeWrite(write: Write, view: PolicyView): Diagnostic[] {
  const { path, role } = write;
  if (isScratch(path)) return [];
  const candidates = havingRulesFor(role, view.candidates);
  const governors = governing(path, view, candidates);
  const guardians = (decidesAlone(governors, path, view) ? governors : candidates).filter(hasPhases);
  const glob = guardians.length > 0 ? protectorOf(path, view.protect) : undefined;
  if (glob !== undefined) return [protectedBy(glob, path)];
  // The logs speak for archived changes and for the specs too, so they need no change to guard them.
  const isLog = isWithin(lenientPath(sharedFolder(view.dir)), lenientPath(path));
  if (isLog || guardians.some((guardian) => isProtected(write, view, guardian))) {
    const fix = 'Only the tools change state and record evidence. Ask the user to change settings.';
    return [
      error('write-protected', 'This file holds workflow state, evidence or the write policy.', { file: path, fix }),
    ];
  }
  const kept = governors.some(hasPhases) ? keptFromAgents(path, view.dir) : undefined;
  if (kept) return [kept];
  const isContested = governors.length > 1 && governors.some(hasPhases);
  const denials: Diagnostic[] = [];
  for (const { id, folder, workflow } of governors) {
    const allow = workflow.ok ? view.allow : workflow;
    if (!workflow.ok || !allow.ok) {
      if (!isWithin(folder, path)) denials.push(unreadable(id, path, allow.diagnostics[0]));
      continue;
    }
    const { branch, movedTo, ...known } = workflow.value;
    const governor: Governor = { change: id, folder, ...known, allow: allow.value };
    if (movedTo !== undefined && !isContested && !isAlwaysAllowed(path, governor))
      pushAll(denials, movedAway(id, movedTo, path));
    else if (!isContested) pushAll(denials, denialsBy(governor, branch, write, view));
    else if (!isAlwaysAllowed(path, governor)) return [notSelected(path, governors)];
  }
  return denials;
}

/** These change only through a merge or through git, so an edit by hand would go round the gates. */
function keptFromAgents(file: string, dir: string): Diagnostic | undefined {
  const typed = lenientPath(file);
  const deny = (what: string, fix: string): Diagnostic =>
    error('write-protected', `While a change with phases governs, agents may not write ${what}.`, { file, fix });
  if (isWithin(lenientPath(`${dir}/specs`), typed))
    return deny(
      'the main specs',
      "Put the edit in a delta under the change's specs folder; modify copies a requirement there. To settle a git conflict in this file, park the change first.",
    );
  if (isWithin(lenientPath(`${dir}/changes/archive`), typed))
    return deny('the archive', 'Call archive to put a change there. To alter an archived one, ask the user.');
  return isInGitFolder(typed)
    ? deny(
        "git's own folder",
        'Use a git command, and put rules for ignoring files in .gitignore. Otherwise ask the user.',
      )
    : undefined;
}

function denialsBy(
  governor: Governor,
  bound: string | null,
  { path, role }: Write,
  { checkout }: PolicyView,
): Diagnostic[] {
  const denial = denyWrite(path, governor, role);
  if (denial) return [denial];
  if (bound === null || !isSourceWrite(path, governor)) return [];
  return checkout.ok ? branchDrift(governor.change, bound, checkout.value) : checkout.diagnostics;
}

/** A path in the worktree is for that checkout's own policy to judge. */
function movedAway(id: string, folder: string, file: string): Diagnostic[] {
  const fix = `Write ${folder}/${file}. For unrelated work here, park "${id}".`;
  return isWithin(folder, file)
    ? []
    : [error('write-denied', `The change "${id}" is in the worktree ${folder}.`, { file, fix })];
}

function unreadable(id: string, file: string, cause: Diagnostic | undefined): Diagnostic {
  const fix = `${cause?.fix ?? ''} For unrelated work, park "${id}".`.trim();
  const place = cause?.file ? `In ${cause.file}${cause.line ? `:${cause.line}` : ''}: ` : '';
  const message = `The rules or the state of the change "${id}" cannot be read. ${place}${cause?.message}`;
  return error('state-unreadable', message, { file, fix });
}

function notSelected(file: string, governors: readonly Candidate[]): Diagnostic {
  const ids = governors.map(({ id }) => id);
  const fix = `Select the one that you work on: ${ids.slice(0, 20).join(', ')}.`;
  return error('change-not-selected', `${ids.length} changes could govern this write.`, { file, fix });
}

/** Whether the file holds a change's state or evidence, or the policy itself. */
function isProtected({ path, isNew }: Write, { dir }: PolicyView, { id, folder, workflow }: Candidate): boolean {
  const typed = lenientPath(path);
  const changes = lenientPath(`${dir}/changes`);
  // A change made by hand could pick a schema with no guards.
  if (isNew && basename(typed) === METADATA_FILE && dirname(dirname(typed)) === changes) return true;
  const { state, write } = workflow.ok ? workflow.value.schema : { state: undefined, write: undefined };
  const own = [
    `${dir}/config.yaml`,
    `${dir}/config.yml`,
    `${dir}/schemas`,
    DATA_FOLDER,
    WORK_FOLDER,
    ...asList(state?.settings?.file),
    ...[METADATA_FILE, DATA_FOLDER, ...asList(state?.file)].map((name) => `${folder}/${name}`),
  ];
  if (own.some((one) => isWithin(lenientPath(one), typed))) return true;
  if (!workflow.ok && mayBeStateFile(lenientPath(folder), typed)) return true;
  // State forged for another change, or a new one, would let that change govern in a phase of the agent's choosing.
  const forgeable = [OLD_RECORD_FILE, ...asList(state?.file)];
  if (isWithin(changes, typed) && forgeable.some((name) => typed.endsWith(`/${lenientPath(name)}`))) return true;
  const scope = { change: id, folder, state: workflow.ok ? workflow.value.state : {} };
  return (write?.protect ?? []).some((pattern) =>
    namesField(pattern)
      ? typed === lenientPath(expandPath(pattern, scope) ?? '/')
      : forbids([pattern.toLowerCase()], typed, {
          change: id.toLowerCase(),
          folder: lenientPath(folder),
          state: {},
        }),
  );
}
