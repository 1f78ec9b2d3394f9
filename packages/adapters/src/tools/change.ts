// The tool that starts, edits and ends a change.

import type { Result } from '@specrail/core';
import { defined, orRefuse } from '@specrail/core/internal';
import * as z from 'zod/mini';
import { MOST_CHARACTERS } from './answer-size.ts';
import { checksNamed, consent } from './asking/load.ts';
import { allowWriting } from './binding.ts';
import { define, described, maybeText, need, resolutions, text, trimmed } from './definition.ts';

export const change = define({
  description:
    'create: starts a change. select: makes it govern writes. set: records fields. modify: copies a requirement into its ' +
    'delta to edit. handoff: builds its pack, or the context for a "task" or "role". Only if the user asks: ' +
    'park sets it aside, abandon ends it for a "reason", and unarchive undoes its archive.',
  forRoles: ['modify', 'handoff'],
  input: {
    action: z.enum(['create', 'select', 'set', 'modify', 'handoff', 'park', 'abandon', 'unarchive']),
    change: text('In kebab-case'),
    request: maybeText("create: the request, in the user's words"),
    schema: maybeText('create: only if the user named a workflow'),
    fields: z.optional(described(z.array(z.object({ name: z.string(), value: text('"null" unsets it') })), 'set')),
    capability: maybeText('modify'),
    requirement: maybeText('modify'),
    task: z.optional(z.string()),
    role: z.optional(z.string()),
    reason: z.optional(z.string()),
    resolve: z.optional(resolutions()),
  },
  writes: ({ action, task, role }) => !(action === 'handoff' && (task || role)),
  async run(input, call) {
    const { project } = call;
    const { change: id, schema, request, task, role, resolve } = input;
    const allowChoices = async (preview: () => Promise<Result<unknown>>): Promise<void> => {
      if (resolve?.length) await (await consent()).allowUndoing(call, id, input, preview);
    };
    switch (input.action) {
      case 'create': {
        if (schema) await (await consent()).allowSchema(call, id, schema);
        const { withChecksNamed } = await checksNamed();
        return withChecksNamed(call, await project.createChange(id, defined({ schema: schema || undefined, request })));
      }
      case 'select':
        return project.select(id);
      case 'park':
        return project.park(id);
      case 'set': {
        const given = need(input, 'fields');
        const fields = Object.fromEntries(given.map(({ name, value }) => [name, value === 'null' ? null : value]));
        return trimmed(project.set(id, fields, { by: 'agent' }), (state) => ({
          set: Object.fromEntries(
            given.map(({ name }) => [name, (name in state ? state[name] : fields[name]) ?? null]),
          ),
        }));
      }
      case 'modify': {
        const target = { capability: need(input, 'capability'), requirement: need(input, 'requirement') };
        if (call.role !== undefined)
          await allowWriting(call, id, `${orRefuse(await project.status(id)).path}/specs/${target.capability}/spec.md`);
        return trimmed(project.modify(id, target), (copied) => ({
          ...copied,
          first: 'Edit the copy, before the next step.',
        }));
      }
      case 'handoff':
        if (role)
          return trimmed(project.roleContext(role, { change: id, maxBytes: MOST_CHARACTERS }), (packed) => packed.text);
        return trimmed(project.handoff(id, { task: task || undefined }), ({ files, text: pack }) =>
          files ? { read: files.markdown } : pack,
        );
      case 'abandon': {
        const reason = need(input, 'reason');
        await (await consent()).allowEnding(
          call,
          id,
          'abandon',
          `Should "${id}" be given up, with nothing merged? The reason: ${reason}`,
        );
        await allowChoices(() => project.abandon(id, { reason, resolve, preview: true }));
        const work = await project.changePackage(id);
        return trimmed(project.abandon(id, { reason, resolve }), (ended) => ({
          ...ended,
          ...(work.ok && { edited: work.value.paths }),
        }));
      }
      case 'unarchive':
        await (await consent()).allowEnding(
          call,
          id,
          'unarchive',
          `Should the archive of "${id}" be undone, and its edits taken out of the specs?`,
        );
        await allowChoices(() => project.unarchive(id, { resolve, preview: true }));
        return project.unarchive(id, { resolve });
    }
  },
});
