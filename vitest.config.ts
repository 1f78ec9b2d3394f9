import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { GitFirst } from './test/sequencer.ts';
import tsconfig from './tsconfig.json' with { type: 'json' };

// Tests import the public names and run from source, with no build.
const alias = Object.entries(tsconfig.compilerOptions.paths).map(([name, [path]]) => ({
  find: new RegExp(`^${name}$`),
  replacement: fileURLToPath(new URL(path, import.meta.url)),
}));

export default defineConfig({
  resolve: { alias },
  test: {
    include: ['{packages,test,examples}/**/*.test.ts'],
    globalSetup: 'test/setup-run.ts',
    setupFiles: 'test/setup-file.ts',
    // Files share a process, so the library is loaded, warmed up and built into its programs once for each core.
    isolate: false,
    maxWorkers: '100%',
    // With no core to spare, V8's background work counts. These cut its compiling and collecting.
    execArgv: ['--no-turbo-inlining', '--min-semi-space-size=32'],
    sequence: { sequencer: GitFirst },
    // A short run would spend most of its time in compiling sources that have not changed.
    experimental: { fsModuleCache: true },
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // The scenarios in openspec/specs are held against this report.
    reporters: ['default', 'junit'],
    outputFile: { junit: 'junit.xml' },
  },
});
