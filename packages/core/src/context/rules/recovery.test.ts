import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, it } from 'vitest';
import { documentTree, mindMap } from '../../trace/rules/mind-map.ts';
import { parseManifest } from './manifest.ts';
import { packFiles } from './pack-files.ts';
import { decideStop, markersOf } from './stop-decision.ts';

describe('parseManifest', () => {
  it('keeps the good lines and names each bad one', () => {
    const lines = [
      '\ufeff{"file":".\\\\docs\\\\a.md","reason":" Rules "}',
      '',
      '{"reason":"x"}',
      '{"file":"../x.md"}',
      'junk',
      '{"file":"docs/","type":"directory"}',
    ];
    const { entries, diagnostics } = parseManifest(lines.join('\r\n'), 'check.jsonl');
    expect(entries).toEqual([
      { file: 'docs/a.md', reason: 'Rules', line: 1 },
      { file: 'docs', type: 'directory', line: 6 },
    ]);
    expect(diagnostics.map(({ line }) => line)).toEqual([3, 4, 5]);
  });
});

describe('packFiles', () => {
  it('passes over a long file, names it, and takes the next', () => {
    const packed = packFiles(
      '# Top\n\n',
      [
        { path: 'long.md', text: 'x'.repeat(500) },
        { path: 'b.md', reason: 'Why', text: '```\n' },
      ],
      200,
    );
    expect(packed).toEqual({
      text: '# Top\n\n## "b.md" (Why)\n\n````\n```\n````\n\nThese files did not fit here. Read them yourself:\n- "long.md"\n',
      included: ['b.md'],
      overflow: ['long.md'],
    });
  });

  it('never passes the budget, and accounts for every file', () => {
    const texts = fc.array(fc.string({ unit: 'grapheme', maxLength: 80, size: 'max' }), { maxLength: 12 });
    fc.assert(
      fc.property(texts, fc.nat(1500), (all, maxBytes) => {
        const packed = packFiles(
          '# 上下文\n\n',
          all.map((text, i) => ({ path: `文${i}.md`, text })),
          maxBytes,
        );
        expect(Buffer.byteLength(packed.text)).toBeLessThanOrEqual(maxBytes);
        expect(packed.included.length + packed.overflow.length).toBe(all.length);
        if (maxBytes > 300) for (const path of packed.overflow) expect(packed.text).toContain(`- "${path}"`);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('decideStop', () => {
  const check = (exitCode, timedOut = false) => ({
    command: 'npm test',
    exitCode,
    timedOut,
    output: `${'.'.repeat(9000)}2 failed`,
  });
  const decide = (facts) => decideStop({ checks: [], markers: [], failures: 0, ...facts });

  it("blocks with the end of the failing command's output, whatever the markers", () => {
    const { decision, reason } = decide({ checks: [check(0), check(1)], markers: ['A_FINISH'], output: 'A_FINISH' });
    expect(decision).toBe('block');
    expect(reason).toMatch(/exited with 1.*npm test.*2 failed/s);
    expect(reason.length).toBeLessThan(2200);
    expect(decide({ checks: [check(null, true)] }).reason).toContain('timed out');
  });

  it('looks at the work before it applies the cap', () => {
    expect(decide({ checks: [check(1)], failures: 3 })).toMatchObject({ decision: 'block', failures: 4 });
    expect(decide({ checks: [check(1)], failures: 4 })).toMatchObject({ decision: 'unverified', failures: 5 });
    expect(decide({ checks: [check(0)], failures: 4 })).toMatchObject({ decision: 'allow', failures: 0 });
  });

  it.each([
    ['**TYPE_CHECK_FINISH**, `CHECK_FINISH`, 已完成测试_FINISH。', 'allow'],
    ['_TYPE\\_CHECK\\_FINISH_ CHECK_FINISH 测试_FINISH', 'allow'],
    ['TYPE_CHECK_FINISH 测试_FINISH', 'block'],
    ['TYPE_CHECK_FINISHED CHECK_FINISH 测试_FINISH', 'block'],
    [undefined, 'block'],
  ])('reads the markers in %j', (output, decision) => {
    const markers = markersOf([{ reason: 'Type - check' }, { reason: 'check' }, { reason: '测试' }, {}]);
    expect(decide({ markers, output }).decision).toBe(decision);
  });

  it('does not pass work that nothing checks, unless the project chose that', () => {
    expect(decide({}).decision).toBe('unverified');
    expect(decide({ checks: 'none' }).decision).toBe('allow');
  });
});

describe('mindMap', () => {
  it("nests a plan's headings and boxes, and leaves out examples", () => {
    const plan =
      '# Plan\n### Task 1: `parse`\n- [x] **Test**\n  - [ ] Edge\n    - [ ] Deep\n```\n# no\n- [ ] no\n```\n### Task 2\n';
    expect(mindMap(documentTree('plan.md', plan))).toBe(
      '# Plan\n\n## Task 1: parse\n\n### ☑ Test\n\n#### ☐ Edge\n- ☐ Deep\n\n## Task 2\n',
    );
  });

  it('shows any label as typed', () => {
    const markdown = new MarkdownIt({ html: true });
    const label = fc
      .string({ unit: fc.constantFrom(...'ab1 \n#*_`<>[]()!&;\\-+=~.|'), minLength: 1 })
      .filter((text) => text.trim());
    fc.assert(
      fc.property(label, (text) => {
        const chain = (depth) => ({ label: text, children: depth ? [chain(depth - 1)] : [] });
        const inlines = markdown.parse(mindMap(chain(5)), {}).filter(({ type }) => type === 'inline');
        const shown = inlines.map(({ children }) =>
          children.map(({ type, content }) => (type === 'text' ? content : type)).join(''),
        );
        expect(shown).toEqual(Array(6).fill(text.replace(/\s+/g, ' ').trim()));
      }),
      { seed: 2, numRuns: 1000 },
    );
  });
});
