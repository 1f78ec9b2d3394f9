// Runs a workspace's set-up and verification commands.

import { SpecrailError } from '@specrail/core';
import { defined, failureOf, quoteSome, refuse, shownOutput } from '@specrail/core/internal';
import { error, info } from './codes.ts';
import { generatedBetween, looseFilesIn } from './files.ts';
import type { WorkspaceSettings } from './settings.ts';
import type { WorkspaceCall } from './survey.ts';

const SHOWN_OUTPUT = 4000;

/** A checkout in which commands run. */
export interface Site {
  top: string;
  /** The project's folder there, from this project. */
  folder: string;
  settings: WorkspaceSettings;
  signal?: AbortSignal;
}

/** Runs commands in turn. Tells how the first that fails ended, or gives null. */
export async function firstFailure(
  { env }: WorkspaceCall,
  site: Site,
  commands: readonly string[],
): Promise<string | null> {
  const { folder: cwd, settings, signal } = site;
  for (const command of commands) {
    if (!env.run) throw new SpecrailError('misuse', `The project has no "run" port, so "${command}" cannot run.`);
    const outcome = await env.run(command, defined({ cwd, timeoutMs: settings.timeoutMs, signal }));
    const failure = failureOf(outcome);
    if (failure) return `"${command}" ${failure}.\n${shownOutput(outcome, SHOWN_OUTPUT)}`.trimEnd();
  }
  return null;
}

/** The commands that passed, and the ignored files that they made. */
export interface Verification {
  verified: string[];
  generated: Record<string, number>;
}

/** Refuses unless every command passes. */
export async function verify(call: WorkspaceCall, site: Site, subject: string): Promise<Verification> {
  const { verify: commands, file } = site.settings;
  if (commands === 'none') {
    call.notes.push(info('workspace-unverified', 'Nothing was verified, since the project has "checks: none".'));
    return { verified: [], generated: {} };
  }
  if (commands.length === 0) {
    const fix = `List commands under "checks" in ${call.env.dir}/config.yaml, or under "verify" in ${file}.`;
    refuse(error('workspace-unverified', 'The project names no command to verify with.', { fix }));
  }
  const before = await looseFilesIn(site.top);
  const failure = await firstFailure(call, site, commands);
  if (failure) {
    const fix = 'Make the command pass in the workspace, with the base merged in, and commit.';
    refuse(error('workspace-verify-failed', `On ${subject}, ${failure}`, { fix }));
  }
  const after = await looseFilesIn(site.top);
  const editedBefore = new Set(before.edited);
  const changed = after.edited.filter((path) => !editedBefore.has(path));
  if (changed.length > 0) {
    const fix = 'Commit or undo these edits, and verify with commands that leave tracked files alone.';
    refuse(error('workspace-verify-failed', `${quoteSome(changed)} changed while ${subject} was verified.`, { fix }));
  }
  return { verified: commands, generated: generatedBetween(before, after) };
}
