import { expectString } from '../base/error.ts';
import { matchesGlob } from '../base/glob.ts';
import { basename, dirname, isWithin } from '../base/paths.ts';
import { attempt, type Diagnostic, type Result } from '../base/result.ts';
import { WORK_FOLDER } from '../plan/lock.ts';
import { error } from '../workflow/codes.ts';
import { matchesAny } from '../workflow/paths.ts';
import {
  branchDrift,
  denyWrite,
  type Governor,
  isAlwaysAllowed,
  isSourceWrite,
  lenientPath,
  relativeToRoot,
} from '../workflow/policy.ts';
import { activeChangeIds, changeFolder, METADATA_FILE } from './change.ts';
import { repository } from './git.ts';
import { SCRATCH_FOLDER } from './scratch.ts';
import { readSelection } from './selection.ts';
import { DATA_FOLDER, type Session } from './session.ts';
import { loadTracked, RECORD_FILE, type Tracked } from './state.ts';

/** Options of `canWrite`. */
export interface WriteOptions {
  /** The change to judge by, in place of the selected one. */
  change?: string;
  /** The writer's role. A name that the schema does not have restricts nothing. */
  role?: string;
}

/** A change that has a say in writes. It is unreadable when its state is. */
interface Candidate {
  id: string;
  folder: string;
  tracked: Result<Tracked>;
}

export async function governorOf(session: Session, { id, folder, state, schema }: Tracked): Promise<Governor> {
  return { change: id, folder, state, schema, allow: (await session.config()).write?.allow ?? [] };
}

export async function checkBranch(session: Session, change: Tracked): Promise<Diagnostic[]> {
  const branch = change.record ? change.record.branch : change.state[change.schema.state?.branch?.field ?? ''];
  if (typeof branch !== 'string') return [];
  const repo = await repository(session);
  if (!repo.ok) return repo.diagnostics;
  return repo.value ? branchDrift(change.id, branch, repo.value.branch) : [];
}

/** Judges writes to several paths at once. Each denial is noted as an error, so the call is ok only if all are allowed. */
export async function judgeWrites(
  session: Session,
  paths: readonly string[],
  options: WriteOptions = {},
): Promise<{ paths: string[] }> {
  const judged = new Set<string>();
  for (const given of paths) {
    expectString(given, 'The path');
    for (const path of await spellingsOf(session, given)) judged.add(path);
  }
  for (const path of judged) session.note(await judge(session, path, options));
  return { paths: [...judged] };
}

/** The path as given and as its links resolve. One outside the project is not the policy's business. */
async function spellingsOf(session: Session, given: string): Promise<string[]> {
  const { fs } = session.env;
  if (given.includes('\0')) return [];
  const written = relativeToRoot(given, fs.root);
  // The system follows a link before it applies `..`, and an absolute path can enter the project through one.
  const real = await fs.realPath(given.replaceAll('\\', '/'));
  return [written, relativeToRoot(real, fs.root)].filter((path) => path !== null);
}

/** While a change's schema is unknown, any other YAML file at its top could be its state. */
const isStateFile = (folder: string, path: string): boolean =>
  dirname(path) === folder && /\.ya?ml$/.test(path) && basename(path) !== METADATA_FILE;

function candidate(session: Session, id: string, role: string | undefined): Promise<Candidate | null> {
  return session.once(`candidate ${id}`, async () => {
    const folder = `${session.changesFolder}/${id}`;
    const tracked = await attempt(() => loadTracked(session, id));
    if (tracked.ok) {
      const { phases, roles } = tracked.value.schema;
      return phases.length > 0 || roles.some((known) => known.id === role) ? { id, folder, tracked } : null;
    }
    const entries = await attempt(() => session.files.list(folder));
    const hasState =
      !entries.ok || entries.value.some(({ name }) => name === DATA_FOLDER || isStateFile(folder, `${folder}/${name}`));
    return hasState ? { id, folder, tracked } : null;
  });
}

async function allCandidates(session: Session, role: string | undefined): Promise<Candidate[]> {
  const found: Candidate[] = [];
  for (const id of await activeChangeIds(session)) {
    const one = await candidate(session, id, role);
    if (one) found.push(one);
  }
  return found;
}

const hasPhases = ({ tracked }: Candidate): boolean => !tracked.ok || tracked.value.schema.phases.length > 0;

/** The changes that are not parked, and have phases or know the role. */
export async function contenders(session: Session, parked: string[], role: string | undefined): Promise<Candidate[]> {
  return (await allCandidates(session, role)).filter(({ id }) => !parked.includes(id));
}

/** The changes that could govern a path, by the first rule that speaks. More than one means that none is selected. */
async function governing(session: Session, path: string, { change, role }: WriteOptions): Promise<Candidate[]> {
  const only = async (id: string): Promise<Candidate[]> =>
    [await candidate(session, id, role)].filter((one) => one !== null);
  const owner = isWithin(session.changesFolder, path)
    ? path.slice(session.changesFolder.length + 1).split('/')[0]
    : undefined;
  if (owner && owner !== 'archive' && !isWithin(path, `${session.changesFolder}/${owner}`)) return only(owner);
  if (change !== undefined) return only(basename(await changeFolder(session, change)));
  const { selected, parked } = await readSelection(session);
  if (selected !== null && !/\.md$/i.test(path)) return only(selected);
  const all = await contenders(session, parked, role);
  const claimants = all.filter(({ id, tracked }) => {
    if (!tracked.ok) return false;
    const { state, schema, folder } = tracked.value;
    return (
      matchesAny(schema.write?.documents, path, { change: id, folder, state }) &&
      (Object.values(state).includes(path) || basename(path).includes(id))
    );
  });
  const claimant =
    claimants.find(({ tracked }) => tracked.ok && Object.values(tracked.value.state).includes(path)) ??
    claimants.toSorted((a, b) => b.id.length - a.id.length)[0];
  if (claimant) return [claimant];
  return selected === null ? all : only(selected);
}

function isPolicyFile(session: Session, path: string, { folder, tracked }: Candidate): boolean {
  const { dir, protect = [] } = session.env;
  const typed = lenientPath(path);
  const { state, write } = tracked.ok ? tracked.value.schema : { state: undefined, write: undefined };
  const inChange = [METADATA_FILE, DATA_FOLDER, ...[state?.file ?? []].flat()].map((name) => `${folder}/${name}`);
  const fixed = [
    `${dir}/config.yaml`,
    `${dir}/config.yml`,
    `${dir}/schemas`,
    DATA_FOLDER,
    WORK_FOLDER,
    state?.settings?.file ?? WORK_FOLDER,
    ...inChange,
  ];
  if (fixed.some((own) => isWithin(lenientPath(own), typed))) return true;
  if (!tracked.ok && isStateFile(lenientPath(folder), typed)) return true;
  // State forged for another change, or a new one, would let that change govern in a phase of the agent's choosing.
  const forgeable = [RECORD_FILE, ...[state?.file ?? []].flat()];
  if (
    isWithin(lenientPath(session.changesFolder), typed) &&
    forgeable.some((own) => typed.endsWith(`/${lenientPath(own)}`))
  )
    return true;
  const scope = { change: '', folder: lenientPath(folder), state: {} };
  return (
    protect.some((glob) => matchesGlob(glob.toLowerCase(), typed)) ||
    matchesAny(
      write?.protect?.map((glob) => glob.toLowerCase()),
      typed,
      scope,
    )
  );
}

async function judge(session: Session, path: string, options: WriteOptions): Promise<Diagnostic[]> {
  if (isWithin(SCRATCH_FOLDER, path)) return [];
  const changes = await governing(session, path, options);
  // The policy's own files stay protected while a change is parked, or parking would be a way to edit them.
  const mayBeOwn =
    /^\.|\/\./.test(path) ||
    isWithin(lenientPath(session.env.dir), lenientPath(path)) ||
    session.env.protect?.some((glob) => matchesGlob(glob.toLowerCase(), lenientPath(path)));
  const guardians = mayBeOwn || !changes.some(hasPhases) ? await allCandidates(session, options.role) : changes;
  // A change made by hand could pick a schema with no guards.
  const makesChange =
    lenientPath(path).endsWith(`/${METADATA_FILE}`) &&
    dirname(dirname(lenientPath(path))) === lenientPath(session.changesFolder) &&
    !(await session.files.kind(path));
  if (guardians.some((guardian) => hasPhases(guardian) && (makesChange || isPolicyFile(session, path, guardian)))) {
    const fix =
      'Use createChange, set, transition or repairState for state, and run the checks for evidence. Ask the user to change settings.';
    return [
      error('write-protected', 'This file holds workflow state, evidence or the write policy.', { file: path, fix }),
    ];
  }
  const denials: Diagnostic[] = [];
  for (const { id, folder, tracked } of changes) {
    const governor = tracked.ok ? await attempt(() => governorOf(session, tracked.value)) : tracked;
    if (!tracked.ok || !governor.ok) {
      const fix = `${governor.diagnostics[0]?.fix ?? ''} For unrelated work, park "${id}".`.trim();
      const message = `The state of the change "${id}" cannot be read: ${governor.diagnostics[0]?.message}`;
      if (!isWithin(folder, path)) denials.push(error('state-unreadable', message, { file: path, fix }));
    } else if (changes.length > 1 && changes.some(hasPhases)) {
      const ids = changes.map((one) => one.id);
      if (!isAlwaysAllowed(path, governor.value)) {
        return [
          error('change-not-selected', `${ids.length} changes could govern this write.`, {
            file: path,
            fix: `Select the one that you work on: ${ids.slice(0, 20).join(', ')}.`,
          }),
        ];
      }
    } else {
      const denial = denyWrite(path, governor.value, options.role);
      if (denial) denials.push(denial);
      else if (isSourceWrite(path, governor.value)) denials.push(...(await checkBranch(session, tracked.value)));
    }
  }
  return denials;
}
