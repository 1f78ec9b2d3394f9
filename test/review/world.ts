import { createProject, memoryFileSystem } from 'specrail';
import { reviewPrompts } from 'specrail/schemas';
import { fakeGit } from 'specrail/testing';

export const PLAN = 'docs/plan.md';
export const models = ['small', 'medium', 'large'];

export const planOf = (count) =>
  `# Plan\n**Goal:** numbers\n## Global Constraints\n- Node 20\n${Array.from(
    { length: count },
    (_, i) => `### Task ${i + 1}: Part ${i + 1}\n**Files:** src/${i + 1}.ts\n- [ ] **Step 1: write it**\n`,
  ).join('')}`;

export const review = (issues = 'None', spec = '✅') =>
  `### Spec Compliance\n${spec}\n### Issues\n${issues}\n### Assessment\nTask quality: Approved\nReady to merge: Yes`;

/** A project in memory, and agents that do as they are told unless `script` answers for them. */
export function world(files = { [PLAN]: planOf(2) }, script = (_step, _world) => undefined) {
  const fs = memoryFileSystem(files);
  const git = fakeGit(fs);
  const start = git.commit('Start');
  const clock = { now: () => new Date(0), sleep: async () => {} };
  const text = (path) => fs.snapshot()[path] ?? '';
  let edits = 0;
  const self = {
    fs,
    git,
    start,
    text,
    steps: [],
    /** The tasks, once for each time that one was built. */
    built: [],
    /** A new object each time, as in a new process. */
    open: (over = {}) => createProject({ fs, git, clock, prompts: reviewPrompts, ...over }),
    commit(path = 'src/other.ts') {
      fs.put({ [path]: `export const edit = ${++edits};\n` });
      return git.commit(`Edit ${path}`);
    },
    work({ task, role, inputs }) {
      if (!inputs.committed) {
        if (role === 'implementer') self.built.push(task);
        self.commit(`src/${task}.ts`);
      }
      fs.put({ [inputs.report]: `${text(inputs.report)}Tests: a.test.ts\nCommand: npm test\nOutput: 1 passed\n` });
      return { text: 'Status: DONE', agent: `agent-${self.steps.length}` };
    },
    judge: ({ inputs }, verdict = 'ADDRESSED') =>
      `${Array.from(text(inputs.findings).matchAll(/^## (F\d+)/gm), ([, id]) => `- ${id}: ${verdict}\n`).join('')}${verdict === 'ADDRESSED' ? 'Verdict: Approved' : ''}`,
    agent(step) {
      self.steps.push(step);
      return (
        script(step, self) ??
        (step.role === 're-review' ? self.judge(step) : step.readOnly ? review() : self.work(step))
      );
    },
    /** How many times this step's job has been dispatched, this one included. */
    nth: ({ task, role }) => self.steps.filter((one) => one.task === task && one.role === role).length,
    run: (options = {}, plan = PLAN) => self.open().runPlan(plan, { models, agent: self.agent, ...options }),
    trail: () => self.steps.map(({ task, role }) => `${task} ${role}`),
    status: async (plan = PLAN) => (await self.open().reviewStatus(plan)).value,
    ledger: async (plan = PLAN) =>
      text((await self.status(plan)).ledger)
        .replace(/\b[0-9a-f]{7}\.\.[0-9a-f]{7}\b/g, 'a..b')
        .trimEnd()
        .split('\n'),
  };
  return self;
}
