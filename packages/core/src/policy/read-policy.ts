// Reads what the write policy needs to know of a project, and has it judge.

import * as z from 'zod/mini';
import { basename, DATA_FOLDER, INSTALLED_FILE, projectPath } from '../base/paths.ts';
import { asList, attempt, type Diagnostic, pushAll, type Result, result } from '../base/result.ts';
import { activeChangeIds, changeFolder } from '../changes/load-change.ts';
import { boundBranch, type ChangeWithState, loadWithState } from '../changes/load-state.ts';
import { fieldPaths } from '../changes/rules/state.ts';
import { readSelection } from '../changes/selection.ts';
import { logToRead } from '../changes/stored/logs.ts';
import { allWorkspaces } from '../changes/stored/workspace-note.ts';
import { configOf } from '../config/read-config.ts';
import type { Schema } from '../schema/rules/definition.ts';
import type { SchemaIds } from '../schema/rules/ids.ts';
import { repository } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import { phaseOf } from '../workflow/rules/machine.ts';
import { type Candidate, governing, isAnyBound, namedGovernor } from './rules/governing.ts';
import { decidesAlone, isScratch, judgeWrite, mayBeStateFile, type PolicyView } from './rules/judge-writes.ts';
import type { CheckedOutBranch } from './rules/phase-writes.ts';
import { type Standing, standingOf } from './rules/standing.ts';
import { writesTo } from './spellings.ts';

/** Options of `canWrite`. */
export interface WriteOptions<Ids extends SchemaIds = SchemaIds> {
  /** The change to judge by, in place of the selected one. */
  change?: string;
  /** The writer's role. */
  role?: Ids['roles'];
}

/** What a project's files say to the write policy, as plain JSON. */
export interface PolicySnapshot extends Omit<PolicyView, 'checkout'> {
  /** The ids of all active changes, with a say or without. */
  active: string[];
}

const installedShape = z.object({ version: z.literal(1), protect: z.array(z.string()) });

/** All but the changes. */
function readSettings(session: Session): Promise<Omit<PolicySnapshot, 'active' | 'candidates'>> {
  return session.once('policy settings', async () => {
    const fix = 'Call update with "overwrite", which writes it anew.';
    const installed = await session.readStored(installedShape, INSTALLED_FILE, fix);
    return {
      dir: session.env.dir,
      selection: await readSelection(session),
      allow: await attempt(() => allowGlobs(session)),
      protect: [...session.env.protect, ...(installed?.protect ?? [])],
    };
  });
}

/** A snapshot, less what `readCandidates` gives for its active changes. */
export const snapshotSettings = async (session: Session): Promise<Omit<PolicySnapshot, 'candidates'>> => ({
  ...(await readSettings(session)),
  active: await activeChangeIds(session),
});

/** Only a project inside another needs its changes listed. */
export async function readStanding(session: Session, paths: readonly string[], isInner = true): Promise<Standing> {
  const known = await attempt(async () => ({
    ...(await readSettings(session)),
    active: isInner ? await activeChangeIds(session) : [],
  }));
  const blank = { dir: session.env.dir, selection: { selected: null, parked: [] }, protect: [], active: [] };
  // The verdict itself reports such a fault, where it matters.
  return standingOf(paths, known.ok ? known.value : blank);
}

export const allowGlobs = async (session: Session): Promise<readonly string[]> =>
  (await configOf(session)).write?.allow ?? [];

export async function readBranch(session: Session): Promise<Result<CheckedOutBranch | null>> {
  const repo = await repository(session);
  return repo.ok ? result(repo.value && { name: repo.value.branch }) : repo;
}

export async function readCandidates(session: Session, ids: Iterable<string>): Promise<Candidate[]> {
  const found: Candidate[] = [];
  for (const id of ids) {
    const one = await session.once(`candidate ${id}`, () => candidate(session, id));
    if (one) found.push(one);
  }
  return found;
}

async function candidate(session: Session, id: string): Promise<Candidate | null> {
  const folder = `${session.changesFolder}/${id}`;
  const loaded = await attempt(() => loadWithState(session, id));
  if (loaded.ok) {
    const { schema, state } = loaded.value;
    if (schema.phases.length === 0 && schema.roles.length === 0) return null;
    const unwritten = await unwrittenFields(session, loaded.value);
    const movedTo = (await session.once('workspaces', () => allWorkspaces(session))).get(id)?.folder;
    return { id, folder, workflow: result({ schema, state, branch: boundBranch(loaded.value), unwritten, movedTo }) };
  }
  const entries = await attempt(() => session.files.list(folder));
  const hasState =
    !entries.ok ||
    entries.value.some(({ name }) => name === DATA_FOLDER || mayBeStateFile(folder, `${folder}/${name}`)) ||
    (await hasRecord(session, folder));
  return hasState ? { id, folder, workflow: loaded } : null;
}

const SAMPLE_BYTES = 4096;

async function unwrittenFields(session: Session, { schema, state }: ChangeWithState): Promise<string[]> {
  const required = phaseOf(schema, state)?.write?.requires ?? [];
  const unwritten: string[] = [];
  for (const [name, path] of fieldPaths(schema, state).filter(([field]) => required.includes(field))) {
    const start = await attempt(() => session.files.bytes(projectPath(path), SAMPLE_BYTES));
    // Every byte up to that of a space is white space or a control character.
    if (!start.ok || !start.value?.some((byte) => byte > 0x20)) unwritten.push(name);
  }
  return unwritten;
}

async function hasRecord(session: Session, folder: string): Promise<boolean> {
  const found = await attempt(async () => {
    const log = await logToRead(session, folder, 'state');
    return log !== null && (await session.files.kind(log)) !== null;
  });
  return !found.ok || found.value;
}

/** Reads the other changes only where they have a say, since a project can have hundreds. */
async function viewFor(session: Session, path: string, change: string | undefined): Promise<PolicyView> {
  const chosen = change === undefined ? undefined : basename(await changeFolder(session, change));
  const settings = { ...(await readSettings(session)), chosen };
  const named = asList(namedGovernor(path, settings));
  let candidates = await readCandidates(session, named);
  if (!decidesAlone(candidates, path, settings))
    candidates = await readCandidates(session, new Set([...(await activeChangeIds(session)), ...named]));
  return { ...settings, candidates, checkout: isAnyBound(candidates) ? await readBranch(session) : result(null) };
}

/** What the policy says of several paths, and the schemas of the changes that govern them. */
export async function judgeWrites(
  session: Session,
  given: readonly string[],
  { change, role }: WriteOptions,
): Promise<{ paths: string[]; denials: Diagnostic[]; schemas: Schema[] }> {
  const writes = await writesTo(session.env.fs, given, role);
  const denials: Diagnostic[] = [];
  const schemas: Schema[] = [];
  // Agents' reports must be writable whatever else is broken.
  for (const write of writes.filter(({ path }) => !isScratch(path))) {
    const view = await viewFor(session, write.path, change);
    pushAll(denials, judgeWrite(write, view));
    for (const { workflow } of governing(write.path, view, view.candidates))
      if (workflow.ok) schemas.push(workflow.value.schema);
  }
  return { paths: writes.map(({ path }) => path), denials, schemas };
}
