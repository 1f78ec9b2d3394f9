import { generateText, stepCountIs } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { unwrap } from 'specrail';
import { agentTools, callTool } from 'specrail/adapters';
import { buildDelta, memoryProject } from 'specrail/testing';
import { describe, expect, it } from 'vitest';
import { codesOf } from './support.ts';

const FOLDER = 'openspec/changes/pay';
const change = 'pay';
const PROPOSAL =
  '## Why\n\nCustomers ask to pay by card, and today they can only pay by invoice.\n\n## What Changes\n\n- Cards\n';
const DELTA =
  '## ADDED Requirements\n\n### Requirement: Cards\nThe shop SHALL take cards.\n\n#### Scenario: Paid\n- **WHEN** a card is valid\n- **THEN** it is charged\n';
const PLANNED = {
  [`${FOLDER}/proposal.md`]: PROPOSAL,
  [`${FOLDER}/design.md`]: '## Decisions\n\nUse the bank.\n',
  [`${FOLDER}/specs/pay/spec.md`]: DELTA,
  [`${FOLDER}/tasks.md`]: '- [ ] 1.1 Take cards\n',
};
const STRICT = {
  'openspec/schemas/strict/schema.yaml':
    'name: strict\nextends: comet-full\napprovals:\n  artifacts: { question: Agreed?, agentReport: false }\n',
};

function setUp(schema = 'comet-full', options = {}, files = {}) {
  const project = memoryProject({ 'openspec/config.yaml': `schema: ${schema}\nchecks:\n  build: make\n`, ...files });
  const call = (name, input) => callTool(project, name, input, options);
  return { project, call, must: async (name, input) => unwrap(await call(name, input)) };
}

async function planned(...settings) {
  const tools = setUp(...settings);
  await tools.must('change', { action: 'create', change });
  tools.project.fs.put(PLANNED);
  return tools;
}

const approvals = async (project) =>
  unwrap(await project.trace(change)).flatMap(({ event, data }) => (event === 'approval' ? data.via : []));

it('leads a change through every phase to the archive, by next alone', async () => {
  const { project, must } = setUp();
  await must('change', { action: 'create', change });
  const set = (name, value) => must('change', { action: 'set', change, fields: [{ name, value: String(value) }] });
  const steps = {
    artifact: async ({ artifact }) => {
      expect(await must('instructions', { change, step: artifact })).toContain(FOLDER);
      project.fs.put(PLANNED);
    },
    approval: ({ approval }) => must('approve', { change, approval }),
    transition: ({ event }) => must('transition', { change, event }),
    handoff: () => must('change', { action: 'handoff', change }),
    set: ({ field, values }) => set(field, { isolation: 'current', build_mode: 'executing-plans' }[field] ?? values[0]),
    check: () => must('checks', { change }),
    task: ({ task }) => must('tasks', { change, task: task.id }),
    write: ({ field, frontMatter = {}, path = `docs/superpowers/${field}.md` }) => {
      const lines = Object.entries(frontMatter).map(([key, value]) => `${key}: ${value}\n`);
      project.fs.put({ [path]: `---\n${lines.join('')}---\n\nAll is well.\n\nVerdict: PASS\n` });
      return set(field, path);
    },
  };
  const phases = new Set();
  for (let turn = 0, step = await must('next', { change }); step.kind !== 'archive'; turn++) {
    expect(turn < 40 && step.kind in steps, step.summary).toBe(true);
    await steps[step.kind](step);
    phases.add(step.phase);
    step = await must('next', { change });
  }
  expect([...phases]).toEqual(['open', 'design', 'build', 'verify', 'archive']);
  expect(await must('resume')).toContain('pay');
  expect((await must('archive', { change, action: 'preview' })).diff).toContain('+The shop SHALL take cards.');
  expect((await must('archive', { change })).specs).toMatchObject([{ capability: 'pay', action: 'created' }]);
  expect(await must('resume')).toBe('Nothing is unfinished.');
});

describe('tool calling', () => {
  it('runs in the AI SDK as it is, refusals included', async () => {
    const { project } = setUp('spec-driven');
    const calls = [
      ['change', { action: 'create', change }],
      ['archive', { change, force: true }],
      ['next', { change }],
    ];
    const model = new MockLanguageModelV3({
      doGenerate: async () => {
        const [toolName, input] = calls.shift();
        return {
          content: [{ type: 'tool-call', toolCallId: `call-${calls.length}`, toolName, input: JSON.stringify(input) }],
          finishReason: { unified: 'tool-calls' },
          usage: { inputTokens: {}, outputTokens: {} },
          warnings: [],
        };
      },
    });
    const tools = agentTools(project);
    const { steps } = await generateText({ model, tools, prompt: 'Go', stopWhen: stepCountIs(3) });
    expect(steps.map(({ toolResults }) => toolResults[0].output)).toMatchObject([
      { ok: true, value: { path: FOLDER } },
      { ok: false, diagnostics: [{ code: 'unknown-key', severity: 'error' }] },
      { ok: true, value: { kind: 'artifact', artifact: 'proposal' } },
    ]);
    expect(model.doGenerateCalls[0].tools).toMatchObject(
      Object.values(tools).map(({ name, inputSchema }) => ({ name, inputSchema: structuredClone(inputSchema) })),
    );
  });

  it('has small, plain schemas that every vendor takes', () => {
    const tools = Object.values(agentTools(memoryProject(), { accept: ['open-tasks'] }));
    const walk = ({ type, description, enum: values, items, properties, required = [], ...rest }) => {
      expect(rest).toEqual({});
      expect(['object', 'array', 'string', 'boolean', 'integer']).toContain(type);
      if (values) expect(type).toBe('string');
      if (type === 'array') walk(items);
      if (type !== 'object') return;
      expect(Object.keys(properties)).toEqual(expect.arrayContaining(required));
      expect(Object.keys(properties)).not.toEqual([]);
      Object.values(properties).forEach(walk);
    };
    for (const { name, description, inputSchema } of JSON.parse(JSON.stringify(tools))) {
      expect(name).toMatch(/^[a-z]+$/);
      expect(description.length).toBeLessThan(1024);
      walk(inputSchema);
    }
    expect(JSON.stringify(tools).length).toBeLessThan(13_000);
  });

  it.each([
    ['stats', {}, 'tool-unknown'],
    ['constructor', {}, 'tool-unknown'],
    ['next', {}, 'field-invalid'],
    ['next', 'pay', 'field-invalid'],
    ['change', { action: 'set', change }, 'tool-input'],
    ['change', { action: 'set', change, fields: [{ name: 'phase', value: 'build' }] }, 'field-protected'],
    ['change', { action: 'set', change, fields: [{ name: 'workflow', value: 'tweak' }] }, 'field-protected'],
    ['change', { action: 'set', change, fields: [{ name: 'build_command', value: 'true' }] }, 'field-protected'],
    ['change', { action: 'set', change, fields: [{ name: 'plan', value: 'a', by: 'host' }] }, 'unknown-key'],
    ['transition', { change, event: 'open-complete' }, 'approval-missing'],
    ['transition', { change, event: 'open-complete', accept: ['approval-missing'] }, 'unknown-key'],
    ['transition', { change, event: 'open-complete', by: 'host' }, 'unknown-key'],
    ['approve', { change, approval: 'artifacts', via: 'user' }, 'unknown-key'],
    ['archive', { change, schema: 'spec-driven' }, 'unknown-key'],
    ['repair', { action: 'repairState', change, adopt: true }, 'unknown-key'],
    ['checks', { change, checks: ['exit 0'] }, 'checks-missing'],
    ['checks', { change, exitCode: 0 }, 'unknown-key'],
    ['qa', { action: 'accept', change }, 'field-invalid'],
  ])('refuses %s %j', async (name, input, code) => {
    const { call, must } = await planned();
    expect(codesOf(await call(name, input))).toEqual([code]);
    expect((await must('status', { change })).phase).toBe('open');
  });

  it('takes null for a key that is left out', async () => {
    const { must } = await planned();
    expect(await must('tasks', { change, task: null, done: null })).toEqual(['[ ] 1.1 Take cards']);
  });

  it('waives only the codes that the host lists', async () => {
    const { call } = await planned('spec-driven', { accept: ['open-tasks'] });
    expect(codesOf(await call('archive', { change }))).toEqual(['open-tasks', 'evidence-missing']);
    expect(codesOf(await call('archive', { change, accept: ['text-dropped'] }))).toEqual(['field-invalid']);
    expect((await call('archive', { change, accept: ['open-tasks'] })).ok).toBe(true);
  });

  it('cuts a long list of diagnostics, and says so', async () => {
    const specs = Array.from({ length: 60 }, (_, i) => [`openspec/specs/s${i}/spec.md`, 'Nothing\n']);
    const { diagnostics } = await setUp('spec-driven', {}, Object.fromEntries(specs)).call('validate');
    expect(diagnostics).toHaveLength(41);
    expect(diagnostics.at(-1).code).toBe('diagnostics-omitted');
  });
});

describe('approvals', () => {
  it.each([
    ['comet-full', undefined, [], ['agent']],
    ['comet-full', () => true, [], ['host']],
    ['comet-full', () => false, ['user-declined'], []],
    ['comet-full', () => 'no', ['user-declined'], []],
    ['strict', undefined, ['approval-missing'], []],
    ['strict', async () => true, [], ['host']],
  ])('in %s with %s', async (schema, approve, codes, recorded) => {
    const { project, call } = await planned(schema, { approve }, schema === 'strict' ? STRICT : {});
    expect(codesOf(await call('approve', { change, approval: 'artifacts' }))).toEqual(codes);
    expect(await approvals(project)).toEqual(recorded);
  });

  it('records no yes to text that changed while the person read it', async () => {
    const { project } = await planned();
    const approve = ({ files }) => {
      expect(files).toContain(`${FOLDER}/design.md`);
      project.fs.put({ [`${FOLDER}/design.md`]: 'Another design\n' });
      return true;
    };
    const outcome = await callTool(project, 'approve', { change, approval: 'artifacts' }, { approve });
    expect(codesOf(outcome)).toEqual(['approval-outdated']);
    expect(await approvals(project)).toEqual([]);
  });

  it.each([
    ['spec-driven', 'comet-full', undefined, []],
    ['comet-full', 'comet-full', () => false, []],
    ['comet-full', 'spec-driven', undefined, ['workflow-not-allowed']],
    ['agent-openspec', 'spec-driven', undefined, ['workflow-not-allowed']],
    ['comet-full', 'spec-driven', () => true, []],
    ['comet-full', 'comet-hotfix', undefined, []],
    ['comet-full', 'comet-hotfix', () => false, ['user-declined']],
    ['strict', 'comet-hotfix', undefined, ['workflow-not-allowed']],
  ])('from the default %s to %s, with %s', async (usual, schema, approve, codes) => {
    const { call, must } = setUp(usual, { approve }, STRICT);
    expect(codesOf(await call('change', { action: 'create', change, schema }))).toEqual(codes);
    expect((await must('status')).changes.map((one) => one.schema)).toEqual(codes.length > 0 ? [] : [schema]);
  });
});

describe('the other actions', () => {
  it('parks, selects, repairs and rebinds', async () => {
    const { project, call, must } = await planned();
    expect(await must('change', { action: 'park', change })).toMatchObject({ parked: [change] });
    expect(await must('change', { action: 'select', change })).toMatchObject({ selected: change, parked: [] });
    project.fs.put({ [`${FOLDER}/.comet.yaml`]: 'workflow: full\nphase: build\n' });
    expect((await call('next', { change })).ok).toBe(false);
    expect(await must('repair', { action: 'repairState', change })).toMatchObject({ phase: 'open' });
    expect(await must('repair', { action: 'rebindBranch', change })).toMatchObject({ branch: 'main' });
  });

  it('syncs, rebases and records a base', async () => {
    const { must } = await planned('spec-driven');
    expect(await must('repair', { action: 'recordBase', change })).toHaveProperty('requirements');
    expect(await must('repair', { action: 'rebase', change })).toMatchObject({ rewritten: [] });
    expect((await must('archive', { action: 'sync', change })).specs).toMatchObject([{ action: 'created' }]);
    expect(await must('repair', { action: 'repair' })).toEqual({ repaired: [] });
    expect((await must('status')).changes).toMatchObject([{ id: change }]);
  });

  it("gives a role's context", async () => {
    const { must } = await planned('agent-openspec');
    expect(await must('change', { action: 'handoff', change, role: 'code-reviewer' })).toContain('Use the bank.');
  });

  it('keeps conventions', async () => {
    const { must } = setUp('spec-driven', {}, { 'package.json': '{"devDependencies":{"vitest":"4"}}' });
    await must('conventions', { action: 'init' });
    expect((await must('conventions', { action: 'discover' })).differences).not.toEqual([]);
    await must('conventions', { action: 'record' });
    await must('conventions', { action: 'preview', text: 'Dates are local.' });
    await must('conventions', { action: 'add', text: 'Dates are in UTC.' });
    const text = await must('conventions', { action: 'read' });
    expect(text).toMatch(/vitest/i);
    expect(text.match(/Dates are .*/g)).toEqual(['Dates are in UTC.']);
  });

  it('draws mind maps', async () => {
    const { must } = await planned();
    const nodes = [1, 2, 1].map((depth, i) => ({ label: `N${i}`, depth }));
    expect(await must('mindmap', { action: 'outline', of: 'Pay', nodes })).toBe('# Pay\n\n## N0\n\n### N1\n\n## N2\n');
    expect(await must('mindmap', { action: 'change', of: change })).toContain('Take cards');
  });

  it('takes a QA issue to clean', async () => {
    const replies = [[{ id: 'q1', severity: 'major', message: 'Rounds down' }], []];
    const project = memoryProject(
      {
        ...PLANNED,
        '.gitignore': 'out/\n',
        'openspec/config.yaml':
          'qa:\n  services: [{ name: e2e, type: autonomous, command: qa, output: out/qa.json }]\n',
      },
      {
        run: async () => {
          project.fs.put({ 'out/qa.json': JSON.stringify(replies.shift()) });
          return { exitCode: 0, timedOut: false, output: '' };
        },
      },
    );
    const qa = async (input) => unwrap(await callTool(project, 'qa', { change, ...input }));
    expect(await qa({ action: 'run' })).toMatchObject({ due: 'fix', queue: ['q1'] });
    project.fs.put({ 'pay.js': 'fixed' });
    expect(await qa({ action: 'fixed', issue: 'q1' })).toMatchObject({ due: 'run', queue: [] });
    expect(await qa({ action: 'run' })).toMatchObject({ clean: true, issues: [] });
  });

  it("runs the task loop, and puts the user's decisions to the user", async () => {
    const answers = [false, true];
    const { project, call, must } = await planned('spec-driven', { approve: () => answers.shift() });
    const plan = `${FOLDER}/tasks.md`;
    const base = await project.git.commit('Plan');
    const reply = async (step, text) => (await must('review', { ...step.call.input, reply: text })).next;
    const { next: first } = await must('review', { action: 'start', plan, models: ['small', 'large'] });
    expect(first).toMatchObject({ kind: 'dispatch', job: 'implementer', model: 'large' });
    const prompt = project.fs.snapshot()[/Read (\S+),/.exec(first.prompt)[1]];
    project.fs.put({ 'pay.js': 'charge()\n', [/[\w./-]+report\.md/.exec(prompt)[0]]: 'Built and tested.\n' });
    await project.git.commit('Take cards');
    const { read } = await must('review', { action: 'package', base });
    expect(project.fs.snapshot()[read]).toContain('+charge()');
    const asked = await reply(
      await reply(first, 'Status: DONE\nCommits: abc\nTests: 1 passed\nConcerns: None'),
      '### Spec Compliance\n✅\n### Issues\n#### Important\n- pay.js:1 swallows errors (plan-mandated)\n### Assessment\nTask quality: Needs fixes',
    );
    expect(asked).toMatchObject({ kind: 'decision', by: 'user' });
    const decision = { ...asked.call.input, choice: 'fix', reason: 'Errors matter' };
    expect(codesOf(await call('review', decision))).toEqual(['user-declined']);
    expect(await must('review', decision)).toMatchObject({ next: { job: 'fixer' } });
    const document = await must('review', { action: 'document', spec: `${FOLDER}/design.md`, plan, model: 'large' });
    expect(document.job).toBe('plan-review');
  });
});

it('a preview works before the archive would, and takes its input as JSON text', async () => {
  const project = memoryProject();
  unwrap(await project.createChange('demo', { schema: 'comet-full' }));
  project.fs.put({ 'openspec/changes/demo/specs/loans/spec.md': buildDelta({ added: ['Renew'] }) });
  const preview = await callTool(project, 'archive', '{"change":"demo","action":"preview"}');
  expect(unwrap(preview).diff).toContain('+### Requirement: Renew');
  expect(preview.diagnostics).toMatchObject([{ code: 'wrong-phase', severity: 'warning' }]);
});
