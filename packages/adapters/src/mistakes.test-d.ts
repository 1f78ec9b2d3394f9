// Seventeen mistakes that must not compile, each after its correct twin. `tsc` is this file's test runner.

import { type DiagnosticCode, defineSchema, unwrap } from 'specrail';
import { callTool, install } from 'specrail/adapters';
import { memoryProject } from 'specrail/testing';

const base = {
  name: 'two-step',
  artifacts: [{ id: 'brief', generates: 'brief.md' }],
  state: { fields: { risk: { values: ['low', 'high'] } } },
  phases: [{ id: 'plan', write: {} }, { id: 'build' }],
  events: [{ id: 'start', from: 'plan', to: 'build' }],
  approvals: { scope: { question: 'Is this the scope?' } },
  roles: [{ id: 'author' }],
} as const;
const schema = defineSchema(base);
const project = memoryProject<typeof schema>({}, { schemas: [schema] });

project.transition('a', 'start');
// @ts-expect-error 1: an event
project.transition('a', 'strat');

project.approve('a', 'scope');
// @ts-expect-error 2: an approval
project.approve('a', 'scpoe');

project.set('a', { risk: 'low' });
// @ts-expect-error 3: a field
project.set('a', { rsik: 'low' });

project.createChange('a', { schema: 'two-step' });
// @ts-expect-error 4: a schema
project.createChange('a', { schema: 'two-setp' });

project.instructions('a', 'brief');
// @ts-expect-error 5: an artifact
project.instructions('a', 'breif');

project.canWrite('a.ts', { role: 'author' });
// @ts-expect-error 6: a role
project.canWrite('a.ts', { role: 'auhtor' });

unwrap(await project.status('a')).phase === 'build';
// @ts-expect-error 7: a phase
unwrap(await project.status('a')).phase === 'biuld';

install(project, { platforms: ['claude'] });
// @ts-expect-error 8: a platform
install(project, { platforms: ['cluade'] });

callTool(project, 'status');
// @ts-expect-error 9: a tool
callTool(project, 'stauts');

'artifact-missing' satisfies DiagnosticCode;
// @ts-expect-error 10: a code
'artifact-mising' satisfies DiagnosticCode;

defineSchema({ ...base, archive: { guards: ['evidence'] } });
// @ts-expect-error 11: a guard's name
defineSchema({ ...base, archive: { guards: ['evidnece'] } });

defineSchema({ ...base, archive: { guards: [{ use: 'evidence', with: { checks: ['test'] } }] } });
// @ts-expect-error 12: a guard's argument
defineSchema({ ...base, archive: { guards: [{ use: 'evidence', with: { check: ['test'] } }] } });

defineSchema({ name: 'ours', extends: 'comet-full', events: [{ id: 'back', from: 'verify', to: 'design' }] });
// @ts-expect-error 13: an inherited id
defineSchema({ name: 'ours', extends: 'comet-full', events: [{ id: 'back', from: 'verfiy', to: 'design' }] });

defineSchema({ ...base, phases: [{ id: 'plan', write: {} }, { id: 'build' }] });
// @ts-expect-error 14: a schema's key
defineSchema({ ...base, phases: [{ id: 'plan', wirte: {} }, { id: 'build' }] });

defineSchema({ ...base, events: [{ id: 'start', from: 'plan', to: 'build' }] });
// @ts-expect-error 15: a phase in a schema
defineSchema({ ...base, events: [{ id: 'start', from: 'plan', to: 'biuld' }] });

defineSchema({ ...base, apply: { requires: ['brief'] } });
// @ts-expect-error 16: an artifact in a schema
defineSchema({ ...base, apply: { requires: ['breif'] } });

unwrap(await project.trace('a', { events: ['check'] }))[0]?.data.exitCode;
// @ts-expect-error 17: a trace event's data
unwrap(await project.trace('a', { events: ['check'] }))[0]?.data.exitcode;
