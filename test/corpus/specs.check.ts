import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { mergeSpec, parseDelta, parseSpec, unwrap } from 'specrail';
import { buildSpec, memoryProject } from 'specrail/testing';
import { describe, expect, inject, test } from 'vitest';
import { SPEC, world } from '../specs/world.ts';
import { codesOf, treeOf } from '../support.ts';

const CORPUS = inject('corpus');

const specOf = (block) => `${buildSpec([])}\n${block}\n`;
const deltaOf = (block) => `## MODIFIED Requirements\n${block}\n`;
const repositories = () =>
  readdirSync(CORPUS)
    .filter((name) => name.includes('+'))
    .map((name) => treeOf(join(CORPUS, name), 'utf8'));

/** Each real MODIFIED block with the texts that its requirement had before, oldest first. */
function modifications() {
  return repositories().flatMap((files) => {
    const pasts = new Map();
    return Object.entries(files).flatMap(([path, text]) => {
      const [, archived, id, capability] =
        /^openspec\/changes\/(archive\/)?([^/]+)\/specs\/(.+)\/spec\.md$/.exec(path) ?? [];
      const delta = id && parseDelta(text);
      if (!delta?.ok) return [];
      const current = parseSpec(files[`openspec/specs/${capability}/spec.md`] ?? '').value.requirements;
      const pastOf = (name) =>
        archived
          ? (pasts.get(capability + name) ?? [])
          : current.filter((one) => one.name === name).map((one) => one.text);
      const found = delta.value.modified.map(({ name, text: block }) => ({ id, block, past: pastOf(name) }));
      for (const { name, text: block } of archived ? [...delta.value.added, ...delta.value.modified] : [])
        pasts.set(capability + name, [...pastOf(name), block]);
      return found.filter(({ past }) => past.length > 0);
    });
  });
}

describe('real MODIFIED blocks', () => {
  const merge = ({ past, block }) => mergeSpec(specOf(past.at(-1)), deltaOf(block));

  test('text-dropped refuses the three that delete text', () => {
    const all = modifications();
    expect(all).toHaveLength(73);
    expect(all.filter((one) => codesOf(merge(one)).includes('text-dropped')).map(({ id }) => id.slice(0, 10))).toEqual([
      '2026-08-10',
      '2026-02-27',
      '2026-03-08',
    ]);
  });

  test('a line taken out of one is noticed, unless new text stands in its place', () => {
    const tally = { noticed: 0, missed: 0 };
    for (const { past, block } of modifications().filter((one) => merge(one).ok)) {
      const old = new Set(past.at(-1).split('\n'));
      const lines = block.split('\n');
      for (const [i, line] of lines.entries()) {
        if (!old.has(line) || line.startsWith('#') || !/\p{L}/u.test(line)) continue;
        const { ok } = merge({ past, block: lines.toSpliced(i, 1).join('\n') });
        tally[ok ? 'missed' : 'noticed']++;
      }
    }
    expect(tally).toEqual({ noticed: 381, missed: 25 });
  });

  test('with their history and no notes, those written in parallel are refused, not merged on a guess', async () => {
    const tally = { plain: 0, 'stale-text': 0, merged: 0, conflict: 0 };
    for (const { past, block } of modifications().filter((one) => one.past.length > 1)) {
      const project = world();
      for (const version of past) {
        project.fs.put({ [SPEC]: specOf(version) });
        project.git.commit();
      }
      project.rewrite('a', deltaOf(block));
      const { ok, diagnostics } = await project.validate({ change: 'a' });
      const codes = diagnostics.map(({ code }) => code);
      if (codes.includes('stale-text')) expect(ok).toBe(false);
      tally[['stale-text', 'conflict', 'merged'].find((code) => codes.includes(code)) ?? 'plain']++;
    }
    expect(tally).toEqual({ plain: 7, 'stale-text': 9, merged: 0, conflict: 0 });
  });
});

test('repair mends the damaged real spec, and alters only headings', async () => {
  const repaired = [];
  for (const files of repositories()) {
    const project = memoryProject(files);
    for (const id of unwrap(await project.repair()).repaired) {
      const path = `openspec/specs/${id}/spec.md`;
      const prose = (text) => text.split('\n').filter((line) => line && !/^##? |^TBD/.test(line));
      expect(prose(project.fs.snapshot()[path])).toEqual(prose(files[path]));
      expect(await project.validate({ spec: id })).toBeOk();
      repaired.push(id);
    }
  }
  expect(repaired).toHaveLength(1);
});
