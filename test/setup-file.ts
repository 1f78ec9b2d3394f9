// Runs before each test file. Files share a process, so each must leave it as it was.

import { afterAll, afterEach, expect, vi } from 'vitest';
import { matchers } from '../packages/adapters/src/testing/matchers.ts';

expect.extend(matchers);

// This suits the worker, and would slow the short processes that it starts.
delete process.env.GLIBC_TUNABLES;

afterEach(() => {
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
  vi.useRealTimers();
});

const processState = () => ({ cwd: process.cwd(), platform: process.platform, env: { ...process.env } });
const atStart = processState();
afterAll(() => expect(processState(), 'The file has altered its process').toEqual(atStart));
