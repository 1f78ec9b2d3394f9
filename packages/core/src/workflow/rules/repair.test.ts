import { expect, test } from 'vitest';
import { file, record, schema } from '../../../../../test/stored-flow.ts';
import { repairedState } from './repair.ts';

const EDITED = 'phase: build\nrisk: low\nnote: new\ntest: exit 0\n';
const ADOPTED = { phase: 'build', risk: 'low', note: 'new', test: 'exit 0' };

test.each([
  [
    "restores guarded fields, and keeps the agent's own",
    record,
    EDITED,
    false,
    { ...record.state, note: 'new', test: null },
  ],
  ['takes the file as it stands when the host adopts it', record, EDITED, true, ADOPTED],
  ['takes the file when no record is left', null, EDITED, false, ADOPTED],
  ['adopts no value that does not fit', record, 'phase: nowhere\nrisk: low\n', true, { ...record.state, risk: 'low' }],
  [
    'unsets a value that does not fit and was never recorded',
    null,
    'phase: build\nrisk: some\n',
    false,
    { phase: 'build', risk: null },
  ],
  ['rebuilds a file that is gone', record, null, false, record.state],
  ['rebuilds a file that does not parse, also when adopting', record, 'phase: [', true, record.state, true],
  ['starts afresh when nothing is left', null, '', false, { phase: 'plan' }, true],
])('%s', (_, kept, text, adopt, state, isFileBroken = false) => {
  const repair = repairedState(
    { folder: 'c', schema, record: kept, file: file(text), initial: { phase: 'plan' } },
    adopt,
  );
  expect({ state: repair.state, isFileBroken: repair.isFileBroken }).toEqual({ state, isFileBroken });
});
