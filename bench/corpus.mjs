// Times calls on real projects, and measures their handoff packs. Usage: node bench/corpus.mjs FOLDER

import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { median, ms, onDisk, race, table, verdict } from './measure.mjs';
import { openspec } from './openspec.mjs';

function copies(corpus) {
  return readdirSync(corpus)
    .filter((name) => existsSync(join(corpus, name, 'openspec')))
    .map((name) => {
      const root = onDisk({});
      cpSync(join(corpus, name), root, { recursive: true });
      return [name.replace('+', '/'), root];
    });
}

async function* speedRows(projects) {
  for (const [name, root] of projects) {
    for (const call of ['validate', 'overview']) {
      if (call === 'overview' && unwrap(await (await openProject(root)).listChanges()).length === 0) continue;
      // Real projects have faults, so a failed validation is an answer too.
      const { ours, theirs } = await race(
        { ours: async () => (await openProject(root))[call](), theirs: () => openspec[call](root) },
        { seconds: 1.5 },
      );
      yield [name, call, ms(ours), ms(theirs), `${(theirs / ours).toFixed(1)}x`, `2x ${verdict(theirs / ours >= 2)}`];
    }
  }
}

async function* handoffRows(projects) {
  const shares = [];
  let [lines, kept] = [0, 0];
  for (const [, root] of projects) {
    const project = await openProject(root);
    for (const { id } of [
      ...unwrap(await project.listChanges()),
      ...unwrap(await project.listChanges({ archived: true })),
    ]) {
      const pack = await project.handoff(id, { mode: 'beta', preview: true });
      const specs = pack.ok ? pack.value.sources.filter(({ path }) => path.endsWith('/spec.md')) : [];
      if (specs.length === 0) continue;
      const whole = unwrap(await project.handoff(id, { mode: 'off', preview: true }));
      shares.push(Buffer.byteLength(pack.value.text) / Buffer.byteLength(whole.text));
      const inPack = new Set(pack.value.text.split('\n'));
      const inSpecs = specs
        .flatMap(({ path }) =>
          readFileSync(join(root, path), 'utf8')
            .replace(/^\ufeff/, '')
            .split(/\r?\n/),
        )
        .filter((line) => line.trim());
      lines += inSpecs.length;
      kept += inSpecs.filter((line) => inPack.has(line)).length;
    }
  }
  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  yield [
    `Bytes of mode \`beta\` over mode \`off\`, median of ${shares.length} changes with deltas`,
    percent(median(shares)),
    `50% ${verdict(median(shares) <= 0.5)}`,
  ];
  yield [
    `Lines of their deltas that the pack holds, of ${lines}`,
    percent(kept / lines),
    `100% ${verdict(kept === lines)}`,
  ];
}

const [corpus] = process.argv.slice(2);
const projects = corpus && existsSync(corpus) ? copies(corpus) : [];
if (projects.length === 0) {
  console.error('Usage: node bench/corpus.mjs <folder>\nThe folder must hold projects, each with an openspec/ folder.');
  process.exit(2);
}
await table(
  'Real projects',
  ['Project', 'Call', 'specrail, ms', 'OpenSpec, ms', 'Ratio', 'Target'],
  speedRows(projects),
);
await table('Handoff packs', ['Measure', 'Result', 'Target'], handoffRows(projects));
