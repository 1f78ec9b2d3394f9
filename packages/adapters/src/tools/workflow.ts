// The tools that check, approve, move, archive and repair a change.

import type { ArchiveOptions } from '@specrail/core';
import {
  asWarnings,
  defined,
  dueChecks,
  environmentOf,
  loadWithState,
  read,
  shownOutput,
} from '@specrail/core/internal';
import * as z from 'zod/mini';
import { consent } from './asking/load.ts';
import { notYours } from './binding.ts';
import {
  always,
  asFile,
  type Call,
  changeId,
  define,
  described,
  maybeFlag,
  maybeList,
  maybeText,
  need,
  resolutions,
  text,
  trimmed,
} from './definition.ts';

export const checks = define({
  description: "Runs the project's checks, and records the evidence. A run in your shell does not count.",
  forRoles: true,
  input: { change: changeId(), checks: maybeList('Default: all') },
  writes: always,
  run: ({ change: id, checks: names }, { project, signal }) =>
    trimmed(project.runChecks(id, { checks: names?.length ? names : undefined, signal }), (runs) => ({
      runs: runs.map(({ name, command, exitCode, output }) => ({
        name,
        command,
        exitCode,
        output: shownOutput({ output }, 500),
      })),
    })),
});

export const approve = define({
  description: "Records the user's approval. Call it only after their clear yes to the question that next gave.",
  input: { change: changeId(), approval: z.string() },
  writes: always,
  run: async ({ change: id, approval }, call) =>
    trimmed((await consent()).recordApproval(call, id, approval), () => ({ approved: approval })),
});

export const transition = define({
  description: 'Fires an event, which moves a change to another phase.',
  waives: true,
  input: { change: changeId(), event: text('The event that next gave, or one of its alternatives') },
  writes: always,
  run: ({ change: id, event, accept }, { project }) =>
    trimmed(project.transition(id, event, { by: 'agent', accept }), ({ from, to }) => ({ from, to })),
});

/** Running the checks takes no judgement, so the archive does it where nothing else is in the way. */
async function runDueChecks({ project, signal }: Call, id: string, options: ArchiveOptions) {
  const env = environmentOf(project);
  if (!env.run) return undefined;
  const { accept = [] } = options;
  const awaiting = await read(env, async (session) =>
    (await dueChecks()).awaitingChecks(session, await loadWithState(session, id), accept),
  );
  if (!awaiting.ok || awaiting.value.length === 0) return undefined;
  const planned = await project.planArchive(id, { ...options, accept: [...accept, ...awaiting.value] });
  return planned.ok ? project.runChecks(id, { signal }) : undefined;
}

const MOST_DIFF = 8000;

export const archive = define({
  description:
    "Merges a change's deltas into the specs. archive, the default: also closes the change. preview: gives the diff in any " +
    'phase, warns of what would stop the archive, and writes nothing. sync: keeps the change active. Never merge or move these files yourself.',
  waives: true,
  input: {
    change: changeId(),
    action: z.optional(z.enum(['archive', 'preview', 'sync'])),
    keepUnmentioned: maybeFlag('Keep the statement and scenarios that a MODIFIED block leaves out'),
  },
  writes: ({ action }) => action !== 'preview',
  async run({ change: id, action, accept, keepUnmentioned }, call) {
    const { project } = call;
    const options = defined({ accept, keepUnmentioned, by: 'agent' as const });
    if (action !== 'preview') {
      const checked = action === 'sync' ? undefined : await runDueChecks(call, id, options);
      return checked?.ok === false ? checked : project[action ?? 'archive'](id, options);
    }
    const planned = await project.planArchive(id, options);
    // The merge is worth seeing long before the change may be archived.
    const merged = planned.ok ? planned : await project.diff(id, options);
    if (!merged.ok) return planned;
    const { specs, diff } = merged.value;
    const shown = diff.length > MOST_DIFF ? { read: await asFile(call, `${id}-preview.diff`, diff) } : { diff };
    return { ok: true, value: { specs, ...shown }, diagnostics: asWarnings(planned.diagnostics) };
  },
});

export const repair = define({
  description:
    "Does what a diagnostic's fix names. repairState: restores a change's state. rebindBranch: binds it to this branch. " +
    'rebase: brings its deltas up to the specs. recordBase: takes them as written, if the user says ' +
    'so. repair: mends main specs that hold delta headings.',
  input: {
    action: z.enum(['repairState', 'rebindBranch', 'rebase', 'recordBase', 'repair']),
    change: z.optional(z.string()),
    spec: maybeText("repair: a spec's id. Default: all"),
    resolve: z.optional(
      described(
        resolutions({ take: "The spec's text, or the change's", base: 'The number of a choice' }),
        "rebase: the user's choice for each conflict",
      ),
    ),
    keepUnmentioned: maybeFlag('rebase: as for archive'),
  },
  writes: ({ action }) => action !== 'repair',
  async run(input, call) {
    const { project } = call;
    if (input.action === 'repair' && call.change) notYours('The main specs are no part of your change.');
    if (input.action === 'repair') return project.repair(input.spec || undefined);
    const id = need(input, 'change');
    const { action, resolve, keepUnmentioned } = input;
    if (action === 'repairState') return trimmed(project.repairState(id), ({ phase }) => ({ phase }));
    if (action === 'rebindBranch') return project.rebindBranch(id);
    const settle = (preview: boolean) =>
      action === 'rebase'
        ? project.rebase(id, { resolve, keepUnmentioned, preview })
        : project.recordBase(id, { preview });
    await (await consent()).allowUndoing(call, id, input, () => settle(true));
    return settle(false);
  },
});
