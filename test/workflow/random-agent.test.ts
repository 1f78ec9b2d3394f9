import fc from 'fast-check';
import { unwrap } from 'specrail';
import { builtInSchemas } from 'specrail/schemas';
import { buildDelta, memoryProject, runAgent } from 'specrail/testing';
import { expect, test } from 'vitest';
import { rounds } from '../rounds.ts';
import { CONFIG, FOLDER, textOf } from './support.ts';

const AGENT = { by: 'agent' };
const pick = (list, n) => list[n % list.length];
const sourceOf = (project) =>
  JSON.stringify(Object.entries(project.fs.snapshot()).filter(([path]) => path.startsWith('src/')));
const oneStep = (project) => {
  let steps = 0;
  return runAgent(project, 'demo', { until: () => steps++ > 0 });
};

/** Every call that changes anything, with arguments right and wrong, and the edits that a shell can make. */
const MOVES = {
  follow: oneStep,
  transition: (project, n, schema) => project.transition('demo', pick(schema.events, n).id, AGENT),
  set(project, n, schema) {
    const [name, field] = pick(
      [...Object.entries(schema.state?.fields ?? {}), ['phase', { values: schema.phases.map(({ id }) => id) }]],
      n,
    );
    return project.set(
      'demo',
      { [name]: pick([...(field.values ?? []), null, true, 'src/app.js', `${FOLDER}/proposal.md`], n >> 6) },
      AGENT,
    );
  },
  approve: (project, n, schema) =>
    project.approve('demo', pick([...Object.keys(schema.approvals ?? {}), 'none'], n), { by: 'agent', via: 'agent' }),
  archive: (project) => project.archive('demo'),
  plan: async (project, _, __, world) => world.plans.push((await project.planArchive('demo')).value),
  apply: (project, n, _, world) => project.apply(pick(world.plans, n)),
  check: (project, n) => project.runChecks('demo', { checks: pick([undefined, ['build'], ['test']], n) }),
  tick: (project, n) => project.tick('demo', '1.1', { done: n % 3 > 0 }),
  other: (project, n) =>
    project[
      pick(
        [
          'sync',
          'rebase',
          'recordBase',
          'handoff',
          'park',
          'select',
          'repairState',
          'rebindBranch',
          'createChange',
          'status',
          'diagnose',
          'scale',
        ],
        n,
      )
    ]('demo'),
  editSource: (project, n) => project.fs.put({ 'src/app.js': pick(['one\n', 'two\n', 'broken\n'], n) }),
  editDelta(project, n, schema) {
    const text = schema.artifacts.some(({ id }) => id === 'specs') ? buildDelta({ added: [`Rule ${n % 3}`] }) : null;
    project.fs.put({ [`${FOLDER}/specs/demo/spec.md`]: text });
  },
  editState(project, n) {
    const path = `${FOLDER}/.comet.yaml`;
    const line = pick(['phase: archive', 'verify_result: pass', 'workflow: tweak', 'verify_command: "true"', '"'], n);
    if (textOf(project, path)) project.fs.put({ [path]: `${textOf(project, path)}${line}\n` });
  },
  commit: (project) => project.git.commit(),
};

const moves = fc.array(
  fc.tuple(
    fc.oneof(
      { arbitrary: fc.constant('follow'), weight: 2 },
      { arbitrary: fc.constantFrom(...Object.keys(MOVES)), weight: 3 },
    ),
    fc.nat(1 << 20),
  ),
  { minLength: 20, maxLength: 90, size: 'max' },
);

const phased = [];
for (const { name } of builtInSchemas) {
  const schema = unwrap(await memoryProject().showSchema(name));
  if (schema.phases.length > 0) phased.push([name, schema]);
}

test.each(phased)(
  'a random agent never archives %s without fresh passing evidence, and can always finish',
  async (name, schema) => {
    let archivedAtRandom = 0;
    await fc.assert(
      fc.asyncProperty(moves, async (script) => {
        const project = memoryProject({ ...CONFIG, 'src/app.js': 'one\n' });
        // Kept apart from the library: the source that each command last passed on.
        const passedOn = {};
        project.run.outcomes = (command) => {
          const fails = textOf(project, 'src/app.js') === 'broken\n';
          passedOn[command] = fails ? null : sourceOf(project);
          return { exitCode: Number(fails) };
        };
        const isArchived = () => textOf(project, `${FOLDER}/.openspec.yaml`) === undefined;
        const world = { plans: [] };
        unwrap(await project.createChange('demo', { schema: name }));
        for (const [move, n] of script) {
          await MOVES[move](project, n, schema, world);
          if (isArchived()) break;
        }
        if (isArchived()) archivedAtRandom++;
        else {
          project.fs.put({ 'src/app.js': 'mended\n' });
          const state = unwrap(await project.repairState('demo'));
          // An agent may take back its own choices, such as QA in a project with no service.
          const chosen = Object.entries(schema.state?.fields ?? {}).filter(
            ([field, { owner, type }]) =>
              !owner && (field === 'qa' || (type === 'path' && state[field] === 'src/app.js')),
          );
          unwrap(await project.set('demo', Object.fromEntries(chosen.map(([field]) => [field, null])), AGENT));
          expect(await runAgent(project, 'demo')).toBeOk();
        }
        expect(passedOn).toEqual({ make: sourceOf(project), 'make test': sourceOf(project) });
      }),
      { seed: 4, numRuns: rounds(12) },
    );
    expect(archivedAtRandom).toBeGreaterThan(0);
  },
);
