// The methods that say who may write what, and the facts of the checkout.

import { basename } from '../base/paths.ts';
import { attempt, type Result } from '../base/result.ts';
import { logPersonal } from '../changes/change-log.ts';
import { changeFolder } from '../changes/load-change.ts';
import { loadWithState } from '../changes/load-state.ts';
import { readSelection, type Selection, writeSelection } from '../changes/selection.ts';
import { trySource } from '../changes/work/source.ts';
import type { SchemaIds } from '../schema/rules/ids.ts';
import type { Environment } from '../store/environment.ts';
import type { Contributions, FactReaders } from '../store/feature.ts';
import { read, type Session, write } from '../store/session.ts';
import { orUnknown, Unknown } from '../workflow/rules/facts.ts';
import { noteIsolation } from './isolating.ts';
import { judgeByOwner } from './other-projects.ts';
import { readBranch, type WriteOptions } from './read-policy.ts';
import { readWorktree } from './read-worktree.ts';
import { requireRole } from './roles.ts';
import type { PolicyFacts } from './rules/guards.ts';
import { strayFacts } from './stray-writes.ts';

export interface PolicyMethods<Ids extends SchemaIds = SchemaIds> {
  /** Whether an agent may write a path now. `ok` means yes. A denial names the way forward. */
  canWrite(path: string, options?: WriteOptions<Ids>): Promise<Result<{ paths: string[] }>>;
  /** Makes a change the one that governs writes, and unparks it. Null clears the selection. */
  select(id: string | null): Promise<Result<Selection>>;
  /** Sets a change aside, so that it governs no writes outside its own folder until it is selected. */
  park(id: string): Promise<Result<Selection>>;
}

export interface PolicyEvents {
  /** The change was selected. */
  select: undefined;
  /** The change was parked. */
  park: undefined;
  /** An event or an archive went ahead although source had changed that the phase may not write. */
  'source-changed': { action: string };
}

export const methods = (env: Environment): PolicyMethods => ({
  canWrite: (path, options = {}) =>
    read(env, async (session) => {
      const { paths, denials, schemas } = await judgeByOwner(session, path, options);
      if (options.role !== undefined) await requireRole(session, options.role, schemas);
      session.note(denials);
      return { paths };
    }),
  select: (id) => write(env, (session) => choose(session, id, 'select')),
  park: (id) => write(env, (session) => choose(session, id, 'park')),
});

/** It must work on a change whose state is broken, since that is when a way out is needed. */
async function choose(session: Session, given: string | null, action: 'select' | 'park'): Promise<Selection> {
  const id = given === null ? null : basename(await changeFolder(session, given));
  const before = await readSelection(session);
  const others = before.parked.filter((other) => other !== id);
  const selection =
    action === 'select' || id === null
      ? { selected: id, parked: others }
      : { selected: before.selected === id ? null : before.selected, parked: [...others, id] };
  await writeSelection(session, selection);
  const change = id === null ? null : await attempt(() => loadWithState(session, id));
  if (change?.ok) await logPersonal(session, change.value, { event: action, detail: `${action} ${id}` });
  return selection;
}

export const contributions: Partial<Contributions> = { noteChange: noteIsolation };

export const facts: FactReaders<PolicyFacts> = {
  async source(session, change) {
    const source = await trySource(session, change);
    const stray = orUnknown(source.ok ? await attempt(() => strayFacts(session, change, source.value)) : source);
    const digest = source.ok ? source.value.digest : new Unknown(source.diagnostics);
    return {
      digest,
      ...(stray instanceof Unknown ? { strayChanges: stray, strayKey: stray, unknownOrigin: stray } : stray),
    };
  },
  branch: async (session) => orUnknown(await readBranch(session)),
  worktree: readWorktree,
};
