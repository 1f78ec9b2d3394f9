import { execFileSync } from 'node:child_process';
import { parseTasks, scan } from '@specrail/core/internal';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { mergeSpec, parseDelta, parseSchema, parseSpec, unwrap } from 'specrail';
import { buildDelta, buildRequirement, buildSpec, memoryProject } from 'specrail/testing';
import { expect, test } from 'vitest';
import { rounds } from '../rounds.ts';
import { codesOf, scratch, treeOf } from '../support.ts';
import { borrow, change, specPath } from './world.ts';

const check = (property, numRuns = 150) => fc.assert(property, { seed: 3, numRuns: rounds(numRuns) });
const linesOf = (text) => text.split(/\r?\n/).filter(Boolean);

// What people put between requirements, and inside them.
const gap = fc.constantFrom(
  '\n',
  '\n\n',
  '\n\n\n',
  '\n \n',
  '\n\n---\n\n',
  '\n\n<!-- ### Requirement: R0 -->\n\n',
  '\n\n### Group\n\nProse.\n\n',
);
const detail = fc.constantFrom('', '  ', '\n\n```\n### Requirement: R1\n\n\n```', '\n| 表 | é |');
const layout = fc.record({
  blocks: fc.array(
    fc.record({ gap, detail, action: fc.constantFrom('keep', 'edit', 'remove', 'rename', 'both'), side: fc.boolean() }),
    { minLength: 1, maxLength: 6 },
  ),
  adds: fc.boolean(),
  bom: fc.constantFrom('', '\ufeff'),
  lineEnd: fc.constantFrom('\n', '\r\n'),
  tail: fc.constantFrom('', '\n', '\n\n\n', '\n\n## Notes\nA footer.', '\n\n[link]: https://example.com\n'),
});

/** A spec, a delta for the blocks that `picks` takes, and the exact text that merging them must give. */
function build({ blocks, adds, bom, lineEnd, tail }, picks = () => true) {
  const delta = { added: [], modified: [], removed: [], renamed: {} };
  const block = (requirement) => buildRequirement(requirement).trimEnd();
  let spec = buildSpec(['Anchor']).trimEnd();
  let merged = spec;
  for (const [i, { gap, detail, action, side }] of blocks.entries()) {
    const old = borrow({ name: `R${i}`, statement: `It SHALL do ${i}.${detail}` });
    const next = structuredClone(old);
    const does = (...actions) => picks(side) && actions.includes(action);
    if (does('rename', 'both')) next.name = delta.renamed[old.name] = `S${i}`;
    if (does('edit', 'both')) {
      Object.assign(next.scenarios, { Free: `edit ${i}`, Taken: 'a hold is offered\n- **THEN** a hold is offered' });
      delta.modified.push(next);
    }
    if (does('remove')) delta.removed.push(old.name);
    spec += gap + block(old);
    merged += does('remove') ? gap.trimEnd() : gap + block(next);
  }
  const isAdding = adds && picks(true);
  if (isAdding) delta.added.push('New');
  const saved = (text) => bom + (text + tail).replaceAll('\n', lineEnd);
  return { spec: saved(spec), delta: buildDelta(delta), merged: saved(merged), isAdding, lineEnd };
}

test('untouched bytes survive any merge, and merging twice equals merging once', () => {
  check(
    fc.property(layout, (given) => {
      const { spec, delta, merged, isAdding, lineEnd } = build(given);
      fc.pre(delta !== '');
      const { text } = unwrap(mergeSpec(spec, delta));
      const added = `\n\n${buildRequirement('New').trimEnd()}`.replaceAll('\n', lineEnd);
      expect(text.includes(added)).toBe(isAdding);
      expect(text.replace(added, '')).toBe(merged);
      expect(unwrap(mergeSpec(text, delta))).toEqual({
        text,
        counts: { added: 0, modified: 0, removed: 0, renamed: 0 },
      });
    }),
  );
});

test('independent changes commute', () => {
  check(
    fc.property(layout, (given) => {
      const [a, b] = [true, false].map((own) => build({ ...given, adds: false }, (side) => side === own).delta);
      const { spec, merged } = build({ ...given, adds: false });
      const inTurn = (...deltas) =>
        deltas.filter(Boolean).reduce((text, delta) => unwrap(mergeSpec(text, delta)).text, spec);
      expect([inTurn(a, b), inTurn(b, a)]).toEqual([merged, merged]);
    }),
  );
});

test('git applies the diff of a plan, and gets what the plan writes', async () => {
  const files = {};
  const deltas = fc
    .sample(layout, { seed: 3, numRuns: 150 })
    .map((given) => build(given))
    .filter(({ delta }) => delta);
  for (const [i, { spec, delta }] of deltas.entries())
    Object.assign(files, { [specPath(`c${i}`)]: spec }, change('a', delta, `c${i}`));
  Object.assign(files, change('a', { added: ['One'] }, 'a new café'), change('a', { removed: ['Last'] }, 'old'), {
    [specPath('old')]: buildSpec(['Last']),
    'openspec/changes/a/.openspec.yaml': 'retire_capabilities: true\n',
  });
  const project = memoryProject(files);
  const plan = unwrap(await project.planArchive('a'));
  const folder = scratch(files);
  execFileSync('git', ['-c', 'core.autocrlf=false', 'apply', '--whitespace=nowarn'], { cwd: folder, input: plan.diff });
  unwrap(await project.apply(JSON.parse(JSON.stringify(plan))));
  const specsIn = (tree) =>
    Object.fromEntries(Object.entries(tree).filter(([path]) => path.startsWith('openspec/specs/')));
  expect(specsIn(treeOf(folder, 'utf8'))).toEqual(specsIn(project.fs.snapshot()));
});

test('no line of either side vanishes unless its author removed it, and none comes back', () => {
  const step = fc.constantFrom(...Array(9).fill('keep'), 'edit', 'drop', 'before', 'after');
  const side = fc.record({
    steps: fc.array(step, { minLength: 12, maxLength: 12 }),
    drops: fc.nat(12),
    adds: fc.boolean(),
  });
  const version = (who, { steps = [], drops, adds } = {}) => {
    const lines = (part) =>
      [0, 1, 2, 3].flatMap((i) => {
        const [line, own] = [`- line ${part}.${i}`, `- ${who} ${part}.${i}`];
        return { keep: [line], edit: [own], drop: [], before: [own, line], after: [line, own] }[
          steps[part * 4 + i] ?? 'keep'
        ];
      });
    const scenarios = [1, 2].flatMap((part) => (drops === part ? [] : ['', `#### Scenario: S${part}`, ...lines(part)]));
    return [
      '### Requirement: R',
      'It SHALL.',
      ...lines(0),
      ...scenarios,
      ...(adds ? ['', `#### Scenario: ${who}`, `- ${who}`] : []),
      '',
    ].join('\n');
  };
  const specOf = (block) => `${buildSpec([])}\n${block}`;
  const merge = (current, incoming) =>
    mergeSpec(specOf(current), `## MODIFIED Requirements\n${incoming}`, {
      base: specOf(version()),
      accept: ['text-dropped', 'scenario-dropped'],
    });
  let clean = 0;
  check(
    fc.property(side, side, (ours, theirs) => {
      const [base, a, b] = [version(), version('ours', ours), version('theirs', theirs)];
      const outcome = merge(a, b);
      if (!outcome.ok) return codesOf(outcome).includes('conflict');
      clean++;
      const [inBase, inA, inB] = [base, a, b].map((block) => linesOf(specOf(block)));
      const kept = new Set(
        [...inA, ...inB].filter((line) => !inBase.includes(line) || (inA.includes(line) && inB.includes(line))),
      );
      expect(linesOf(outcome.value.text).sort()).toEqual([...kept].sort());
      expect(linesOf(unwrap(merge(b, a)).text).sort()).toEqual([...kept].sort());
    }),
    1000,
  );
  expect(clean).toBeGreaterThan(200);
});

test('the scanner agrees with markdown-it on headings', () => {
  const markdown = new MarkdownIt({ html: true });
  const block = fc.constantFrom(
    ...[
      '# One',
      '## Two ##',
      '   ### Three',
      '####### Seven',
      '#None',
      '#',
      '#\tTab',
      '## a #b',
      '\\# escaped',
      'Text',
      'Two\nlines',
    ],
    ...[
      '',
      '',
      '',
      '===',
      '---',
      '--',
      '***',
      '- - -',
      '    # code',
      '\t# code',
      '> quote',
      '> # quoted',
      '2. second',
      '``` a`b',
    ],
    ...[
      '```\n# fenced\n```',
      '~~~\n```\n# fenced\n~~~',
      '````md\n```\n# fenced\n```\n````',
      '<!-- # gone -->',
      '<!--\n# gone\n\n-->',
    ],
    ...['- item', '1. item', '- item\n  ```\n  # fenced\n  ```', '- ```\n  # fenced\n  ```', '- item\n  - inner', '-'],
  );
  check(
    fc.property(fc.array(block, { maxLength: 10 }), fc.constantFrom('\n', '\r\n', '\r'), (blocks, lineEnd) => {
      const text = `\n${blocks.join('\n')}\n`.replaceAll('\n', lineEnd);
      const tokens = markdown.parse(text, {});
      const theirs = tokens.flatMap(({ type, tag, map, level }) =>
        type === 'heading_open' ? [{ at: `${map[0] + 1} ${tag}`, level }] : [],
      );
      // A heading inside a list item counts for the scanner when it has its own line.
      const nested = theirs.filter(({ level }) => level > 0).map(({ at }) => at);
      const ours = scan(text).headings.map(({ line, level }) => `${line} h${level}`);
      expect(ours.filter((at) => !nested.includes(at))).toEqual(
        theirs.filter(({ level }) => level === 0).map(({ at }) => at),
      );
    }),
    3000,
  );
});

test('no text makes a parser throw', () => {
  const piece = fc.oneof(
    fc.constantFrom(
      ...['ADDED', 'MODIFIED', 'REMOVED', 'RENAMED'].map((kind) => `\n## ${kind} Requirements\n`),
      ...[
        '\n## Requirements\n',
        '\n## Purpose\n',
        '\n## DROPPED\n',
        '\n### Requirement: ',
        '\n#### Scenario: ',
        '\n- FROM: ',
        '\n- TO: ',
        'A',
        'B',
      ],
      ...[
        '```',
        '<!--',
        '-->',
        '---',
        '\n',
        '\r',
        '- [ ] ',
        '\ufeff',
        '\0',
        '\ud800',
        'name: ',
        '&a ',
        '*a',
        '[',
        '{',
        '__proto__',
        '<<: ',
        '? ',
        '!!',
      ],
    ),
    fc.string({ unit: 'binary', maxLength: 4 }),
  );
  const text = fc.array(piece, { maxLength: 25, size: 'max' }).map((pieces) => pieces.join(''));
  check(
    fc.property(text, text, (a, b) => {
      const outcomes = [
        parseSpec(a),
        parseDelta(a),
        parseSchema(a),
        mergeSpec(a, b, { base: b }),
        mergeSpec(buildSpec(['A', 'B']), a, { base: b, keepUnmentioned: true }),
      ];
      for (const outcome of outcomes) expect(outcome.ok).toBe(codesOf(outcome).length === 0);
      parseTasks([{ path: 'tasks.md', text: a }], { checkNumbers: true });
    }),
    1500,
  );
});
