// The tool that gives a change a branch or a worktree, and ends it.

import type { Diagnostic } from '@specrail/core';
import {
  defined,
  environmentOf,
  isolationDue,
  isWithin,
  loadWithState,
  noteWorkspace,
  orRefuse,
  quoteSome,
  read,
  refuse,
  result,
  write,
} from '@specrail/core/internal';
import * as z from 'zod/mini';
import { type WorkspacePort, workspacePorts } from '../workspace/port.ts';
import { consent } from './asking/load.ts';
import { inCheckoutOf } from './binding.ts';
import { error } from './codes.ts';
import { type Call, changeId, define, described, maybeText } from './definition.ts';

async function create(call: Call, port: WorkspacePort, id: string, wanted?: 'branch' | 'worktree') {
  const { project, signal } = call;
  const env = environmentOf(project);
  const { schema, state } = orRefuse(await read(env, (session) => loadWithState(session, id)));
  const due = isolationDue(schema, state);
  const kind = wanted ?? (due?.kinds && state[due.field] === 'worktree' ? 'worktree' : 'branch');
  const notes: Diagnostic[] = [];
  const isNew = orRefuse(await port.findWorkspace(project, id)) === null;
  if (kind === 'worktree' && isNew) {
    const named = Object.values(state).filter((value) => typeof value === 'string');
    // Git lists a new folder in place of its files.
    const isNamed = (file: string): boolean => named.some((path) => isWithin(file.replace(/\/$/, ''), path));
    const lacking = orRefuse(await port.uncommittedIn(project)).filter(
      (file) => isWithin(env.dir, file) || isNamed(file),
    );
    const fix = `Commit them, with all else in ${env.dir}/, and call again.`;
    if (lacking.length > 0)
      refuse(error('tool-input', `A worktree would start without ${quoteSome(lacking)}.`, { fix }));
  }
  const { branch, folder } = orRefuse(await port.createWorkspace(project, id, { kind, signal }), notes);
  orRefuse(await write(env, (session) => noteWorkspace(session, id, defined({ branch, folder: folder || undefined }))));
  const there = (await inCheckoutOf(call, id)).project;
  if (due) orRefuse(await there.set(id, { [due.field]: due.kinds ? kind : branch }, { by: 'agent' }), notes);
  if (schema.phases.length > 0) orRefuse(await there.rebindBranch(id), notes);
  if (folder) orRefuse(await there.select(id), notes);
  return result(defined({ branch, folder: folder || undefined }), notes);
}

export const workspace = define({
  description:
    "create: moves a change to a branch or worktree of its own. The other actions end that, and are the user's choice. " +
    'merge: into its base, once verified. pull-request: verifies it, for you to push. keep. discard: deletes it.',
  input: {
    action: z.enum(['create', 'merge', 'pull-request', 'keep', 'discard']),
    change: changeId(),
    kind: z.optional(described(z.enum(['branch', 'worktree']), 'create')),
    confirm: maybeText('discard: the word that the user typed'),
  },
  writes: ({ action }) => action === 'create',
  async run({ action, change, kind, confirm: typed }, served) {
    // A worktree is made and removed from the main checkout.
    const call = { ...served, project: served.worktree?.main ?? served.project, worktree: undefined };
    const fix = `Use git: "git switch -c ${change}" makes a branch.`;
    const port =
      (await workspacePorts.get(call.project)?.()) ??
      refuse(error('tool-not-allowed', 'This project is not on disk, so it has no workspaces.', { fix }));
    if (action === 'create') return create(call, port, change, kind);
    // The user is not asked for a merge that the gates would refuse.
    if (action === 'merge' && call.approve) orRefuse(await port.checkMergeable(call.project, change));
    if (action === 'merge')
      await (await consent()).confirm(call, 'workspace', `Should the workspace of "${change}" be merged?`, change);
    if (action === 'discard')
      await (await consent()).confirm(
        call,
        'workspace',
        `Should the workspace of "${change}" be deleted, with all its work?`,
        change,
      );
    const word = call.approve ? 'discard' : typed;
    const finished = await port.finishWorkspace(
      call.project,
      change,
      defined({ action, confirm: word, signal: call.signal }),
    );
    if (!finished.ok) return finished;
    // A worktree that stays still holds the change.
    if (!served.worktree || finished.value.removed)
      await write(environmentOf(call.project), (session) => noteWorkspace(session, change, null));
    const {
      workspace: { branch, base, head },
      commits,
      verified,
      removed,
    } = finished.value;
    return {
      ...finished,
      value: {
        branch,
        base,
        head,
        commits: commits.length,
        verified,
        removed,
        next: { kind: 'done' as const, summary: 'Tell the user.' },
      },
    };
  },
});
