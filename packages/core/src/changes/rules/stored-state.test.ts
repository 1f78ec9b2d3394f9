import { expect, test } from 'vitest';
import { file, record, schema } from '../../../../../test/stored-flow.ts';
import { unwrap } from '../../base/error.ts';
import { storedState } from './stored-state.ts';

const read = (stored) => storedState({ folder: 'c', schema, schemaName: 'flow', record, ...stored });

test.each([
  [
    "an edit of the agent's own field",
    { file: file('phase: plan\nrisk: high\nnote: new\n') },
    { state: { ...record.state, note: 'new' }, isForeign: false },
  ],
  [
    'a file with no record yet',
    { record: null, file: file('phase: build\n') },
    { state: { phase: 'build' }, isForeign: false },
  ],
  [
    "another program's file",
    { record: null, file: file('phase: build\nowner_pid: 7\n') },
    { state: { phase: 'build' }, isForeign: true },
  ],
  ['a record with no state file', {}, { state: record.state }],
  ['nothing at all', { record: null, file: file(null) }, { state: null }],
])('reads %s', (_, stored, expected) => expect(unwrap(read(stored))).toEqual(expected));

test.each([
  ['an edited phase', { file: file('phase: build\nrisk: high\n') }, 'state-edited'],
  ["a host's field that was removed", { file: file('phase: plan\n') }, 'state-edited'],
  ['a command that was added', { file: file('phase: plan\nrisk: high\ntest: exit 0\n') }, 'state-edited'],
  ['another schema', { schemaName: 'easy' }, 'state-edited'],
  ['a file that is gone', { file: file(null) }, 'state-unreadable'],
  ['a file that does not parse', { file: file('phase: [') }, 'state-unreadable'],
  ['a value that does not fit', { record: null, file: file('phase: nowhere\n') }, 'state-unreadable'],
  ['a recorded value that no longer fits', { record: { ...record, state: { phase: 'nowhere' } } }, 'state-unreadable'],
])('refuses %s', (_, stored, code) => expect(read(stored)).toMatchObject({ ok: false, diagnostics: [{ code }] }));
