import { basename, DATA_FOLDER, dirname } from '../base/paths.ts';
import { attempt, type Result, result } from '../base/result.ts';
import { activeChangeIds, changeFolder, METADATA_FILE } from '../changes/load-change.ts';
import { loadTracked, type Tracked } from '../changes/load-state.ts';
import { branchIn } from '../changes/rules/state.ts';
import { readSelection, type Selection } from '../changes/selection.ts';
import type { GitState } from '../ports/git.ts';
import type { Environment } from '../store/environment.ts';
import { repository } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import { protectedGlobs } from './protected.ts';

/** A change that can have a say in writes. It is unreadable when its state is. */
export interface Candidate {
  id: string;
  folder: string;
  tracked: Result<Pick<Tracked, 'schema' | 'state'> & { branch: string | null }>;
}

/** All that the write policy asks of a project. */
export interface PolicySource {
  env: Pick<Environment, 'fs' | 'dir'>;
  /** The change that the caller named, in place of the selected one. */
  chosen?(): Promise<string>;
  selection(): Promise<Selection>;
  /** Among these changes, or among all the active ones. */
  candidates(ids?: readonly string[]): Promise<Candidate[]>;
  /** The project's own allow globs. */
  allow(): Promise<Result<readonly string[]>>;
  /** The globs of the files that the host and the install protect. */
  protect(): Promise<readonly string[]>;
  exists(path: string): Promise<boolean>;
  repository(): Promise<Result<GitState | null>>;
}

/** What a project's files say to the write policy, as plain JSON. */
export interface PolicySnapshot {
  active: string[];
  selection: Selection;
  candidates: Candidate[];
  allow: Result<readonly string[]>;
  protect: readonly string[];
}

/** Reads only what is asked for. */
export const policySource = (session: Session, change?: string): PolicySource => ({
  env: session.env,
  chosen: change === undefined ? undefined : async () => basename(await changeFolder(session, change)),
  selection: () => readSelection(session),
  async candidates(ids) {
    const found: Candidate[] = [];
    for (const id of ids ?? (await activeChangeIds(session))) {
      const one = await session.once(`candidate ${id}`, () => candidate(session, id));
      if (one) found.push(one);
    }
    return found;
  },
  allow: () => attempt(() => allowGlobs(session)),
  protect: () => session.once('protected globs', () => protectedGlobs(session)),
  exists: async (path) => (await session.files.kind(path)) !== null,
  repository: () => repository(session),
});

export async function snapshotPolicy(session: Session): Promise<PolicySnapshot> {
  const source = policySource(session);
  return {
    active: await activeChangeIds(session),
    selection: await source.selection(),
    candidates: await source.candidates(),
    allow: await source.allow(),
    protect: await source.protect(),
  };
}

export const allowGlobs = async (session: Session): Promise<readonly string[]> =>
  (await session.config()).write?.allow ?? [];

export const boundBranch = ({ record, state, schema }: Tracked): string | null =>
  record ? record.branch : branchIn(schema, state);

/** While a change's schema is unknown, any other YAML file at its top could be its state. */
export const isStateFile = (folder: string, path: string): boolean =>
  dirname(path) === folder && /\.ya?ml$/.test(path) && basename(path) !== METADATA_FILE;

async function candidate(session: Session, id: string): Promise<Candidate | null> {
  const folder = `${session.changesFolder}/${id}`;
  const tracked = await attempt(() => loadTracked(session, id));
  if (tracked.ok) {
    const { schema, state } = tracked.value;
    if (schema.phases.length === 0 && schema.roles.length === 0) return null;
    return { id, folder, tracked: result({ schema, state, branch: boundBranch(tracked.value) }) };
  }
  const entries = await attempt(() => session.files.list(folder));
  const hasState =
    !entries.ok || entries.value.some(({ name }) => name === DATA_FOLDER || isStateFile(folder, `${folder}/${name}`));
  return hasState ? { id, folder, tracked } : null;
}
