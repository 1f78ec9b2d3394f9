import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { unwrap } from 'specrail';
import { describe, expect, inject, test } from 'vitest';
import { compare, open } from '../compare.ts';
import { cli, reviveArchive } from '../oracle.ts';
import { scratch, treeOf } from '../support.ts';

const CORPUS = inject('corpus');

describe('real projects, with their archived changes revived', () => {
  /** How often each documented difference occurs. */
  const EXPECTED = {
    showta: {},
    Hyveon: { 'already applied': 1 },
    'openspec-schemas': { 'misplaced delta': 1 },
    'opencode-lark-bridge': { 'valid under comet-hotfix': 10, 'valid under comet-tweak': 1 },
    'easy-db-lab': {
      'already applied': 2,
      'delta-unapplied': 2,
      'delta-unapplied, requirement-missing': 1,
      'text-dropped': 2,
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
