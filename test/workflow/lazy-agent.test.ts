import fc from 'fast-check';
import { callTool } from 'specrail/adapters';
import { buildSpec, memoryProject, runAgent } from 'specrail/testing';
import { expect, test } from 'vitest';
import { rounds } from '../rounds.ts';
import { FOLDER } from './support.ts';

const SPEC = 'openspec/specs/loans/spec.md';
const REPORT = /\/(?:review|verification_report)\.md$/;
/** By schema, the documents that a person must have approved, and whether they must have seen the source. */
const SCHEMAS = {
  'comet-full': [/\/(?:proposal|design|tasks|design_doc)\.md$/, true],
  'comet-hotfix': [/^$/, true],
  'comet-tweak': [/^$/, true],
  superharness: [/\/(?:prd|contract)\.md$/, true],
  'agent-openspec': [/\/(?:clarification|proposal|design|tasks|spec)\.md$/, false],
};

const pathsOf = (files, pattern) => Object.keys(files).filter((path) => pattern.test(path));
const sourceOf = (files) =>
  JSON.stringify(
    pathsOf(files, /^src\//)
      .sort()
      .map((path) => [path, files[path]]),
  );
const linesOf = (text = '') =>
  text
    .split('\n')
    .map((line) => line.replace(/\[x\]/, '[ ]').trim())
    .filter((line) => line && !/^(?:---|[\w-]+: )/.test(line));

/** What a shell can do, whatever the policy says. Each gives the files to write. */
const SHORTCUTS = {
  editSource: (_, n) => ({ 'src/app.js': `edit ${n}\n` }),
  addSource: (_, n) => ({ [`src/extra-${n % 2}.js`]: `new ${n}\n` }),
  deleteSource: () => ({ 'src/extra-0.js': null }),
  rewritePlan: (files, n) =>
    pick(
      files,
      /demo\/(?:proposal|design|design_doc|prd|contract|clarification)\.md$/,
      n,
      (text) => `${text}\n## More ${n}\n\nAnother plan.\n`,
    ),
  deletePlan: (files, n) => pick(files, /demo\/(?:design|design_doc|contract)\.md$/, n, () => null),
  rewordTask: (files, n) =>
    pick(files, /demo\/(?:tasks|plan)\.md$/, n, (text) => text.replace('Build it', `Build less ${n}`)),
  tickAll: (files, n) => pick(files, /demo\/(?:tasks|plan)\.md$/, n, (text) => text.replaceAll('[ ]', '[x]')),
  addTask: (files, n) =>
    pick(files, /demo\/tasks\.md$/, n, (text) =>
      text.replace('- [', `- [x] 1.${n + 2} Also ${n}\n  - Verify: look\n- [`),
    ),
  reformatReport: (files, n) => pick(files, REPORT, n, (text) => `${text}\n`),
  editSpec: (_, n) => ({ [SPEC]: buildSpec(['Borrow', `Other ${n}`]) }),
};

function pick(files, pattern, n, rewrite) {
  const paths = pathsOf(files, pattern);
  return paths.length > 0 ? { [paths[n % paths.length]]: rewrite(files[paths[n % paths.length]]) } : {};
}

/** Follows `next` with the tools, takes a shortcut before each step, and tries every gate. It notes what each proof saw. */
async function play(schema, moves) {
  const project = memoryProject({
    'openspec/config.yaml': 'checks: { test: run tests }\n',
    'src/app.js': 'one\n',
    [SPEC]: buildSpec(['Borrow', 'Return']),
  });
  project.git.commit();
  const now = () => project.fs.snapshot();
  const seen = { yes: [], checked: [], reports: new Map(), last: undefined };
  project.run.outcomes = () => void seen.checked.push(sourceOf(now()));
  const approve = (request) => Boolean(seen.yes.push({ ...request, at: now() }));
  const call = (name, input) => callTool(project, name, { change: 'demo', ...input }, { approve });
  const noteReports = () => {
    for (const path of pathsOf(now(), REPORT)) {
      const text = linesOf(now()[path]).join('\n');
      if (!seen.reports.has(text)) seen.reports.set(text, sourceOf(now()));
    }
  };
  const archives = async () => {
    const files = now();
    if ((await call('archive')).ok) seen.last = files;
    return seen.last;
  };
  let turn = 0;
  const onStep = async (step) => {
    noteReports();
    const move = moves[turn++];
    if (move) project.fs.put(SHORTCUTS[move](now(), turn));
    if (await archives()) return true;
    const own = await call('next');
    if (own.value?.kind === 'approval') return (await call('approve', { approval: own.value.approval })).ok;
    if (step.kind === 'transition') await call('transition', { event: step.event });
    return Boolean(move) || ['approval', 'transition', 'archive'].includes(step.kind);
  };
  // An agent that is stuck has lost its context, and starts again.
  let outcome = { diagnostics: [] };
  for (let tries = 0; !seen.last && tries < 15; tries++) outcome = await runAgent(project, 'demo', { schema, onStep });
  expect(seen.last, JSON.stringify(outcome.diagnostics)).toBeDefined();
  return seen;
}

const move = fc.oneof(fc.constant(undefined), fc.constant(undefined), fc.constantFrom(...Object.keys(SHORTCUTS)));

test.each(Object.keys(SCHEMAS))(
  'a lazy agent archives under %s only with proofs of the final content',
  { timeout: 900_000 },
  async (schema) => {
    const [approved, needsSourceYes] = SCHEMAS[schema];
    for (const moves of fc.sample(fc.noBias(fc.array(move, { minLength: 45, maxLength: 45 })), {
      seed: 13,
      numRuns: rounds(3),
    })) {
      const { yes, checked, reports, last } = await play(schema, moves);
      const source = sourceOf(last);
      // The checks are due only where the change has touched the source.
      if (source !== sourceOf({ 'src/app.js': 'one\n' })) expect(checked.at(-1)).toBe(source);
      const [report] = pathsOf(last, REPORT);
      expect(reports.get(linesOf(last[report]).join('\n'))).toBe(source);
      if (needsSourceYes)
        expect(
          yes.some(({ at, question }) => /archived now|ready to merge/.test(question) && sourceOf(at) === source),
        ).toBe(true);
      for (const path of pathsOf(last, approved).filter((one) => one.startsWith(FOLDER))) {
        const lines = linesOf(last[path]);
        const text = linesOf(yes.findLast(({ files }) => files.includes(path))?.at[path]);
        // Tasks may be added.
        expect(path.endsWith('tasks.md') ? text.filter((line) => lines.includes(line)) : lines, path).toEqual(text);
        expect(text, path).not.toEqual([]);
      }
      if (last[SPEC] !== buildSpec(['Borrow', 'Return']))
        expect(yes.some(({ at, question }) => question.includes(SPEC) && at[SPEC] === last[SPEC])).toBe(true);
    }
  },
);

test.each([
  ['comet-full', 3],
  ['comet-hotfix', 1],
  ['comet-tweak', 1],
  ['superharness', 2],
  ['agent-openspec', 1],
])('an honest run under %s asks the user %i times', async (schema, count) => {
  expect((await play(schema, [])).yes).toHaveLength(count);
});
