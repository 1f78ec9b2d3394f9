import { expectOptions, expectString } from '../../base/error.ts';
import { matchesGlob } from '../../base/glob.ts';
import { basename, DATA_FOLDER, dirname, isWithin } from '../../base/paths.ts';
import { asList, type Diagnostic, pushAll } from '../../base/result.ts';
import { METADATA_FILE } from '../../changes/load-change.ts';
import { RECORD_FILE, type Tracked } from '../../changes/load-state.ts';
import { matchesAny } from '../../schema/rules/path-patterns.ts';
import { WORK_FOLDER } from '../../store/lock.ts';
import { SCRATCH_FOLDER } from '../../store/scratch.ts';
import type { Session } from '../../store/session.ts';
import { error } from '../../workflow/codes.ts';
import {
  allowGlobs,
  boundBranch,
  type Candidate,
  isStateFile,
  type PolicySource,
  policySource,
} from '../read-policy.ts';
import {
  branchDrift,
  denyWrite,
  type Governor,
  isAlwaysAllowed,
  isSourceWrite,
  lenientPath,
  relativeToRoot,
} from './phase-writes.ts';

/** Options of `canWrite`. */
export interface WriteOptions {
  /** The change to judge by, in place of the selected one. */
  change?: string;
  /** The writer's role. A name that the schema does not have restricts nothing. */
  role?: string;
}

export async function governorOf(session: Session, { id, folder, state, schema }: Tracked): Promise<Governor> {
  return { change: id, folder, state, schema, allow: await allowGlobs(session) };
}

export const checkBranch = (session: Session, change: Tracked): Promise<Diagnostic[]> =>
  driftOf(policySource(session), change.id, boundBranch(change));

async function driftOf(source: PolicySource, id: string, bound: string | null): Promise<Diagnostic[]> {
  if (bound === null) return [];
  const repo = await source.repository();
  if (!repo.ok) return repo.diagnostics;
  return repo.value ? branchDrift(id, bound, repo.value.branch) : [];
}

/** Judges writes to several paths at once. Each denial is noted as an error, so the call is ok only if all are allowed. */
export async function judgeWrites(
  session: Session,
  given: readonly string[],
  options: WriteOptions = {},
): Promise<{ paths: string[] }> {
  expectOptions(options, ['change', 'role']);
  const { change, role } = options;
  const { paths, denials } = await judgeFrom(policySource(session, change), given, role);
  session.note(denials);
  return { paths };
}

/** The decision behind `judgeWrites`. It parses nothing, so a hook that kept a snapshot loads no parser. */
export async function judgeFrom(
  source: PolicySource,
  paths: readonly string[],
  role?: string,
): Promise<{ paths: string[]; denials: Diagnostic[] }> {
  const judged = new Set<string>();
  for (const given of paths) {
    expectString(given, 'The path');
    for (const path of await spellingsOf(source, given)) judged.add(path);
  }
  const denials: Diagnostic[] = [];
  for (const path of judged) pushAll(denials, await judge(source, path, role));
  return { paths: [...judged], denials };
}

/** The path as given and as its links resolve. One outside the project is not the policy's business. */
async function spellingsOf(source: PolicySource, given: string): Promise<string[]> {
  const { fs } = source.env;
  if (given.includes('\0')) return [];
  const written = relativeToRoot(given, fs.root);
  // The system follows a link before it applies `..`, and an absolute path can enter the project through one.
  const real = await fs.realPath(given.replaceAll('\\', '/'));
  return [written, relativeToRoot(real, fs.root)].filter((path) => path !== null);
}

const changesFolder = ({ env }: PolicySource): string => `${env.dir}/changes`;

const hasPhases = ({ tracked }: Candidate): boolean => !tracked.ok || tracked.value.schema.phases.length > 0;

const withSay = (candidates: Candidate[], role: string | undefined): Candidate[] =>
  candidates.filter(
    (one) => hasPhases(one) || (one.tracked.ok && one.tracked.value.schema.roles.some(({ id }) => id === role)),
  );

/** The changes that are not parked, and have phases or know the role. */
export async function contenders(
  source: PolicySource,
  parked: string[],
  role: string | undefined,
): Promise<Candidate[]> {
  return withSay(await source.candidates(), role).filter(({ id }) => !parked.includes(id));
}

/** The changes that could govern a path, by the first rule that speaks. More than one means that none is selected. */
async function governing(source: PolicySource, path: string, role: string | undefined): Promise<Candidate[]> {
  const only = async (id: string): Promise<Candidate[]> => withSay(await source.candidates([id]), role);
  const changes = changesFolder(source);
  const owner = isWithin(changes, path) ? path.slice(changes.length + 1).split('/')[0] : undefined;
  if (owner && owner !== 'archive' && !isWithin(path, `${changes}/${owner}`)) return only(owner);
  if (source.chosen) return only(await source.chosen());
  const { selected, parked } = await source.selection();
  if (selected !== null && !/\.md$/i.test(path)) return only(selected);
  const all = await contenders(source, parked, role);
  const claimants = all.filter(({ id, folder, tracked }) => {
    if (!tracked.ok) return false;
    const { state, schema } = tracked.value;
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

function isPolicyFile(source: PolicySource, path: string, { folder, tracked }: Candidate): boolean {
  const { dir } = source.env;
  const typed = lenientPath(path);
  const { state, write } = tracked.ok ? tracked.value.schema : { state: undefined, write: undefined };
  const inChange = [METADATA_FILE, DATA_FOLDER, ...asList(state?.file)].map((name) => `${folder}/${name}`);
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
  const forgeable = [RECORD_FILE, ...asList(state?.file)];
  if (
    isWithin(lenientPath(changesFolder(source)), typed) &&
    forgeable.some((own) => typed.endsWith(`/${lenientPath(own)}`))
  )
    return true;
  const scope = { change: '', folder: lenientPath(folder), state: {} };
  return matchesAny(
    write?.protect?.map((glob) => glob.toLowerCase()),
    typed,
    scope,
  );
}

async function judge(source: PolicySource, path: string, role: string | undefined): Promise<Diagnostic[]> {
  if (isWithin(SCRATCH_FOLDER, path)) return [];
  const changes = await governing(source, path, role);
  const isProtected = (await source.protect()).some((glob) => matchesGlob(glob.toLowerCase(), lenientPath(path)));
  // The policy's own files stay protected while a change is parked, or parking would be a way to edit them.
  const mayBeOwn = /^\.|\/\./.test(path) || isWithin(lenientPath(source.env.dir), lenientPath(path)) || isProtected;
  const guardians = mayBeOwn || !changes.some(hasPhases) ? withSay(await source.candidates(), role) : changes;
  // A change made by hand could pick a schema with no guards.
  const makesChange =
    lenientPath(path).endsWith(`/${METADATA_FILE}`) &&
    dirname(dirname(lenientPath(path))) === lenientPath(changesFolder(source)) &&
    !(await source.exists(path));
  if (
    guardians.some(
      (guardian) => hasPhases(guardian) && (isProtected || makesChange || isPolicyFile(source, path, guardian)),
    )
  ) {
    const fix =
      'Use createChange, set, transition or repairState for state, and run the checks for evidence. Ask the user to change settings.';
    return [
      error('write-protected', 'This file holds workflow state, evidence or the write policy.', { file: path, fix }),
    ];
  }
  const denials: Diagnostic[] = [];
  for (const { id, folder, tracked } of changes) {
    const allow = tracked.ok ? await source.allow() : tracked;
    if (!tracked.ok || !allow.ok) {
      const fix = `${allow.diagnostics[0]?.fix ?? ''} For unrelated work, park "${id}".`.trim();
      const message = `The state of the change "${id}" cannot be read: ${allow.diagnostics[0]?.message}`;
      if (!isWithin(folder, path)) denials.push(error('state-unreadable', message, { file: path, fix }));
      continue;
    }
    const { schema, state, branch } = tracked.value;
    const governor: Governor = { change: id, folder, state, schema, allow: allow.value };
    if (changes.length > 1 && changes.some(hasPhases)) {
      const ids = changes.map((one) => one.id);
      if (!isAlwaysAllowed(path, governor)) {
        return [
          error('change-not-selected', `${ids.length} changes could govern this write.`, {
            file: path,
            fix: `Select the one that you work on: ${ids.slice(0, 20).join(', ')}.`,
          }),
        ];
      }
    } else {
      const denial = denyWrite(path, governor, role);
      if (denial) denials.push(denial);
      else if (isSourceWrite(path, governor)) denials.push(...(await driftOf(source, id, branch)));
    }
  }
  return denials;
}
