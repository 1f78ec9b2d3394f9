import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { withArchives } from './archived.mjs';
import { makeProject, writeProject } from './make-project.mjs';
import { commit, inRepository, ms, onDisk, race, settled, table, verdict } from './measure.mjs';

const CHANGE = 'openspec/changes/change-0';
const REMEMBERED = [`${CHANGE}/tasks.md`, 'openspec/schemas/long/schema.yaml'];
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

const oneSpec = (seed) => (n) => makeProject({ specs: 1, requirements: 5 * n, changes: 1, edits: n / 2 }, seed);
const manySpecs = (seed) => (n) => makeProject(n === 100 ? 'large' : 'huge', seed);

const withArtifacts = (n) => ({
  'openspec/schemas/long/schema.yaml': `name: long\nartifacts:\n${times(n, (i) => `  - { id: a${i}, generates: a${i}.md, requires: [${i ? `a${i - 1}` : ''}] }\n`).join('')}`,
  [`${CHANGE}/.openspec.yaml`]: 'schema: long\n',
  ...Object.fromEntries(times(n / 2, (i) => [`${CHANGE}/a${i}.md`, 'Done.\n'])),
});
const withTasks = (n) => ({
  [`${CHANGE}/tasks.md`]: `## 1. Work\n${times(n, (i) => `- [ ] 1.${i + 1} Step ${i}\n  - Verify: run it\n`).join('')}`,
});
const withEvents = (n) => ({
  [`${CHANGE}/proposal.md`]: 'Why.\n',
  [`${CHANGE}/.openspec.yaml`]: 'schema: spec-driven\nuid: change-0-00000000\n',
  'openspec/.specrail/changes/change-0/00000000/trace/0001.jsonl': times(
    n,
    (i) =>
      `${JSON.stringify({ version: 1, id: `${i}`, parents: [`${i - 1}`], kind: 'event', at: new Date(i * 1000).toISOString(), phase: 'build', event: 'task', detail: `1.${i} done` })}\n`,
  ).join(''),
});

/** The peak that a call adds to a process that has loaded the library, and the whole peak. */
function peakMemory(root, call) {
  const script = fileURLToPath(new URL('peak-memory.mjs', import.meta.url));
  // A direct child would inherit this process's peak, so a shell stands between.
  const { before, after } = JSON.parse(
    execFileSync('sh', ['-c', '"$@"; true', 'sh', process.execPath, script, root, ...call]),
  );
  return { added: after - before, whole: after };
}

/** The time of a whole task loop, less that of its agents, who commit one edit each and approve everything. */
async function timeOfPlan(tasks) {
  const root = inRepository(onDisk(withTasks(tasks)));
  let agents = 0;
  const agent = ({ id, readOnly, inputs }) => {
    if (readOnly) return '### Spec Compliance\n✅\n### Assessment\nTask quality: Approved\nReady to merge: Yes';
    const start = performance.now();
    writeProject(root, { 'app.js': `${id}\n`, [inputs.report]: 'Done.\n' });
    commit(root, 'app.js');
    agents += performance.now() - start;
    return 'Status: DONE';
  };
  const start = performance.now();
  const { kind } = unwrap(await (await openProject(root)).runPlan(`${CHANGE}/tasks.md`, { models: ['one'], agent }));
  if (kind !== 'done') throw new Error('The plan did not finish.');
  return performance.now() - start - agents;
}

const growthRow = (name, before, after, most = 13) => [
  name,
  `${ms(before)} ms`,
  `${ms(after)} ms`,
  `${(after / before).toFixed(1)}x`,
  `${most}x ${verdict(after / before <= most)}`,
];

async function* rows(seed, wanted) {
  const growth = [
    ['validate, `large` to `huge`', manySpecs(seed), ['validate'], true],
    ['overview, `large` to `huge`', manySpecs(seed), ['overview'], true],
    ['validate, 500 to 5,000 requirements', oneSpec(seed), ['validate'], true],
    ['planArchive, 500 to 5,000 requirements', oneSpec(seed), ['planArchive', 'change-0'], true],
    ['status, 100 to 1,000 artifacts', withArtifacts, ['status', 'change-0'], true],
    ['tasks, 100 to 1,000', withTasks, ['tasks', 'change-0']],
    ['taskBrief, 100 to 1,000 tasks', withTasks, ['taskBrief', `${CHANGE}/tasks.md`, '1.50']],
    ['traceSummary, 100 to 1,000 events', withEvents, ['traceSummary', 'change-0']],
  ];
  const on =
    (root, [method, ...args]) =>
    async () =>
      unwrap(await (await openProject(root))[method](...args));
  for (const [name, filesOf, call, weighs] of growth.filter(([title]) => wanted(`scaling ${title}`))) {
    const [few, many] = [onDisk(filesOf(100)), onDisk(filesOf(1000))];
    // A parse is remembered by its text, so each call gets a new one.
    const renew = (turn) => {
      for (const path of REMEMBERED.map((name) => join(turn === 'before' ? few : many, name)))
        if (existsSync(path)) appendFileSync(path, '\n');
    };
    const { before, after } = await race({ before: on(few, call), after: on(many, call) }, { before: renew, most: 60 });
    yield growthRow(name, before, after);
    if (!weighs) continue;
    const [small, big] = [peakMemory(few, call), peakMemory(many, call)];
    const ratio = big.added / small.added;
    yield [
      'its added memory',
      `${small.added.toFixed(0)} MB`,
      `${big.added.toFixed(0)} MB`,
      `${ratio.toFixed(1)}x`,
      `13x ${verdict(ratio <= 13)}`,
    ];
    if (call[0] === 'validate')
      yield [
        "its process's peak",
        `${small.whole.toFixed(0)} MB`,
        `${big.whole.toFixed(0)} MB`,
        '',
        `256 MB ${verdict(big.whole <= 256)}`,
      ];
  }
  if (wanted('scaling runPlan')) {
    await timeOfPlan(30);
    yield growthRow('a whole runPlan, 100 to 1,000 tasks, once', await timeOfPlan(100), await timeOfPlan(1000));
  }
  if (wanted('scaling archived'))
    for await (const [call, { before, after }] of withArchives(seed)) yield growthRow(call, before, after, 1.2);
  if (wanted('scaling digest')) {
    const source = Object.fromEntries(
      times(5000, (i) => [`src/area-${i % 100}/file-${i}.js`, `export const value = ${i + seed};\n`.repeat(40)]),
    );
    const root = inRepository(onDisk({ ...source, [`${CHANGE}/.comet.yaml`]: 'workflow: hotfix\nphase: build\n' }));
    await settled(root);
    const gitStatus = () => execFileSync('git', ['status', '--porcelain'], { cwd: root });
    const { before, after } = await race({ before: gitStatus, after: on(root, ['scale', 'change-0']) });
    yield growthRow('`git status` to the source digest, 5,000 files', before, after, 3);
  }
}

export default (seed, wanted) =>
  table('Growth, on disk', ['Call', 'From', 'To', 'Ratio', 'Target'], rows(seed, wanted));
