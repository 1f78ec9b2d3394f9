import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { MockLanguageModelV3 } from 'ai/test';
import { openProject } from 'specrail/node';
import { expect, it, vi } from 'vitest';
import { inScratchRepository } from '../scratch.mjs';
import { copySample, runExample } from '../support.mjs';
import { codingTools } from './coding-tools.mjs';

it('plans, builds, reviews, fixes and archives a change on the mock model', async () => {
  vi.stubEnv('SPECRAIL_MODEL', '');
  const { output } = await runExample('harness/run.mjs');
  expect(output.match(/^[a-z-]+(?=: )/gm)).toEqual([
    ...['proposal', 'specs', 'design', 'tasks'],
    ...['implementer', 'task-review', 'fixer', 're-review', 'final-review'],
    'archive',
  ]);
  expect(output).toContain('Start\nAdd dueDate\nLend for 21 days\n');
  expect(output).toContain('### Requirement: Due date');
});

it('asks the provider for the model in the setting, and gives up on one that does nothing', async () => {
  const doGenerate = {
    content: [],
    finishReason: { unified: 'stop' },
    usage: { inputTokens: {}, outputTokens: {} },
    warnings: [],
  };
  const model = new MockLanguageModelV3({ doGenerate });
  const languageModel = vi.fn(() => model);
  vi.stubGlobal('AI_SDK_DEFAULT_PROVIDER', { languageModel });
  vi.stubEnv('SPECRAIL_MODEL', 'vendor/model');
  await expect(runExample('harness/run.mjs')).rejects.toThrow(/Gave up at: .*proposal/);
  expect(languageModel).toHaveBeenCalledWith('vendor/model');
  expect(model.doGenerateCalls[0].tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['next', 'instructions', 'write']),
  );
});

it('keeps the file tools inside the project, and writes inside the workflow', () =>
  inScratchRepository({ 'openspec/config.yaml': 'schema: comet-full\n' }, async (repository) => {
    const project = await openProject(repository.folder);
    await project.createChange('early');
    symlinkSync(copySample(), join(repository.folder, 'link'));
    const { read, write } = codingTools(project, repository);
    for (const path of ['.git/config', 'link/openspec/config.yaml']) {
      await expect(read.execute({ path })).rejects.toThrow('not a file of the project');
      await expect(write.execute({ path, text: '' })).rejects.toThrow('not a file of the project');
    }
    expect((await write.execute({ path: 'early.mjs', text: '' })).ok).toBe(false);
    expect(() => repository.read('early.mjs')).toThrow('ENOENT');
  }));
