import { unwrap } from 'specrail';
import { memoryProject, runAgent } from 'specrail/testing';
import { logLinesIn } from '../support.ts';

export const FOLDER = 'openspec/changes/demo';
export const STATE = `${FOLDER}/.comet.yaml`;
export const CONFIG = { 'openspec/config.yaml': 'checks:\n  build: make\n  test: make test\n' };

/** A committed project whose change `demo` has been driven up to a phase, or to a step that the test picks. */
export async function driven(schema, until, options = {}) {
  const project = memoryProject({ ...CONFIG, 'src/app.js': 'one\n' }, options);
  project.git.commit();
  unwrap(await runAgent(project, 'demo', { schema, until }));
  return project;
}

export const before = (event) => (step) => step.event === event || (event === 'archive' && step.kind === 'archive');

export const textOf = (project, path) => project.fs.snapshot()[path];

export const edit = (project, path, from, to) => project.fs.put({ [path]: textOf(project, path).replace(from, to) });

export const traceOf = (project) => logLinesIn(project.fs, 'changes/demo/\\w+/trace');

/** A change as Comet itself leaves it, with no data of ours. */
export const cometChange = (state, files = {}) =>
  memoryProject({
    ...CONFIG,
    [`${FOLDER}/.openspec.yaml`]: 'schema: spec-driven\n',
    [`${FOLDER}/proposal.md`]: 'p\n',
    [`${FOLDER}/design.md`]: 'd\n',
    [`${FOLDER}/tasks.md`]: '- [x] t\n',
    [STATE]: state,
    ...files,
  });
