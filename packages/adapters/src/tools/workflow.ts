// The tools that create, move, archive and repair a change.

import type { ArchiveOptions } from '@specrail/core';
import { asWarnings, checksOf, defined, environmentOf, isError, loadWithState, read } from '@specrail/core/internal';
import * as z from 'zod/mini';
import { allowSchema, allowUndoing, recordApproval } from './consent.ts';
import {
  type Call,
  changeId,
  define,
  described,
  maybeFlag,
  maybeList,
  maybeText,
  need,
  text,
  trimmed,
} from './definition.ts';

export const change = define({
  description:
    'Manages a change. create: starts one. select: makes it the one that governs writes. park: sets it aside, if the ' +
    'user wants that. set: records state fields. modify: copies a requirement into its delta, for you to edit there. handoff: builds its handoff pack, or gives the context for a "task" or "role".',
  input: {
    action: z.enum(['create', 'select', 'park', 'set', 'modify', 'handoff']),
    change: text("The change's id: lower-case words joined by hyphens"),
    schema: maybeText("create: only if the user asked for a workflow other than the project's default"),
    fields: z.optional(
      described(z.array(z.object({ name: z.string(), value: text('As text. "null" unsets it') })), 'set: the fields'),
    ),
    capability: maybeText("modify: the spec's id"),
    requirement: maybeText("modify: the requirement's name"),
    task: maybeText("handoff: a task's id"),
    role: maybeText("handoff: a role's id"),
  },
  async run(input, call) {
    const { project } = call;
    const { change: id, schema, task, role } = input;
    switch (input.action) {
      case 'create':
        if (schema) await allowSchema(call, id, schema);
        return project.createChange(id, { schema: schema || undefined });
      case 'select':
        return project.select(id);
      case 'park':
        return project.park(id);
      case 'set': {
        const given = need(input, 'fields');
        const fields = Object.fromEntries(given.map(({ name, value }) => [name, value === 'null' ? null : value]));
        return trimmed(project.set(id, fields, { by: 'agent' }), (state) =>
          Object.fromEntries(given.map(({ name }) => [name, state[name] ?? null])),
        );
      }
      case 'modify':
        return project.modify(id, { capability: need(input, 'capability'), requirement: need(input, 'requirement') });
      case 'handoff':
        if (role) return trimmed(project.roleContext(role, { change: id }), (packed) => packed.text);
        return trimmed(project.handoff(id, { task: task || undefined }), ({ files, text: pack }) =>
          files ? { read: files.markdown } : pack,
        );
    }
  },
});

export const checks = define({
  description:
    "Runs the project's own check commands and records the evidence that guards require. A run in your shell does not " +
    'count, and evidence goes stale when the source changes. A failure comes with the end of its output.',
  input: { change: changeId(), checks: maybeList('Names from the config. Default: all') },
  run: ({ change: id, checks: names }, { project, signal }) =>
    trimmed(project.runChecks(id, { checks: names?.length ? names : undefined, signal }), (runs) =>
      runs.map(({ name, command, exitCode, output }) => ({ name, command, exitCode, output: output.slice(-500) })),
    ),
});

export const approve = define({
  description:
    "Records the user's approval. Show them what it covers, put the question that next gave, and call this only after " +
    'a clear yes. They may be asked to confirm. It lapses when what it covers changes.',
  input: { change: changeId(), approval: text('The id that next gave') },
  run: ({ change: id, approval }, call) => recordApproval(call, id, approval),
});

export const transition = define({
  description: 'Fires an event, which moves a change to another phase. A refusal lists each failed guard and its fix.',
  waives: true,
  input: { change: changeId(), event: text('The event that next gave, or one of its alternatives') },
  run: ({ change: id, event, accept }, { project }) =>
    trimmed(project.transition(id, event, { by: 'agent', accept }), ({ from, to }) => ({ from, to })),
});

const UNRUN = ['evidence-missing', 'evidence-stale'];

/** Running the checks takes no judgement, so the archive does it where nothing else is in the way. */
async function runDueChecks({ project, signal }: Call, id: string, options: ArchiveOptions) {
  const env = environmentOf(project);
  const isDue = await read(env, async (session) =>
    Array.isArray(await checksOf(session, await loadWithState(session, id))),
  );
  if (!env.run || !isDue.ok || !isDue.value) return undefined;
  const errors = (await project.planArchive(id, options)).diagnostics.filter(isError);
  const isAllThatIsLeft = errors.length > 0 && errors.every(({ code }) => UNRUN.includes(code));
  return isAllThatIsLeft ? project.runChecks(id, { signal }) : undefined;
}

export const archive = define({
  description:
    "Merges a change's deltas into the specs. archive: also closes the change. preview: gives the diff in any " +
    'phase, warns of what would stop the archive, and writes nothing. sync: keeps the change active. Never merge or move these files yourself.',
  waives: true,
  input: {
    change: changeId(),
    action: z.optional(described(z.enum(['archive', 'preview', 'sync']), 'Default: archive')),
    keepUnmentioned: maybeFlag('Keep the statement and scenarios that a MODIFIED block leaves out'),
  },
  async run({ change: id, action, accept, keepUnmentioned }, call) {
    const { project } = call;
    const options = defined({ accept, keepUnmentioned, by: 'agent' as const });
    if (action !== 'preview') {
      const checked = action === 'sync' ? undefined : await runDueChecks(call, id, options);
      return checked?.ok === false ? checked : project[action ?? 'archive'](id, options);
    }
    const planned = await trimmed(project.planArchive(id, options), ({ specs, diff }) => ({ specs, diff }));
    if (planned.ok) return planned;
    // The merge is worth seeing long before the change may be archived.
    const merged = await project.diff(id, options);
    return merged.ok ? { ...merged, diagnostics: asWarnings(planned.diagnostics) } : planned;
  },
});

export const repair = define({
  description:
    "Does what a diagnostic's fix names. repairState: restores a change's state. rebindBranch: binds it to this branch. " +
    'rebase: brings its deltas up to the specs. recordBase: takes them as written, if the user says ' +
    'so. repair: mends main specs that hold delta headings.',
  input: {
    action: z.enum(['repairState', 'rebindBranch', 'rebase', 'recordBase', 'repair']),
    change: maybeText("The change's id. Every action but repair needs it"),
    spec: maybeText("repair: a spec's id. Default: all"),
    resolve: z.optional(
      described(
        z.array(
          z.object({
            requirement: z.string(),
            capability: z.optional(z.string()),
            take: z.optional(described(z.enum(['current', 'incoming']), "The spec's text, or the change's")),
            base: z.optional(described(z.int(), 'The number of a choice')),
          }),
        ),
        "rebase: the user's choice for each conflict",
      ),
    ),
    keepUnmentioned: maybeFlag('rebase: keep the statement and scenarios that a MODIFIED block leaves out'),
  },
  async run(input, call) {
    const { project } = call;
    if (input.action === 'repair') return project.repair(input.spec || undefined);
    const id = need(input, 'change');
    const { action, resolve, keepUnmentioned } = input;
    if (action !== 'rebase' && action !== 'recordBase') return project[action](id);
    for (const one of resolve ?? []) if (one.base === undefined) need({ ...one, action }, 'take');
    const settle = (preview: boolean) =>
      action === 'rebase'
        ? project.rebase(id, { resolve, keepUnmentioned, preview })
        : project.recordBase(id, { preview });
    const isSideTaken =
      action === 'rebase' && Boolean(resolve?.length && resolve.every(({ base }) => base === undefined));
    const previewed = await settle(true);
    if (previewed.ok) await allowUndoing(call, id, previewed.diagnostics, isSideTaken);
    return settle(false);
  },
});
