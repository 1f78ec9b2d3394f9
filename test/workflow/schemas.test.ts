import { checkSchema, defineSchema, machineToMermaid, parseSchema, unwrap } from 'specrail';
import { builtInSchemas } from 'specrail/schemas';
import { memoryProject, runAgent, snapshot } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { codesOf } from '../support.ts';
import { FOLDER } from './support.ts';

const names = builtInSchemas.map(({ name }) => name);
const withSchema = (yaml, options) =>
  memoryProject({ 'openspec/config.yaml': 'schema: mine\n', 'openspec/schemas/mine/schema.yaml': yaml }, options);

const INCIDENT = `
name: mine
language: es
artifacts:
  - { id: timeline, generates: timeline.md, checks: { headings: [Impact, Cause] } }
  - { id: notice, generates: notice.md, when: { severity: high } }
  - { id: postmortem, generates: postmortem.md, requires: [timeline], checks: { verdict: { pass: [CLOSED], fail: [REOPEN] } } }
state:
  fields:
    severity: { values: [high, low] }
    pagers: { type: integer, schema: { minimum: 1 } }
phases:
  - { id: triage, write: {} }
  - { id: mitigate, skill: systematic-debugging, write: { allow: [ops/**] } }
  - { id: learn, write: {} }
events:
  - { id: declare, from: triage, to: mitigate, guards: [{ use: field, with: { field: severity } }, informed] }
  - { id: stable, from: mitigate, to: learn, guards: [evidence, source-unchanged] }
  - { id: relapse, from: learn, to: mitigate, rework: true }
guards:
  informed: [{ use: artifacts-done, with: { artifacts: [timeline, notice] } }]
archive:
  guards: [{ use: approved, with: { approval: close } }]
approvals:
  close: { question: Is the incident over?, covers: [$change/postmortem.md], agentReport: false }
`;

test.each(names)('%s is strictly valid, and the scripted agent archives it the same way every time', async (schema) => {
  const [project, again] = [memoryProject(), memoryProject()];
  expect(await project.validate({ schema, strict: true })).toBeOk();
  expect(unwrap(await runAgent(project, 'demo', { schema })).archived.path).toBe(
    'openspec/changes/archive/2026-01-15-demo',
  );
  await runAgent(again, 'demo', { schema });
  expect(snapshot(again)).toBe(snapshot(project));
});

describe('a pipeline of its own, in YAML alone', () => {
  test('it runs to the archive, with the conditional artifact only when it applies', async () => {
    for (const [severity, artifacts] of [
      ['high', ['timeline', 'notice', 'postmortem']],
      ['low', ['timeline', 'postmortem']],
    ]) {
      const { steps } = unwrap(await runAgent(withSchema(INCIDENT), 'demo', { fields: { severity } }));
      expect(steps.flatMap((step) => step.artifact ?? [])).toEqual(artifacts);
      expect(steps.flatMap((step) => step.event ?? [])).toEqual(['declare', 'stable']);
    }
  });

  test('its fields, write rules, language and approvals are enforced', async () => {
    const project = withSchema(INCIDENT);
    await runAgent(project, 'demo', { until: 'mitigate' });
    expect(await project.set('demo', { pagers: 0 })).toBeRefused('field-value');
    expect((await project.set('demo', { severty: 'low' })).diagnostics[0].fix).toContain('"severity"');
    expect(await project.canWrite('ops/flags.yaml')).toBeOk();
    expect(await project.canWrite('src/app.js')).toBeRefused('write-denied');
    expect(unwrap(await project.instructions('demo', 'timeline')).text).toMatch(/in es\.[\s\S]*"Impact", "Cause"/);
    expect(await project.approve('demo', 'close', { by: 'agent', via: 'agent' })).toBeRefused('approval-missing');
    project.fs.put({ 'src/app.js': 'by a shell' });
    expect(await project.transition('demo', 'stable')).toBeRefused('source-changed');
  });
});

test.each(['*.md', '**/plan.md', '{docs,notes}/plan.md'])(
  'an approval cannot cover %s, which it would never find',
  (glob) => {
    expect(parseSchema(INCIDENT.replace('[$change/postmortem.md]', `["${glob}"]`))).toBeRefused('schema-reference');
  },
);

describe('content checks', () => {
  const judge = async (checks, text, file = 'doc.md') => {
    const project = memoryProject(
      { [`${FOLDER}/.openspec.yaml`]: 'schema: mine\n', [`${FOLDER}/${file}`]: text },
      { schemas: [{ name: 'mine', artifacts: [{ id: 'doc', generates: file, checks }] }] },
    );
    const [{ status, problems = [] }] = unwrap(await project.status('demo')).artifacts;
    return [status, ...problems.map(({ code }) => code)].join(' ');
  };
  const verdict = { verdict: { pass: ['PASS'], fail: ['FAIL'] } };
  const owner = { type: 'object', required: ['owner'], properties: { owner: { type: 'string' } } };

  test.each([
    [{ headings: ['Open Questions'] }, '## 2. open  questions:\ntext', 'done'],
    [{ headings: ['Open Questions'] }, '```\n## Open Questions\n```\ntext', 'ready artifact-content'],
    [verdict, '**Verdict:** ✅ Pass', 'done'],
    [verdict, '## Verdict\r\n\r\nPASS\r\n', 'done'],
    [verdict, 'It all passed.', 'ready artifact-content'],
    [verdict, 'Verdict: FAIL', 'done artifact-blocks'],
    [verdict, 'Verdict: does not pass', 'done artifact-blocks'],
    [verdict, 'Verdict: PASS / FAIL', 'done artifact-blocks'],
    [{ frontMatter: owner }, '\ufeff---\r\nowner: ops\r\n---\r\ntext', 'done'],
    [{ frontMatter: owner }, 'text', 'ready artifact-content'],
    [{ frontMatter: { type: 'nonsense' } }, 'text', 'ready artifact-content'],
  ])('%j on %j is %s', async (checks, text, wanted) => {
    expect(await judge(checks, text)).toBe(wanted);
  });

  test('JSON and YAML artifacts', async () => {
    expect(await judge({ data: owner }, '{"owner":"ops"}', 'a.json')).toBe('done');
    expect(await judge({ data: owner }, '{"owner":', 'a.json')).toBe('ready artifact-content');
    expect(
      await judge({ data: { ...owner, $schema: 'http://json-schema.org/draft-07/schema#' } }, 'owner: ops', 'a.yaml'),
    ).toBe('done');
    expect(await judge({ data: owner }, 'owner: 7', 'a.yaml')).toBe('ready artifact-content');
  });
});

describe('agent-openspec', () => {
  const upTo = async (until) => {
    const project = memoryProject();
    unwrap(await runAgent(project, 'demo', { schema: 'agent-openspec', until }));
    return project;
  };

  test('the review waits for the tasks, and a task without a Verify line is a warning', async () => {
    const project = await upTo((step) => step.kind === 'task');
    project.fs.put({
      [`${FOLDER}/review.md`]: 'Too early.\n\nVerdict: PASS\n',
      [`${FOLDER}/tasks.md`]: '- [ ] 1.1 One\n- Verify: flush\n- [ ] 1.2 Two\n',
    });
    const { artifacts } = unwrap(await project.status('demo'));
    expect(artifacts.map(({ id }) => id)).toEqual([
      'clarification',
      'proposal',
      'specs',
      'design',
      'tasks',
      'code-review',
    ]);
    expect(artifacts.at(-1)).toMatchObject({ status: 'blocked', missing: ['apply'] });
    expect((await project.validate({ change: 'demo' })).diagnostics).toMatchObject([
      { code: 'verify-line-missing', line: 3 },
    ]);
  });

  test.each([
    ['- [P1] src/a.js:3 - loses data', false],
    ['1. **[p1]** loses data', false],
    ['- 【P1】丢失数据', false],
    ['### P1: loses data\n\nOn a retry.', false],
    ['### P1\n\n- src/a.js:3 loses data', false],
    ['| P1 | src/a.js | loses data |', false],
    ['- [P2] src/a.js:3 - slow, but not a P1', true],
    ['### P1\n\nNone.\n\n### P3\n\n- a typo', true],
    ['- P1: none', true],
    ['Nothing.\n```\n- [P1] an example\n```', true],
  ])('a review with %j lets the archive through: %s', async (finding, passes) => {
    const project = await upTo((step) => step.artifact === 'code-review');
    project.fs.put({ [`${FOLDER}/review.md`]: `## Findings\n\n${finding}\n\nVerdict: PASS\n` });
    expect(codesOf(await project.archive('demo'))).toEqual(passes ? [] : ['artifact-blocks']);
  });
});

describe('guards of your own', () => {
  const outcomeOf = async (use, guards) => {
    const schema = defineSchema({
      name: 'mine',
      artifacts: [{ id: 'note', generates: 'note.md' }],
      archive: { guards: [use] },
    });
    const project = memoryProject(
      { [`${FOLDER}/.openspec.yaml`]: 'schema: mine\n', [`${FOLDER}/note.md`]: 'three short words' },
      { schemas: [schema], guards },
    );
    return (await project.archive('demo')).diagnostics.map(({ code, message }) => `${code}: ${message}`);
  };
  const guards = {
    short: ({ files, folder }, { words }) => files[`${folder}/note.md`].split(' ').length <= words || 'Too long.',
    no: () => false,
    broken: () => JSON.parse('{'),
    late: async () => true,
  };

  test('they take arguments, compose and can be reworded', async () => {
    expect(await outcomeOf({ use: 'short', with: { words: 3 } }, guards)).toEqual([]);
    expect(await outcomeOf({ use: 'short', with: { words: 2 }, code: 'wordy' }, guards)).toEqual(['wordy: Too long.']);
    expect(await outcomeOf({ any: ['no', { not: 'no' }] }, guards)).toEqual([]);
    expect(await outcomeOf({ all: ['no', { use: 'short', with: { words: 1 } }] }, guards)).toHaveLength(2);
  });

  test.each(['broken', 'late', 'absent', 'toString', { not: 'broken' }, { not: 'absent' }])(
    '%j is never a pass',
    async (use) => {
      expect(await outcomeOf(use, guards)).toEqual([expect.stringMatching(/^guard-(failed|unknown)/)]);
    },
  );
});

describe('checkSchema', () => {
  test.each(names.filter((name) => name.startsWith('comet')))(
    'no path through %s avoids evidence, the report or the tasks',
    (name) => {
      const source = builtInSchemas.find((schema) => schema.name === name);
      expect(
        unwrap(
          checkSchema(source, { schemas: builtInSchemas, mustPass: ['evidence', 'report', 'tasks-done'] }),
        ).shortestPath.at(-1),
      ).toBe('archived');
    },
  );

  test('it reports unreachable phases, dead ends and the path round a guard', () => {
    const yaml = INCIDENT.replace('phases:', '$&\n  - { id: start }\n  - { id: island }\n  - { id: pit }').replace(
      'events:',
      '$&\n  - { id: begin, from: start, to: triage }\n  - { id: fall, from: start, to: pit }\n  - { id: shrug, from: triage, to: learn, guards: [{ any: [evidence, tasks-exist] }] }',
    );
    expect(checkSchema(INCIDENT, { mustPass: 'evidence' })).toMatchObject({
      ok: true,
      value: { shortestPath: ['declare', 'stable', 'archive'] },
    });
    expect(checkSchema(yaml, { mustPass: 'evidence' }).diagnostics.map(({ message }) => message)).toEqual([
      'No event leads to the phase "island".',
      'No event leads from the phase "pit" to the archive.',
      'This path to the archive avoids "evidence": begin → shrug → archive.',
    ]);
  });

  test('the machine draws as Mermaid', () => {
    const diagram = machineToMermaid(unwrap(parseSchema(INCIDENT)), { phase: 'learn' });
    expect(diagram).toContain('p1 --> p2: stable (evidence, source-unchanged)\n');
    expect(diagram).toContain('class p2 current');
  });
});

test('counts headings alone as a delta, and not as a proposal', async () => {
  const project = memoryProject({
    'openspec/changes/demo/proposal.md': '# Proposal\n\n## Why\n',
    'openspec/changes/demo/specs/loans/spec.md': '## REMOVED Requirements\n\n### Requirement: Borrow\n',
  });
  const { artifacts } = unwrap(await project.status('demo'));
  expect(artifacts.filter(({ status }) => status === 'done').map(({ id }) => id)).toEqual(['specs']);
});
