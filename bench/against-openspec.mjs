import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { memoryProject } from 'specrail/testing';
import { makeProject } from './make-project.mjs';
import { inRepository, ms, onDisk, race, table, verdict } from './measure.mjs';
import { openspec } from './openspec.mjs';

const CHANGE = 'change-0';

const CALLS = {
  validate: [(project) => project.validate(), (root) => openspec.validate(root)],
  overview: [(project) => project.overview(), (root) => openspec.overview(root)],
  'validate one change': [
    (project) => project.validate({ change: CHANGE }),
    (root) => openspec.validateChange(root, CHANGE),
  ],
  'validate one spec': [
    (project) => project.validate({ spec: 'area-0' }),
    (root) => openspec.validateSpec(root, 'area-0'),
  ],
  'validate one spec, as its command does': [
    (project) => project.validate({ spec: 'area-0' }),
    (root) => openspec.findItems(root).then(() => openspec.validateSpec(root, 'area-0')),
  ],
  status: [(project) => project.status(CHANGE), (root) => openspec.status(root, CHANGE)],
  instructions: [(project) => project.instructions(CHANGE, 'design'), (root) => openspec.instructions(root, CHANGE)],
  diff: [(project) => project.diff(CHANGE), (root) => openspec.planArchive(root, CHANGE)],
  planArchive: [(project) => project.planArchive(CHANGE), (root) => openspec.planArchive(root, CHANGE)],
};

const TENFOLD = ['validate large', 'validate wide', 'overview large'];

function row(name, size, { ours, theirs, floor }, target) {
  return [
    name,
    size,
    ms(ours),
    ms(theirs),
    ms(floor),
    `${(theirs / ours).toFixed(1)}x`,
    `${target}x ${verdict(theirs / ours >= target)}`,
  ];
}

/** The files that a call opens. */
async function filesRead(files, call) {
  const project = memoryProject(files);
  const { read } = project.fs;
  const paths = new Set();
  project.fs.read = (path, ...rest) => paths.add(path) && read(path, ...rest);
  unwrap(await call(project));
  if (paths.size === 0) throw new Error('No read was seen.');
  return [...paths].filter((path) => path in files);
}

async function* rows(seed, wanted) {
  for (const size of ['small', 'large', 'wide']) {
    const files = makeProject(size, seed);
    const places = { [size]: onDisk(files), [`${size}, in git`]: inRepository(onDisk(files)) };
    for (const [place, root] of Object.entries(places)) {
      for (const [name, [ours, theirs]] of Object.entries(CALLS)) {
        // Only a merge asks git anything.
        if ((place !== size && !['validate', 'diff', 'planArchive'].includes(name)) || !wanted(`${name} ${place}`))
          continue;
        const contenders = {
          ours: async () => unwrap(await ours(await openProject(root))),
          theirs: () => theirs(root),
        };
        if (name === 'validate' || name === 'overview') {
          const read = await filesRead(files, ours);
          contenders.floor = () => read.map((path) => readFileSync(join(root, path), 'utf8'));
        }
        yield row(
          name,
          place,
          await race(contenders, { fewest: size === 'large' ? 30 : 9 }),
          TENFOLD.includes(`${name} ${size}`) ? 10 : 2,
        );
      }
    }
    if (!wanted(`archive ${size}`)) continue;
    const contenders = {
      ours: async (root) => unwrap(await (await openProject(root)).archive(CHANGE)),
      theirs: (root) => openspec.archive(root, CHANGE),
    };
    // Flushed first, or the archive's own flush would pay for writing the whole copy.
    const before = () => {
      const root = onDisk(files);
      execFileSync('sync', ['-f', root]);
      return root;
    };
    yield row('archive, durable', size, await race(contenders, { before, most: 45 }), 1);
  }
}

export default (seed, wanted) =>
  table(
    'Against OpenSpec, on disk',
    ['Call', 'Project', 'specrail, ms', 'OpenSpec, ms', 'Reading the files, ms', 'Ratio', 'Target'],
    rows(seed, wanted),
  );
