import type { Result } from '../base/result.ts';
import { loadTracked } from '../changes/load-state.ts';
import type { Environment } from '../store/environment.ts';
import { read, type Session, write } from '../store/session.ts';
import { type Resume, resume } from './resume.ts';
import { extendManifest, readManifest, roleContext } from './role-context.ts';
import type { Manifest, ManifestEntry } from './rules/manifest.ts';
import type { PackedFiles } from './rules/pack-files.ts';
import type { SuperharnessTask } from './rules/resume-superharness.ts';
import type { StopDecision } from './rules/stop-decision.ts';
import { type StopOptions, stopCheck } from './stop-check.ts';
import { superharnessTasks } from './superharness.ts';

/** Context for agents as they start, stop and come back. */
export interface RecoveryMethods {
  /** Where a change, a plan's task loop or a Superharness task stands. With no id, all that are unfinished, briefly. */
  resume(id?: string): Promise<Result<Resume>>;
  /** A role's manifest and the files that the schema has it read, within `maxBytes` (default 128 KiB). Empty for an unknown role. */
  roleContext(role: string, options?: { change?: string; maxBytes?: number }): Promise<Result<PackedFiles>>;
  /** The entries of a role's manifest. Fails on a bad line or a missing file. */
  manifest(id: string, role: string): Promise<Result<ManifestEntry[]>>;
  /** Adds entries to a role's manifest: by default, the project's conventions. */
  addToManifest(id: string, role: string, entries?: readonly ManifestEntry[]): Promise<Result<ManifestEntry[]>>;
  /** Decides whether the checking agent may stop, by the project's checks or else by its completion markers. */
  stopCheck(options?: StopOptions): Promise<Result<StopDecision>>;
  /** The folders of `.superharness/tasks/`, which are only ever read. */
  superharnessTasks(): Promise<Result<SuperharnessTask[]>>;
}

function validated(session: Session, { entries, diagnostics }: Manifest): ManifestEntry[] {
  session.note(diagnostics);
  return entries.map(({ line: _, ...entry }) => entry);
}

export const recoveryMethods = (env: Environment): RecoveryMethods => ({
  resume: (id) => read(env, (session) => resume(session, id)),
  roleContext: (role, options) => read(env, (session) => roleContext(session, role, options)),
  manifest: (id, role) =>
    read(env, async (session) => validated(session, await readManifest(session, await loadTracked(session, id), role))),
  addToManifest: (id, role, entries) =>
    write(env, async (session) =>
      validated(session, await extendManifest(session, await loadTracked(session, id), role, entries)),
    ),
  stopCheck: (options) => stopCheck(env, options),
  superharnessTasks: () => read(env, superharnessTasks),
});
