// The methods that give agents their context.

import type { Result } from '../base/result.ts';
import { writeChange } from '../changes/change-log.ts';
import { loadWithState } from '../changes/load-state.ts';
import { requireRole } from '../policy/roles.ts';
import type { SchemaIds } from '../schema/rules/ids.ts';
import { scopeOf } from '../schema/rules/path-patterns.ts';
import type { Environment } from '../store/environment.ts';
import type { Contributions, FactReaders } from '../store/feature.ts';
import { read, type Session } from '../store/session.ts';
import { type HandoffOptions, handoff, isHandoffFresh } from './handoff.ts';
import { type Resume, resume } from './resume.ts';
import { extendManifest, readManifest, roleContext } from './role-context.ts';
import type { ContextFacts } from './rules/guards.ts';
import type { Handoff } from './rules/handoff-pack.ts';
import type { Manifest, ManifestEntry } from './rules/manifest.ts';
import type { PackedFiles } from './rules/pack-files.ts';
import { packPathOf } from './rules/pack-paths.ts';
import type { StopDecision } from './rules/stop-decision.ts';
import { type StopOptions, stopCheck } from './stop-check.ts';

/** Context for agents as they start, stop and come back. */
export interface ContextMethods<Ids extends SchemaIds = SchemaIds> {
  /** Where a change, a plan's task loop or another tool's task stands. With no id, all that are unfinished, briefly. */
  resume(id?: string): Promise<Result<Resume>>;
  /** The text that a role reads first: the user's request, the files in its manifest and its `reads`, and the paths of the change's other documents. It stays within `maxBytes` (default 128 KiB), and is empty when there is no current change. */
  roleContext(role: Ids['roles'], options?: { change?: string; maxBytes?: number }): Promise<Result<PackedFiles>>;
  /** The entries of a role's manifest. Fails on a bad line or a missing file. */
  manifest(id: string, role: Ids['roles']): Promise<Result<ManifestEntry[]>>;
  /** Adds entries to a role's manifest: by default, the project's conventions. */
  addToManifest(id: string, role: string, entries?: readonly ManifestEntry[]): Promise<Result<ManifestEntry[]>>;
  /** Decides whether the checking agent may stop, by the project's checks or else by its completion markers. */
  stopCheck(options?: StopOptions<Ids>): Promise<Result<StopDecision>>;
  /** Builds a change's handoff pack and writes it. It can be generated again in any phase. */
  handoff(id: string, options?: HandoffOptions): Promise<Result<Handoff>>;
}

function validated(session: Session, { entries, diagnostics }: Manifest): ManifestEntry[] {
  session.note(diagnostics);
  return entries.map(({ line: _, ...entry }) => entry);
}

export const methods = (env: Environment): ContextMethods => ({
  resume: (id) => read(env, (session) => resume(session, id ?? undefined)),
  roleContext: (role, options) => read(env, (session) => roleContext(session, role, options)),
  manifest: (id, role) =>
    read(env, async (session) => {
      const change = await loadWithState(session, id);
      const manifest = await readManifest(session, change, role);
      await requireRole(session, role, [change.schema]);
      return validated(session, manifest);
    }),
  addToManifest: (id, role, entries) =>
    writeChange(env, { id }, async (session, change) =>
      validated(session, await extendManifest(session, change, role, entries)),
    ),
  stopCheck: (options) => stopCheck(env, options),
  handoff: (id, options) => handoff(env, id, options),
});

export interface ContextEvents {
  /** The stop check held the agent. */
  'stop-blocked': undefined;
  /** The stop check passed. */
  'stop-allow': undefined;
  /** The stop check let the agent go, and the work has not passed. */
  'stop-unverified': undefined;
}

export const facts: FactReaders<ContextFacts> = { isHandoffFresh };

export const contributions: Partial<Contributions> = {
  reading: async (_, change) => [{ path: packPathOf(change.schema, scopeOf(change)), about: 'the handoff pack' }],
};
