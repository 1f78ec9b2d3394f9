import { parseSpec, unwrap } from 'specrail';
import { buildDelta, buildSpec, memoryProject } from 'specrail/testing';

export const specPath = (capability = 'loans') => `openspec/specs/${capability}/spec.md`;
export const deltaPath = (id, capability = 'loans') => `openspec/changes/${id}/specs/${capability}/spec.md`;
export const SPEC = specPath();

/** The requirement that most tests edit. A scenario given as null is left out. */
export function borrow({ name = 'Borrow', statement = 'A member SHALL borrow up to five books.', ...scenarios } = {}) {
  const all = Object.entries({ Free: 'the loan starts', Taken: 'a hold is offered', ...scenarios });
  return { name, statement, scenarios: Object.fromEntries(all.filter(([, steps]) => steps !== null)) };
}

export const edit = (parts) => ({ modified: [borrow(parts)] });
export const specWith = (parts) => buildSpec([borrow(parts), 'Return']);
export const textOf = (delta) => (typeof delta === 'string' ? delta : buildDelta(delta));

/** The files of a finished change with one delta. */
export const change = (id, delta, capability = 'loans') => ({
  [`openspec/changes/${id}/proposal.md`]:
    '## Why\nMembers have asked for it at the desk many times this year.\n\n## What Changes\n- Loans\n',
  [`openspec/changes/${id}/tasks.md`]: '- [x] 1.1 Build it\n',
  [deltaPath(id, capability)]: textOf(delta),
});

export const filesWith = (changes = {}, files = {}) => ({
  'openspec/config.yaml': 'schema: spec-driven\n',
  [SPEC]: specWith(),
  ...Object.assign({}, ...Object.entries(changes).map(([id, delta]) => change(id, delta))),
  ...files,
});

export function world(changes, files) {
  const project = memoryProject(filesWith(changes, files));
  const text = (path = SPEC) => project.fs.snapshot()[path];
  return {
    ...project,
    own: project,
    text,
    names: () => unwrap(parseSpec(text())).requirements.map(({ name }) => name),
    rewrite: (id, delta) => project.fs.put(change(id, delta)),
    async archiveAll(...ids) {
      for (const id of ids) unwrap(await project.archive(id));
    },
  };
}

/** Creates a change with the library, and gives it a delta. */
export async function start(project, id, delta) {
  unwrap(await project.createChange(id));
  project.rewrite(id, delta);
}

export const ordersOf = (items) =>
  items.length < 2
    ? [items]
    : items.flatMap((item, i) => ordersOf(items.toSpliced(i, 1)).map((rest) => [item, ...rest]));

export async function land(project, id, delta) {
  await start(project, id, delta);
  await project.archiveAll(id);
}

export const BORROW = { capability: 'loans', requirement: 'Borrow' };
export const TEN = { statement: 'A member SHALL borrow up to ten books.' };

/** Settles "Borrow" with the number of a choice. */
export const choose = (project, id, base) => project.rebase(id, { resolve: [{ ...BORROW, base }] });

/** A project with no git, on a filesystem that the test has made. */
export const on = (fs) => memoryProject({}, { fs: { put() {}, ...fs }, git: undefined });

/** A filesystem on which another program holds one path, so that it can be neither renamed, replaced nor removed. */
export function pinning(fs, held, code = 'EBUSY') {
  const refusal = () => Promise.reject(Object.assign(new Error(`${code}: ${held}`), { code }));
  const holds = (path) => `${held}/`.startsWith(`${path}/`);
  return {
    ...fs,
    rename: (from, to) => (holds(from) || to === held ? refusal() : fs.rename(from, to)),
    remove: (path) => (path === held ? refusal() : fs.remove(path)),
  };
}
