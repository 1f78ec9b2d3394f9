import { unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { scratchAt, scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';

/** A schema whose guard `peek` shows the test some facts. The phase `look` may write no source. */
const SCHEMA = `name: watched
extends: spec-driven
phases:
  - { id: look, write: { source: false } }
  - { id: build, write: { source: true } }
events:
  - { id: go, from: look, to: build }
  - { id: back, from: build, to: look }
  - { id: peek, from: [look, build], to: build, guards: [peek] }
`;

export const WATCHED = { 'openspec/schemas/watched/schema.yaml': SCHEMA };

/** Gives a guard for the `guards` option, and a way to read facts of the change `demo` through it. */
export function peeking() {
  let look = (_facts) => undefined;
  const guards = { peek: (facts) => look(facts) ?? false };
  const factOf = async (project, pick) => {
    let seen = 'unknown';
    look = (facts) => {
      seen = structuredClone(pick(facts));
    };
    await project.transition('demo', 'peek');
    return seen;
  };
  return { guards, factOf };
}

/** Opens a real checkout. */
export async function opened(repo, options = {}) {
  const { guards, factOf } = peeking();
  const project = await openProject(repo.folder, { guards, ...options });
  return { ...repo, project, fact: (pick) => factOf(project, pick) };
}

/** A real repository on the branch `work`, where the change `demo` has just been made. */
export async function started(files = {}, options = {}) {
  const repo = scratchRepository({ ...WATCHED, 'src/a.js': lines('a'), 'src/b.js': lines('b'), ...files });
  repo.git('checkout', '-q', '-b', 'work');
  const here = await opened(repo, options);
  unwrap(await here.project.createChange('demo', { schema: 'watched' }));
  return here;
}

/** Long enough for git to merge an edit of each end. */
export const lines = (first, last = 'end') => `${first}\n1\n2\n3\n4\n5\n${last}\n`;

let clones = 0;

export function cloneOf(repo, branch) {
  const clone = scratchAt(`${repo.folder}-${++clones}`);
  clone.git('clone', '-q', '-b', branch, repo.folder, '.');
  clone.git('remote', 'set-head', 'origin', 'main');
  return clone;
}

/** A teammate's commit reaches this repository's `main`. */
export function onMain(repo, files) {
  const other = cloneOf(repo, 'main');
  other.put(files);
  other.commit();
  other.git('push', '-q', 'origin', 'main');
}
