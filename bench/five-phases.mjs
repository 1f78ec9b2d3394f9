import { unwrap } from 'specrail';
import { buildDelta, memoryProject, runAgent } from 'specrail/testing';
import { CHECKS } from './features.mjs';
import { ms, race, table, verdict } from './measure.mjs';

/** The calls of a harness that knows the workflow, from creation to archive. */
async function fivePhases() {
  const project = memoryProject(CHECKS);
  const put = (files) =>
    project.fs.put(
      Object.fromEntries(Object.entries(files).map(([path, text]) => [`openspec/changes/demo/${path}`, text])),
    );
  unwrap(await project.createChange('demo', { schema: 'comet-full' }));
  put({
    'proposal.md': 'Why.\n',
    'design.md': 'How.\n',
    'tasks.md': '- [ ] 1.1 Do it\n',
    'specs/demo/spec.md': buildDelta({ added: ['Demo'] }),
  });
  unwrap(await project.approve('demo', 'artifacts'));
  unwrap(await project.transition('demo', 'open-complete'));
  unwrap(await project.handoff('demo'));
  put({
    'doc.md': '---\ncomet_change: demo\nrole: technical-design\ncanonical_spec: openspec\n---\nThe design.\n',
    'plan.md': 'The plan.\n',
  });
  unwrap(
    await project.set('demo', {
      design_doc: 'openspec/changes/demo/doc.md',
      plan: 'openspec/changes/demo/plan.md',
      isolation: 'current',
      build_mode: 'executing-plans',
      tdd_mode: 'tdd',
    }),
  );
  unwrap(await project.approve('demo', 'design'));
  unwrap(await project.transition('demo', 'design-complete'));
  project.fs.put({ 'src/demo.js': 'built\n' });
  unwrap(await project.tick('demo', '1.1'));
  unwrap(await project.runChecks('demo'));
  unwrap(await project.transition('demo', 'build-complete'));
  put({ 'report.md': 'It works.\n\nVerdict: PASS\n' });
  unwrap(await project.set('demo', { verification_report: 'openspec/changes/demo/report.md' }));
  unwrap(await project.transition('demo', 'verify-pass'));
  unwrap(await project.transition('demo', 'archive-confirm'));
  unwrap(await project.archive('demo'));
}

async function* rows(wanted) {
  const runs = {
    'By direct calls': fivePhases,
    'By `runAgent`, which asks `next` before each step': async () =>
      unwrap(await runAgent(memoryProject(CHECKS), 'demo', { schema: 'comet-full' })),
  };
  for (const [name, run] of wanted('five phases') ? Object.entries(runs) : []) {
    const { time } = await race({ time: run }, { seconds: 4 });
    yield [name, ms(time), `10 ms ${verdict(time < 10)}`];
  }
}

export default (_, wanted) => table('A five-phase run in memory', ['Run', 'ms', 'Target'], rows(wanted));
