import { join } from 'node:path';
import { unwrap } from 'specrail';
import { builtInSchemas } from 'specrail/schemas';
import { buildDelta, buildSpec } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { makeProject, writeProject } from '../bench/make-project.mjs';
import { compare, open } from './compare.ts';
import { cli } from './oracle.ts';
import { scratch, treeOf } from './support.ts';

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
    expect(Object.keys(treeOf(join(root, 'openspec/.specrail/merges/area-1')))).toHaveLength(1);

    const { items } = await accepts(root, 'validate', '--all', '--strict', '--json');
    expect(items.map(({ id }) => id).sort()).toEqual(['area-0', 'area-1', 'library/loans', 'second']);
    const synced = treeOf(join(root, 'openspec/specs'));
    await accepts(root, 'archive', 'second', '--yes');
    expect(treeOf(join(root, 'openspec/specs'))).toEqual(synced);
    expect(await project.validate({ strict: true })).toBeOk();
    expect(unwrap(await project.showChange('second')).archived).toBe(true);
  });
});
