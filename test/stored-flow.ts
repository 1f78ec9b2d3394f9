// A small workflow with its stored state, for the tables on reading and repairing state.

import { parseSchema, unwrap } from 'specrail';

export const schema = unwrap(
  parseSchema({
    name: 'flow',
    artifacts: [{ id: 'notes', generates: 'notes.md' }],
    state: {
      file: 'state.yaml',
      foreignField: 'owner_pid',
      fields: { note: {}, risk: { values: ['low', 'high'], owner: 'host' }, test: { command: 'test' } },
    },
    phases: [{ id: 'plan' }, { id: 'build' }],
    events: [{ id: 'start', from: 'plan', to: 'build' }],
  }),
);
export const record = { schema: 'flow', state: { phase: 'plan', risk: 'high', note: 'old' } };
export const file = (text) => ({ path: 'c/state.yaml', text });
