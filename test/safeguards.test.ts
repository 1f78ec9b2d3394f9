import { posix } from 'node:path';
import { memoryFileSystem, mergeSpec, SpecrailError, unwrap } from 'specrail';
import { buildSpec, memoryProject } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { borrow, edit, filesWith, SPEC, specWith, textOf, world } from './specs/world.ts';
import { CONFIG } from './workflow/support.ts';

// Each of these is the only thing between a user and lost text, or a gate that passes wrongly.

describe('a gate', () => {
  const schemaWith = (guard, more) => ({
    name: 'own',
    artifacts: [{ id: 'notes', generates: 'notes.md', optional: true }],
    phases: [{ id: 'plan' }, { id: 'build' }],
    events: [{ id: 'start', from: 'plan', to: 'build', guards: [guard] }],
    ...more,
  });

  async function started(schema) {
    const project = memoryProject({ ...CONFIG, 'src/app.js': 'one\n' }, { schemas: [schema] });
    project.git.commit();
    unwrap(await project.createChange('demo', { schema: 'own' }));
    return project;
  }

  test("is never replaced by a user's guard of the same name", () => {
    expect(() => memoryProject(CONFIG, { guards: { evidence: () => true } })).toThrow('"evidence" is built in');
  });

  test('does not take the source for unchanged when git cannot list it', async () => {
    const project = await started(schemaWith('source-unchanged'));
    const { workingTree } = project.git;
    project.git.workingTree = () => Promise.reject(new SpecrailError('io', 'The index is corrupt.'));
    expect(await project.transition('demo', 'start')).toBeRefused('source-unknown');
    project.git.workingTree = workingTree;
    expect(await project.transition('demo', 'start')).toBeOk();
  });

  test("stops counting an agent's report once the schema asks for the user's own answer", async () => {
    const file = (agentReport) => ({
      'openspec/schemas/own/schema.yaml': JSON.stringify(
        schemaWith(
          { use: 'approved', with: { approval: 'go' } },
          { approvals: { go: { question: 'Go?', agentReport } } },
        ),
      ),
    });
    const project = memoryProject({ ...CONFIG, ...file(true) });
    unwrap(await project.createChange('demo', { schema: 'own' }));
    unwrap(await project.approve('demo', 'go', { by: 'Ada', via: 'agent' }));
    project.fs.put(file(false));
    expect(await project.transition('demo', 'start')).toBeRefused('approval-missing');
    unwrap(await project.approve('demo', 'go', { by: 'Ada', via: 'user' }));
    expect(await project.transition('demo', 'start')).toBeOk();
  });
});

describe('a merge', () => {
  test('reports two new titles for one scenario as a conflict', async () => {
    const retitled = (title) => edit({ Taken: null, [title]: 'a hold is offered' });
    const project = world({ a: retitled('On loan'), b: retitled('Unavailable') });
    await project.archiveAll('a');
    expect(await project.archive('b')).toBeRefused('conflict');
    expect(project.text()).toContain('Scenario: On loan');
  });

  test.each([
    ['half', 'A member SHALL borrow up to five books, and late returns cost.', false],
    ['most', 'A member SHALL borrow up to five books, and late returns cost money.', true],
  ])('judges two lines made one, which keeps %s of the words of the second', (_, statement, ok) => {
    const spec = specWith({ statement: 'A member SHALL borrow up to five books.\nLate returns cost money every day.' });
    const outcome = mergeSpec(spec, textOf(edit({ statement })));
    if (ok) expect(outcome).toBeOk();
    else expect(outcome).toBeRefused('text-dropped');
  });

  test('does not retire a spec that has text above its title', async () => {
    const text = `Legal has a copy of these rules.\n\n${buildSpec([borrow()])}`;
    const project = world(
      { a: { removed: ['Borrow'] } },
      { [SPEC]: text, 'openspec/changes/a/.openspec.yaml': 'retire_capabilities: true\n' },
    );
    expect(await project.archive('a')).toBeRefused('text-dropped');
    expect(project.text()).toBe(text);
  });
});

describe('a write', () => {
  const files = filesWith({ a: edit({ New: 'a receipt prints' }) });

  test('has flushed the old text and the new, and their folders, before it replaces a file', async () => {
    const fs = memoryFileSystem(files);
    const flushed = new Set();
    let durable = [];
    const watching = {
      ...fs,
      async flush(paths) {
        for (const path of paths) flushed.add(path);
      },
      rename(from, to) {
        const isDurable = ([path]) => flushed.has(path) && flushed.has(posix.dirname(path));
        if (to === SPEC) durable = Object.entries(fs.snapshot()).filter(isDurable);
        return fs.rename(from, to);
      },
    };
    unwrap(await memoryProject({}, { fs: watching, git: undefined }).archive('a'));
    const texts = durable.map(([, text]) => text);
    expect(texts).toContainEqual(expect.stringContaining(JSON.stringify(files[SPEC])));
    expect(texts).toContain(fs.snapshot()[SPEC]);
  });

  test('keeps what an editor saved while it was flushing', async () => {
    const fs = memoryFileSystem(files);
    const saved = { [SPEC]: specWith({ Typed: 'by hand' }) };
    let flushes = 0;
    const slow = { ...fs, flush: async () => void (flushes++ || fs.put(saved)) };
    expect(await memoryProject({}, { fs: slow, git: undefined }).archive('a')).toBeRefused('plan-stale');
    expect(fs.snapshot()).toEqual({ ...files, ...saved });
  });
});
