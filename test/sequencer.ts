import { readFileSync } from 'node:fs';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** What a test file holds if it starts git or Node. A wrong guess costs only time. */
const STARTS_PROCESSES = /child_process|scratchRepository|\bgitIn\(|'\.\/(?:disk|team|trials)\.|\bgit\(root/;

/** Node starts a process by copying its own, which takes twice as long in a worker that has grown. So those files go first. */
export class ProcessesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files);
    const first = sorted.filter(({ moduleId }) => STARTS_PROCESSES.test(readFileSync(moduleId, 'utf8')));
    return [...new Set([...first, ...sorted])];
  }
}
