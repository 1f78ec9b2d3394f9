import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { builtInSchemas } from 'specrail/schemas';
import { buildDelta, buildSpec } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { makeProject, writeProject } from '../bench/make-project.mjs';
import { blocksOf, cli, oracle, reviveArchive } from './oracle.ts';
import { CORPUS, codesOf, hasCorpus, scratch, treeOf } from './support.ts';

const open = (root, options) => openProject(root, { durable: false, ...options });

/** Every answer on which the two differ, each with its cause. Each cause must be a row of docs/coming-from.md. */
async function compare(root, { archiving = false } = {}) {
  const [project, theirs] = [await open(root), oracle(root)];
  const differences = [];
  const counts = { specs: 0, changes: 0, merges: 0 };
  const same = (what, ours, wanted, cause = JSON.stringify({ ours, wanted })) => {
    if (!isDeepStrictEqual(ours, wanted)) differences.push(`${what}: ${cause}`);
  };
  const verdicts = async (target) => {
    const outcome = await project.validate(target);
    const strict = (await project.validate({ ...target, strict: true })).ok;
    const cause = [...new Set(codesOf(outcome, outcome.ok ? 'warning' : 'error'))].join(', ');
    return [{ normal: outcome.ok, strict }, cause];
  };
  for (const { id } of unwrap(await project.listSpecs())) {
    const [ours, cause] = await verdicts({ spec: id });
    same(`spec ${id}`, ours, await theirs.spec(id), cause);
    counts.specs++;
  }
  for (const { id } of unwrap(await project.listChanges())) {
    const shown = await project.showChange(id);
    const { artifacts, tasks, schema, phase } = unwrap(shown);
    const statuses = artifacts.map(({ id, status }) => [id, status]);
    same(
      `status ${id}`,
      statuses,
      theirs.artifacts(id),
      codesOf(shown, 'warning').includes('delta-misplaced') ? 'misplaced delta' : undefined,
    );
    same(`tasks ${id}`, tasks, await theirs.tasks(id));
    same(`apply ${id}`, unwrap(await project.instructions(id, 'apply')).state, await theirs.applyState(id));
    counts.changes++;

    // Our verdict covers the merge, so it is set against their validation and their merge together.
    const { texts } = await theirs.merge(id);
    const wanted = texts ? await theirs.change(id) : { normal: false, strict: false };
    const [ours, cause] = await verdicts({ change: id });
    same(`change ${id}`, ours, wanted, cause || (texts ? `valid under ${schema}` : 'already applied'));
    if (!ours.normal || !wanted.normal || phase) continue;
    const plan = unwrap(await project.planArchive(id, { accept: ['open-tasks'] }));
    for (const [capability, text] of Object.entries(texts)) {
      const path = `openspec/specs/${capability}/spec.md`;
      const merged = plan.steps.find((step) => step.path === path)?.text ?? readFileSync(join(root, path), 'utf8');
      same(`merge ${id} ${capability}`, blocksOf(merged), blocksOf(text));
      counts.merges++;
    }
    if (archiving) unwrap(await project.apply(plan));
  }
  return { differences, ...counts };
}

describe('generated projects', () => {
  test.each([1, 2, 3])('seed %i, with some work undone', async (seed) => {
    const files = makeProject({ specs: 6, requirements: 6, changes: 8, edits: 2 }, seed);
    const change = (i) => `openspec/changes/change-${(i + seed) % 8}`;
    const edit = (i, name, from, to) => {
      const path = Object.keys(files).find((path) => path.startsWith(`${change(i)}/${name}`));
      files[path] = files[path].replace(from, to);
    };
    delete files[`${change(0)}/design.md`];
    for (const name of ['proposal.md', 'tasks.md', '.openspec.yaml']) delete files[`${change(1)}/${name}`];
    edit(2, 'tasks.md', /\[x\] 1\.1/g, '[ ] 1.1');
    edit(3, 'specs', 'SHALL', 'will');
    edit(4, 'specs', /(MODIFIED[^#]*### Requirement: )/, '$1Unknown ');
    edit(5, 'specs', /\n/g, '\r\n');
    edit(6, 'tasks.md', '1.2', '2.2');
    expect(await compare(scratch(files))).toEqual({ differences: [], specs: 6, changes: 8, merges: 14 });
  });
});

describe.skipIf(!hasCorpus)('real projects, with their archived changes revived', () => {
  /** How often each documented difference occurs. */
  const EXPECTED = {
    showta: {},
    Hyveon: { 'already applied': 1 },
    'openspec-schemas': { 'misplaced delta': 1 },
    'opencode-lark-bridge': { 'valid under comet-hotfix': 10, 'valid under comet-tweak': 1 },
    'easy-db-lab': {
      'already applied': 1,
      'delta-unapplied': 2,
      'delta-unapplied, requirement-missing': 1,
      'text-dropped': 1,
    },
  };
  const REPLAYED = {
    ...EXPECTED,
    Hyveon: {},
    'opencode-lark-bridge': {},
    'easy-db-lab': { 'delta-unapplied': 2, 'delta-unapplied, capability-missing': 1 },
  };
  const copyOf = (name) =>
    scratch(
      join(
        CORPUS,
        readdirSync(CORPUS).find((folder) => folder.endsWith(`+${name}`)),
      ),
    );

  const expectOnly = (wanted, { differences, changes }) => {
    const causes = {};
    for (const line of differences) {
      const cause = line.replace(/^(?:change|status) \S+: /, '');
      causes[cause] = (causes[cause] ?? 0) + 1;
    }
    expect(changes).toBeGreaterThan(0);
    expect(causes, differences.join('\n')).toEqual(wanted);
  };

  test.each(Object.keys(EXPECTED))('%s', async (name) => {
    const root = copyOf(name);
    reviveArchive(root);
    expectOnly(EXPECTED[name], await compare(root));
  });

  // Against today's specs, most old deltas are already applied. From no specs, each one has work to do.
  test.each(Object.keys(REPLAYED))('%s, with its history replayed from no specs', async (name) => {
    const root = copyOf(name);
    reviveArchive(root);
    rmSync(join(root, 'openspec/specs'), { recursive: true });
    for (const path of Object.keys(treeOf(root))) if (path.endsWith('.comet.yaml')) rmSync(join(root, path));
    expectOnly(REPLAYED[name], await compare(root, { archiving: true }));
  });

  test.each(['Hyveon', 'easy-db-lab'])(
    'archiving what is valid in %s leaves no spec worse for the CLI',
    async (name) => {
      const root = copyOf(name);
      const failing = async () =>
        (await cli(root, 'validate', '--specs', '--json')).json.items.filter(({ valid }) => !valid).map(({ id }) => id);
      const before = await failing();
      const project = await open(root);
      let archived = 0;
      for (const { id } of unwrap(await project.listChanges()))
        if ((await project.archive(id, { accept: ['open-tasks'] })).ok) archived++;
      expect(archived).toBeGreaterThan(0);
      expect(await failing()).toEqual(before);
    },
  );
});

describe('the CLI accepts what we write', () => {
  const accepts = async (root, ...args) => {
    const { ok, output, json } = await cli(root, ...args);
    expect(ok, output).toBe(true);
    return json;
  };

  test('init, and a change of every built-in schema and of a minimal one', async () => {
    const root = scratch({ 'package.json': '{"scripts":{"test":"vitest"}}' });
    const child = { name: 'child', extends: 'spec-driven', artifacts: [{ id: 'notes', generates: 'notes.md' }] };
    const project = await open(root, { schemas: [child] });
    unwrap(await project.init());
    const names = [...builtInSchemas, child].map(({ name }) => name);
    for (const name of names) unwrap(await project.createChange(name, { schema: name }));

    const rows = (changes, id) => changes.map((change) => [change[id], change.artifacts.map(({ id }) => id)]);
    const { changes } = await accepts(root, 'status', '--all', '--json');
    expect(rows(changes, 'schemaName')).toEqual(rows(unwrap(await project.overview()).changes, 'schema'));
    const { schemas } = await accepts(root, 'schema', 'validate', '--json');
    expect(schemas.map(({ name, valid }) => [name, valid]).sort()).toEqual(
      names
        .filter((name) => name !== 'spec-driven')
        .sort()
        .map((name) => [name, true]),
    );
    expect(await accepts(root, 'instructions', 'notes', '--change', 'child', '--json')).toMatchObject({ template: '' });
  });

  test('archives, syncs, new and retired specs, and our own data', async () => {
    const root = scratch({
      ...makeProject({ specs: 2, requirements: 4, changes: 0, edits: 1 }),
      'openspec/specs/old/spec.md': buildSpec(['Gone']),
    });
    const project = await open(root);
    const purpose = 'Describes how members of the library borrow books and bring them back.';
    const propose = async (id, deltas) => {
      const { path } = unwrap(await project.createChange(id));
      writeProject(join(root, path), {
        'proposal.md': '## Why\nIt helps.\n',
        'tasks.md': '- [ ] 1.1 Do it\n',
        ...deltas,
      });
      unwrap(await project.tick(id, '1.1'));
    };
    await propose('first', {
      '.openspec.yaml': 'schema: spec-driven\nretire_capabilities: true\n',
      'specs/library/loans/spec.md': buildDelta({ purpose, added: ['Borrow'] }),
      'specs/area-0/spec.md': buildDelta({ renamed: { 'Rule 0-0': 'First rule' }, removed: ['Rule 0-1'] }),
      'specs/old/spec.md': buildDelta({ removed: ['Gone'] }),
    });
    await propose('second', { 'specs/area-1/spec.md': buildDelta({ added: ['Renew'] }) });
    unwrap(await project.archive('first'));
    unwrap(await project.sync('second'));
    expect(Object.keys(treeOf(join(root, 'openspec/changes/second/.specrail')))).toContain('bases.json');

    const { items } = await accepts(root, 'validate', '--all', '--strict', '--json');
    expect(items.map(({ id }) => id).sort()).toEqual(['area-0', 'area-1', 'library/loans', 'second']);
    const synced = treeOf(join(root, 'openspec/specs'));
    await accepts(root, 'archive', 'second', '--yes');
    expect(treeOf(join(root, 'openspec/specs'))).toEqual(synced);
    expect(await project.validate({ strict: true })).toBeOk();
    expect(unwrap(await project.showChange('second')).archived).toBe(true);
  });
});
