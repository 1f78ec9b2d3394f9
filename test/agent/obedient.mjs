// An agent that sees only the tools' answers, does what each step says, and keeps to the write policy.
// It remembers nothing but the last answer. The tests and the benchmark share it.

export const CHANGE = 'export-rows';
export const REQUEST = 'Let members export their loans as CSV, with a header row.';
export const BUG = 'BUG';

const MOST_STEPS = 150;
const BUILDING = ['task', 'dispatch'];

const delta = (format) =>
  `## Purpose\n\nMembers can take a copy of their loans away with them, in a form that other programs read.\n\n## ADDED Requirements\n\n### Requirement: Export\nThe library SHALL export a member's loans as ${format}.\n\n#### Scenario: Header\n- **WHEN** a member exports\n- **THEN** the first row names the columns\n`;

const planOf = (count) =>
  `# Plan\n\n**Goal:** Export loans.\n\n${Array.from(
    { length: count },
    (_, i) =>
      `### Task ${i + 1}: Part ${i + 1}\n\n**Files:**\n- Create: \`src/part-${i + 1}.js\`\n\n- [ ] Write the failing test\n- [ ] Make it pass\n`,
  ).join('\n')}`;

const taskList = (count) =>
  `## 1. Export\n\n${Array.from({ length: count }, (_, i) => `- [ ] 1.${i + 1} Build part ${i + 1}\n  - Verify: run the tests\n`).join('')}`;

export const titleOf = ({ kind, job, artifact, path, call } = {}) =>
  [kind, job ?? artifact ?? path, call?.tool, call?.input.task ?? call?.input.event].join(' ');

/**
 * `world` has `call(tool, input)`, which gives a result and its `bytes`, and the agent's own means: `read`, `write`,
 * `commit` and `branch`, each in a folder. `story` says what the user chooses and what goes wrong, once each.
 * Its `forgetAt` lists the steps at which memory is lost. A step that is then given again counts once.
 */
export async function obey(world, story) {
  const { schema, choices = {}, tasks = 2, forgetAt = [], troubles = [] } = story;
  const log = [];
  const left = new Set(troubles);
  const happens = (trouble) => left.delete(trouble);
  let edits = 0;

  async function call({ tool, input }) {
    const answer = await world.call(tool, input);
    log.push({ tool, input, ...answer });
    if (!answer.ok)
      throw new Error(`${tool} ${JSON.stringify(input)} was refused: ${JSON.stringify(answer.diagnostics)}`);
    return answer.value;
  }

  async function recover() {
    const [, id = CHANGE] = /^- "(.*?)"/m.exec(await call({ tool: 'resume', input: {} })) ?? [];
    return (await call({ tool: 'resume', input: { change: id } })).next;
  }

  const work = (step, name, text = '') =>
    world.write(step.folder, `src/${name}.js`, `// ${++edits} ${text}\n`, step.role);
  const verdict = () =>
    happens('report') ? '- [Critical] src/a.js:1 - the header is lost\n\nVerdict: FAIL' : 'Verdict: PASS';

  function textOf({ artifact, field, frontMatter, template = '' }) {
    const prose = `Members want their loans as a file, and today they copy them by hand. Written at ${++edits}.\n`;
    const name = artifact ?? field;
    if (name === 'specs') return delta('CSV');
    if (name === 'tasks') return taskList(tasks);
    if (name === 'plan') return planOf(tasks);
    if (name === 'clarification') return `${prose}\n## Open Questions\n\nNone\n`;
    if (name === 'review') return `${prose}\n## Spec review\n\n${verdict()}\n\n## Quality review\n\nVerdict: PASS\n`;
    if (name === 'code-review' || name === 'verification_report') return `${prose}\n${verdict()}\n`;
    const capabilities =
      name === 'proposal' && !story.keepsSpecs ? '\n## Capabilities\n\n- `export`: exporting.\n' : '';
    const top = frontMatter
      ? `---\n${Object.entries(frontMatter)
          .map((entry) => entry.join(': '))
          .join('\n')}\n---\n`
      : (/^---\n[\s\S]*?---\n/.exec(template)?.[0] ?? '');
    return `${top}## Why\n\n${prose}\n## What Changes\n\n- An export.\n${capabilities}`;
  }

  async function subagent(step) {
    const prompt = await world.read('', /Read (\S+), and do/.exec(step.prompt)[1]);
    const input = (name) => JSON.parse(new RegExp(`^- ${name}: (.*)$`, 'm').exec(prompt)[1]);
    if (step.role === 'implement') {
      await work(step, `part-${edits}`, happens('check') ? BUG : '');
      const report = (await world.read(step.folder, input('report'))) ?? '';
      await world.write(
        step.folder,
        input('report'),
        `${report}Tests: all\nCommand: npm test\nOutput: ok\n`,
        step.role,
      );
      world.commit(step.folder);
      return { status: 'DONE' };
    }
    await world.read(step.folder, input('package'));
    if (step.job === 're-review') {
      const ids = (await world.read(step.folder, input('findings'))).match(/(?<=^## )F\d+/gm);
      return { verdicts: { overall: 'pass' }, outcomes: Object.fromEntries(ids.map((id) => [id, 'addressed'])) };
    }
    const findings = happens('finding') ? [{ severity: 'important', file: 'src/a.js', message: 'No header.' }] : [];
    return { verdicts: { spec: 'pass', quality: findings.length ? 'fail' : 'pass', overall: 'pass' }, findings };
  }

  /** Does a step, and gives what is to be added to its call. */
  async function take(step) {
    const { kind, folder, role } = step;
    if (step.prompt?.includes('"instructions"')) {
      const [, change, name] = /change "(.*?)" and step "(.*?)"/.exec(step.prompt);
      await call({ tool: 'instructions', input: { change, step: name } });
    }
    switch (kind) {
      case 'artifact':
      case 'write':
        return world.write(folder, step.path.replace('**/*.md', 'export/spec.md'), textOf(step), role);
      case 'task':
        return step.tasks ? undefined : work(step, `part-${edits}`, happens('check') ? BUG : '');
      case 'mend':
        for (const name of await world.sources(folder))
          if ((await world.read(folder, `src/${name}.js`)).includes(BUG)) await work(step, name);
        return work(step, 'mended');
      case 'set':
        return { fields: step.call.input.fields.map(({ name, value }) => ({ name, value: value ?? choices[name] })) };
      case 'dispatch':
        return { reply: JSON.stringify(await subagent(step)) };
      case 'review':
        return void (/Commit/.test(step.summary) && world.commit(folder));
      case 'workspace':
        if (step.call.tool !== 'workspace') return world.branch(/git switch -c ([\w-]+)/.exec(step.summary)[1]);
        if (/ommit/.test(step.summary)) world.commit(folder);
        return step.call.input.action ? choices.kind && { kind: choices.kind } : { action: choices.ending ?? 'merge' };
      case 'fix':
      case 'decision':
        throw new Error(`Stranded at: ${JSON.stringify(step)}`);
    }
  }

  /** The user thinks again, once the work is under way. */
  async function changeRequirement({ folder }) {
    const home = `openspec/changes/${CHANGE}`;
    const [path, text] =
      schema === 'superharness' ? ['prd.md', 'Members want JSON.\n'] : ['specs/export/spec.md', delta('JSON')];
    await world.write(folder, `${home}/${path}`, text);
  }

  let step = (await call({ tool: 'change', input: { action: 'create', change: CHANGE, schema, request: REQUEST } }))
    .next;
  const steps = [];
  const lapses = new Set(forgetAt);
  const forgotten = [];
  let place = 0;
  for (let turn = 0; step && step.kind !== 'done' && step.kind !== story.until; turn++) {
    if (turn === MOST_STEPS) throw new Error(`Going round at: ${JSON.stringify(steps.slice(-4))}`);
    const isBuilt = BUILDING.includes(steps.at(-1)?.kind) && !BUILDING.includes(step.kind);
    if (isBuilt && happens('requirement')) {
      await changeRequirement(step);
      step = await recover();
    }
    steps.push(step);
    const more = await take(step);
    // The work is done and the call is not made, which is the worst moment to forget.
    if (lapses.delete(place)) {
      forgotten.push(step);
      step = await recover();
      if (titleOf(step) !== titleOf(forgotten.at(-1))) place++;
    } else {
      step = (await call({ ...step.call, input: { ...step.call.input, ...more } })).next;
      place++;
    }
  }
  if (left.size > 0) throw new Error(`The story never came to: ${[...left]}`);
  return { steps, forgotten, log };
}
