import { readFileSync } from 'node:fs';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

// Guesses from a test file's text. A wrong one costs only time.
const RUNS_GIT = /scratch-repository|'\.\/(?:disk|trials)\.|\bgit(?:In)?\((?:root|folder)/;
const GROWS_WORKER = /\b(?:install|obey)\(/;

function turnOf({ moduleId }: TestSpecification): number {
  const text = readFileSync(moduleId, 'utf8');
  return RUNS_GIT.test(text) ? Number(GROWS_WORKER.test(text)) : 2;
}

/** Node starts a process by copying its own, which takes far longer in a worker that has grown. So files that run git go first. */
export class GitFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const turns = Object.fromEntries(files.map((file) => [file.moduleId, turnOf(file)]));
    return (await super.sort(files)).sort((a, b) => turns[a.moduleId] - turns[b.moduleId]);
  }
}
