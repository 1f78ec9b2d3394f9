import { expect, test } from 'vitest';
import { sha256 } from '../../../base/hash.ts';
import { readDelta } from '../grammar/delta.ts';
import { dialectOf } from '../grammar/dialect.ts';
import { readSpec } from '../grammar/spec.ts';
import { NO_PAST } from './lineage.ts';
import { foldNotes } from './notes.ts';
import { knownBases } from './possible-bases.ts';
import { entryHash, specHash } from './stored.ts';

// A version is a number of days. The delta always asks for 99.
const block = (days) => ({ name: 'Borrow', body: `\nA loan SHALL last ${days} days.` });
const spec = (days) => `## Requirements\n\n### Requirement: Borrow${block(days).body}\n`;
const deltaText = (days) => `## MODIFIED Requirements\n\n### Requirement: Borrow${block(days).body}\n`;
const delta = readDelta(deltaText(99), dialectOf());
const HASH = entryHash(delta.operations[0], sha256);
const at = (days, more = {}) => ({ spec: specHash(spec(days), sha256), ...more });
const note = (how, hash, days) => ({
  capability: '',
  name: 'Borrow',
  how,
  hash,
  bases: [block(days)],
  moment: at(days),
});
const draft = (form, days, time = days) => ({ commit: `d${days}`, delta: deltaText(form), spec: spec(days), time });
const rebased = (drafts, ...rewritten) => ({
  git: [1, 3],
  start: at(1),
  notes: [note('chosen', 'old', 1)],
  drafts,
  rewritten,
});
const merge = (before, after, ...waiting) => ({
  uid: 'other',
  change: 'other',
  day: '2026-01-01',
  spec: { before: at(before).spec, after: at(after).spec },
  requirements: [
    { before: block(before), after: block(after), waiting: waiting.map((hash) => ({ uid: 'own', hash })) },
  ],
});

/** `git` and `records` are oldest first, and the spec now says 3. A base that is `doubted` is checked for stale text. */
test.each([
  ['no git and no record', {}, [3], 'doubted'],
  ['no notes', { git: [1, 2, 3] }, [3], 'doubted'],
  ['no notes, and a commit of the entry', { git: [1, 2, 3], drafts: [draft(99, 3), draft(99, 2)] }, [2], 'doubted'],
  ['a commit of an earlier form only', { git: [1, 2, 3], drafts: [draft(98, 1)] }, [3], 'doubted'],
  ['a record that saw the entry', { records: [merge(1, 2, HASH), merge(2, 3, HASH)] }, [1], 'doubted'],
  ['a record that saw an earlier form', { records: [merge(1, 2, 'old'), merge(2, 3, HASH)] }, [1, 2], 'doubted'],
  ['a record that saw no entry', { records: [merge(2, 3)] }, [3], 'doubted'],
  [
    'a note of the newest base, and an older commit',
    { git: [1, 2, 3], notes: [note('newest', HASH, 2)], drafts: [draft(99, 1)] },
    [1],
    'doubted',
  ],
  ['a start at the present text', { git: [1, 2, 3], start: at(3) }, [3]],
  ['an older start', { git: [0, 1, 2, 3], start: at(1) }, [1, 2, 3]],
  ['an older start, with records alone', { records: [merge(1, 2), merge(2, 3)], start: at(1) }, [1, 2, 3]],
  [
    'an archive that git has only squashed',
    { git: [1, 3], records: [merge(1, 2), merge(2, 3)], start: at(1) },
    [1, 2, 3],
  ],
  ['a start and a commit', { git: [1, 2, 3], start: at(1), drafts: [draft(99, 2)] }, [1, 2]],
  ['a start that is out of reach', { git: [2, 3], start: at(1) }, [3], 'doubted'],
  ['a start before a revert or after it', { git: [3, 4, 3], start: at(3) }, [3, 4]],
  [
    'a start that ancestry puts after the revert',
    { git: [3, 4, 3], start: at(3, { head: 'h' }), pins: [['h', 'c2']] },
    [3],
  ],
  ['a start after a recorded undoing', { records: [merge(3, 4), merge(4, 3)], start: at(3, { records: 2 }) }, [3]],
  ['a note of this form', { git: [1, 2, 3], start: at(1), notes: [note('seen', HASH, 1)] }, [1]],
  ['two notes of this form', { notes: [note('seen', HASH, 1), note('seen', HASH, 2)] }, [1]],
  ['a note of an earlier form', { git: [1, 2, 3], notes: [note('seen', 'old', 1)] }, [1, 2, 3]],
  ['a noted text that nothing else has', { notes: [note('seen', 'old', 1)] }, [1, 3]],
  [
    'a choice, and then an edit',
    { git: [1, 2, 3], start: at(1), notes: [note('seen', 'older', 1), note('chosen', 'old', 3)] },
    [3],
  ],
  ['a noted form that came back after a choice', { notes: [note('seen', HASH, 1), note('chosen', 'old', 3)] }, [1, 3]],
  [
    'the form that a choice replaced',
    { notes: [{ ...note('chosen', 'old', 3), was: { hash: HASH, bases: [block(1)] } }] },
    [1, 3],
  ],
  [
    'a form that was committed before a choice',
    { git: [1, 2, 3], start: at(1), notes: [note('chosen', 'old', 3)], drafts: [draft(99, 2)] },
    [2, 3],
  ],
  ['a choice of this very form', { notes: [note('seen', HASH, 1), note('chosen', HASH, 3)] }, [3]],
  ['a rebased commit', rebased([draft(99, 3)]), [1, 3]],
  ['a rebased commit whose original is in the reflog', rebased([draft(99, 3)], draft(99, 1)), [1]],
  ['an original with another form', rebased([draft(99, 3)], draft(98, 1)), [1, 3]],
  ['a later copy on an older branch', rebased([draft(99, 3)], draft(99, 1, 4)), [1, 3]],
  ['a form that was written again', rebased([draft(99, 3), draft(98, 3), draft(99, 3)], draft(99, 1)), [1, 3]],
  ["the change's own sync", { records: [{ ...merge(1, 2), uid: 'own' }, merge(2, 3)], start: at(1) }, [1, 3]],
])('%s', (_, { git = [], records = [], notes = [], pins = [], ...provenance }, bases, doubted) => {
  const past = {
    ...NO_PAST,
    versions: git.map((days, i) => ({ commit: `c${i}`, text: spec(days) })).reverse(),
    records: records.map((record, i) => ({ ...record, number: i + 1 })).reverse(),
    numbers: records.map((__, i) => i + 1),
    pins: new Map(pins),
  };
  const entries = foldNotes(undefined, notes).entries.get('');
  const [basis] = knownBases(readSpec(spec(3), dialectOf()), delta, {
    ...provenance,
    uid: 'own',
    entries,
    past,
    sha256,
  }).of.values();
  expect([basis.bases, Boolean(basis.doubt)]).toEqual([bases.map(block), Boolean(doubted)]);
});
