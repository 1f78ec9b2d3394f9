// Times the calls on one change in a project that has a long past, against the same project with none.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { makeProject, writeProject } from './make-project.mjs';
import { commit, inRepository, onDisk, race } from './measure.mjs';

const SPECS = 50;
let made = 0;

/** A finished change that rewords one requirement. One from another tool has no notes. No archive has edited an untouched spec. */
async function propose(root, { isForeign = false, isUntouched = false } = {}) {
  const project = await openProject(root, { durable: false });
  const id = `edit-${++made}`;
  const capability = `area-${(made % SPECS) + (isUntouched ? SPECS : 0)}`;
  const spec = readFileSync(join(root, `openspec/specs/${capability}/spec.md`), 'utf8');
  const blocks = spec.split(/^(?=### Requirement)/m).slice(1);
  const block = blocks[Math.floor(made / SPECS) % blocks.length].replace('SHALL', `SHALL (${made})`);
  if (!isForeign) unwrap(await project.createChange(id));
  writeProject(root, {
    [`openspec/changes/${id}/tasks.md`]: '- [x] 1.1 Do it\n',
    [`openspec/changes/${id}/specs/${capability}/spec.md`]: `## MODIFIED Requirements\n\n${block}`,
  });
  if (!isForeign) unwrap(await project.tick(id, '1.1'));
  return id;
}

async function projectAfter(archives, seed) {
  const root = inRepository(onDisk(makeProject({ specs: 2 * SPECS, requirements: 10, changes: 0, edits: 0 }, seed)));
  const project = await openProject(root, { durable: false });
  for (let i = 1; i <= archives; i++) {
    unwrap(await project.archive(await propose(root)));
    if (i % SPECS === 0) commit(root, '.');
  }
  return root;
}

/** Gives each call's name, and its time with no archived change and with 1,000. */
export async function* withArchives(seed) {
  const roots = { before: await projectAfter(0, seed), after: await projectAfter(1000, seed) };
  for (const kind of [true, false].flatMap((isUntouched) =>
    [false, true].map((isForeign) => ({ isForeign, isUntouched })),
  )) {
    const ids = {};
    for (const [name, root] of Object.entries(roots)) ids[name] = await propose(root, kind);
    const calls = {
      status: (project, id) => project.status(id),
      validate: (project, change) => project.validate({ change }),
      archive: (project, id) => project.archive(id),
    };
    for (const [label, call] of Object.entries(calls)) {
      const run = (root) => async (id) => unwrap(await call(await openProject(root), id));
      const before = (name) => (label === 'archive' ? propose(roots[name], kind) : ids[name]);
      const options = { before, seconds: 4, most: label === 'archive' ? 21 : 600 };
      const times = await race({ before: run(roots.before), after: run(roots.after) }, options);
      yield [
        `${label}${kind.isForeign ? " of another tool's change" : ''}, 0 to 1,000 archives, ${kind.isUntouched ? 'none' : '20'} of its own spec`,
        times,
      ];
    }
  }
}
