// The tool that starts, edits and ends a change.

import { defined, orRefuse } from '@specrail/core/internal';
import * as z from 'zod/mini';
import { MOST_CHARACTERS } from './answer-size.ts';
import { allowWriting } from './binding.ts';
import { allowEnding, allowSchema } from './consent.ts';
import { define, described, maybeText, need, text, trimmed } from './definition.ts';

export const change = define({
  description:
    'create: starts a change. select: makes it govern writes. set: records fields. modify: copies a requirement into its ' +
    'delta, for you to edit there. handoff: builds its pack, or gives the context for a "task" or "role". Only if the user asks: ' +
    'park sets it aside, abandon gives it up, and unarchive undoes its archive.',
  forRoles: ['modify', 'handoff'],
  input: {
    action: z.enum(['create', 'select', 'set', 'modify', 'handoff', 'park', 'abandon', 'unarchive']),
    change: text('Lower-case words joined by hyphens'),
    request: maybeText("create: what the user asked for, in the user's words"),
    schema: maybeText("create: only if the user asked for a workflow other than the project's default"),
    fields: z.optional(
      described(z.array(z.object({ name: z.string(), value: text('As text. "null" unsets it') })), 'set'),
    ),
    capability: maybeText('modify'),
    requirement: maybeText('modify'),
    task: maybeText('handoff'),
    role: maybeText('handoff'),
    reason: maybeText('abandon'),
  },
  writes: ({ action, task, role }) => !(action === 'handoff' && (task || role)),
  async run(input, call) {
    const { project } = call;
    const { change: id, schema, request, task, role } = input;
    switch (input.action) {
      case 'create':
        if (schema) await allowSchema(call, id, schema);
        return project.createChange(id, defined({ schema: schema || undefined, request }));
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
        return project.modify(id, target);
      }
      case 'handoff':
        if (role)
          return trimmed(project.roleContext(role, { change: id, maxBytes: MOST_CHARACTERS }), (packed) => packed.text);
        return trimmed(project.handoff(id, { task: task || undefined }), ({ files, text: pack }) =>
          files ? { read: files.markdown } : pack,
        );
      case 'abandon': {
        const reason = need(input, 'reason');
        await allowEnding(
          call,
          id,
          'abandon',
          `Should "${id}" be given up, with nothing merged? The reason: ${reason}`,
        );
        return project.abandon(id, { reason });
      }
      case 'unarchive':
        await allowEnding(
          call,
          id,
          'unarchive',
          `Should the archive of "${id}" be undone, and its edits taken out of the specs?`,
        );
        return project.unarchive(id);
    }
  },
});
