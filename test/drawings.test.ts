// Mermaid needs a browser, so `npm run test:browser` is where it draws these names.
import { Transformer } from 'markmap-lib';
import { graphToMermaid, machineToMermaid, mindMap, parseSchema, unwrap } from 'specrail';
import { memoryProject } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { AWKWARD_NAMES } from './browser/names.mjs';

describe('a mind map', () => {
  const transformer = new Transformer();
  const { unescapeAll } = transformer.md.utils;
  /** Markmap gives each label as HTML, in which only markup has a bare `<`. */
  const shown = ({ content, children }) => ({
    label: content.includes('<') ? { markup: content } : content.replace(/&#?\w+;/g, (entity) => unescapeAll(entity)),
    children: children.map(shown),
  });

  test.each(AWKWARD_NAMES)('shows %s in Markmap as it was typed, at every depth', (label) => {
    const chain = (depth) => ({ label, children: depth ? [chain(depth - 1)] : [] });
    expect(shown(transformer.transform(mindMap(chain(5))).root)).toEqual(chain(5));
  });

  test.each([
    ['Lint src/**/*.ts'],
    ['Lint src/**/*.ts and test/**/*.ts'],
    ['Lint **/*.ts, docs/** and **.md'],
    ['2**3 and 4**5'],
    ['A lone ` or **'],
    ['C:\\new'],
    ['Lint `src/**/*.ts`', 'Lint src/**/*.ts'],
    ['`**kwargs**` and `` a`b `` and `\\*`', '**kwargs** and a`b and \\*'],
    ['Lint src/\\*\\*/\\*.ts', 'Lint src/**/*.ts'],
    ['**Step 1:** call **`parse`**', 'Step 1: call parse'],
    ['**Lint `src/**/*.ts` and test/**/*.ts**', 'Lint src/**/*.ts and test/**/*.ts'],
    ['先**测试**再写', '先测试再写'],
  ])('loses only the marks of code and bold from the heading or task %s', async (typed, label = typed) => {
    const project = memoryProject({ 'plan.md': `# ${typed}\n\n- [ ] Do: ${typed}\n` });
    const { text } = unwrap(await project.mindMap({ plan: 'plan.md' }));
    expect(shown(transformer.transform(text).root)).toEqual({
      label,
      children: [{ label: `☐ Do: ${label}`, children: [] }],
    });
  });
});

describe('a Mermaid diagram', () => {
  const schemaWith = (id) =>
    unwrap(parseSchema({ name: 'odd', artifacts: [{ id, generates: 'a.md' }], phases: [{ id }] }));

  test.each([
    ['__init__', '#95;#95;init#95;#95;'],
    ['snake_case v1.2 (re-do)', 'snake_case v1.2 (re-do)'],
    ['1. first', '1#46; first'],
    ['2) second', '2#41; second'],
    ['- item', '#45; item'],
    ['Direction TB', 'Direction#32;TB'],
    ['src/**/*.ts', 'src/#42;#42;/#42;.ts'],
  ])('writes %s as %s', (id, label) => {
    expect(graphToMermaid(schemaWith(id))).toContain(`a0["${label}"]`);
    expect(machineToMermaid(schemaWith(id))).toContain(`state "${label}" as p0`);
  });

  test('can run downwards, and leave out the guards', () => {
    const schema = schemaWith('plan');
    expect(graphToMermaid(schema, { direction: 'TB' })).toMatch(/^flowchart TB\n/);
    expect(() => graphToMermaid(schema, { direction: 'down' })).toThrow('direction');
    expect(machineToMermaid(schema)).toContain('p0 --> [*]: archive (tasks-done');
    expect(machineToMermaid(schema, { guards: false })).toContain('p0 --> [*]: archive\n');
  });
});
