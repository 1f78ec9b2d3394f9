import { parse as parseToml } from '@decimalturn/toml-patch';
import { attempt, sha256, toLf } from '@specrail/core/internal';
import fc from 'fast-check';
import { parse as parseJson } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { reconcileBlock } from './blocks.ts';
import { loadEditor, reconcileSettings } from './settings.ts';

const options = { overwrite: false, hash: (text) => sha256(toLf(text)) };
const hook = { keys: ['hooks', 'Pre'], value: { command: 'ours', timeout: 1 }, marker: 'ours' };
const server = { keys: ['servers', 'specrail'], value: { args: ['a"b'] } };
const wanted = (syntax = 'jsonc', rest = {}) => ({ path: 'f', syntax, entries: [hook, server], ...rest });
const merge = async (text, goal, written, given = options) =>
  reconcileSettings(text, goal, written, given, await loadEditor(goal?.syntax ?? written.syntax));

async function roundTrip(text, goal) {
  const added = await merge(text, goal);
  const data = goal.syntax === 'toml' ? parseToml(added.text) : parseJson(added.text.replace('\ufeff', ''));
  expect(data.hooks.Pre.at(-1)).toEqual(hook.value);
  expect(data.servers.specrail).toEqual(server.value);
  expect(await merge(added.text, goal, added.record)).toEqual(added);
  expect(await merge(added.text, undefined, added.record)).toEqual({ text, kept: [] });
  return added.text;
}

describe('settings', () => {
  test.each([
    null,
    '',
    '\n',
    '{}',
    '{ }\n',
    '{\n}',
    '// note\n',
    '{/* only */}',
    '{"hooks":{"Pre":[1,2]}}',
    '{"hooks":{"Pre":[]},"servers":{ }}',
    '\ufeff{\r\n\t"a": 1, // why\r\n}\r\n',
    '{"__proto__":{"a":1},"n":1.50}',
  ])('JSON %j comes back byte for byte', async (text) => {
    await roundTrip(text, wanted());
    await roundTrip(text, wanted('jsonc', { base: { version: 1 } }));
  });

  test('so does JSON in any layout', async () => {
    const gap = fc.constantFrom('', ' ', '\n', '\n  ', '\r\n\t', ' // c, ]\n', ' /* } */ ');
    const list = (open, close, members) =>
      fc
        .tuple(members, gap, gap, gap, fc.boolean())
        .map(
          ([items, a, b, c, comma]) =>
            `${open}${a}${items.join(`${c},${a}`)}${comma && items.length ? ',' : ''}${b}${close}`,
        );
    const object = (fields) =>
      list(
        '{',
        '}',
        fc
          .record(fields, { requiredKeys: [] })
          .map((found) => Object.entries(found).map(([key, value]) => `"${key}": ${value}`)),
      );
    const leaf = fc.constantFrom('1', '"x"', '[]', '{"command":"theirs"}');
    const file = object({
      a: leaf,
      hooks: object({ Pre: list('[', ']', fc.array(leaf, { maxLength: 2 })), Post: leaf }),
      servers: object({ other: leaf }),
      z: leaf,
    });
    await fc.assert(
      fc.asyncProperty(file, async (text) => void (await roundTrip(text, wanted()))),
      { seed: 1, numRuns: 400 },
    );
  });

  test("new values take the file's indent and line ends, and a comment stays on its line", async () => {
    const { text } = await merge(
      '{\r\n\t"a": 1 // why\r\n}',
      wanted('json', { entries: [{ keys: ['b', 'c'], value: 2 }] }),
    );
    expect(text).toBe('{\r\n\t"a": 1, // why\r\n\t"b": {\r\n\t\t"c": 2\r\n\t}\r\n}');
  });

  test.each([
    null,
    '',
    'model = "x"',
    '# c\nn = 1.0 # k\n\n[servers.a]\nb = 9007199254740993\n',
    '\ufeffa = 2024-01-01\r\n',
    '[[hooks.Pre]]\ncommand = "theirs"\n',
    '[servers]\n',
    '# only a comment\n',
    '# mine  \na = 1 \t\n \n[servers.other] \nb = 2  \n\n[z]  \nc = 3  \n',
    'a = 1\r\nb = 2\n\r\n[servers.other]\nc = 3\r\n',
    'a = 1  ',
  ])('TOML %j comes back byte for byte', (text) => roundTrip(text, wanted('toml')).then(() => undefined));

  test('a new TOML file ends its last line', async () => {
    expect((await merge(null, wanted('toml'))).text).toMatch(/^\[.*[^\n]\n$/s);
  });

  test.each([
    ['json', '{\n"a": 1,\n}', 3],
    ['jsonc', '{"a": }', 1],
    ['jsonc', '[]', undefined],
    ['jsonc', '{"hooks": {"Pre": {}}}', undefined],
    ['jsonc', '{"hooks": null}', undefined],
    ['jsonc', '{"hooks": {}, "hooks": {}}', undefined],
    ['toml', 'a = 1\nkey = "secret', 2],
  ])('%s %j is refused', async (syntax, text, line) => {
    const { diagnostics } = await attempt(() => merge(text, wanted(syntax)));
    expect(diagnostics.map((one) => [one.code, one.line])).toEqual([['file-skipped', line]]);
    expect(diagnostics[0].message).not.toContain('secret');
  });

  test('what the user adds later stays, with the version that it needs', async () => {
    const added = await merge(null, wanted('json', { base: { version: 1 } }));
    const edited = added.text.replace('"Pre": [', '"Pre": [\n{"command": "theirs"},');
    expect(JSON.parse((await merge(edited, undefined, added.record)).text)).toEqual({
      version: 1,
      hooks: { Pre: [{ command: 'theirs' }] },
    });
  });

  test('an entry of ours is updated, and one that the user edited is kept and not doubled', async () => {
    const added = await merge(null, wanted());
    const newer = wanted('jsonc', { entries: [{ ...hook, value: { command: 'ours', timeout: 2 } }] });
    const expected = { hooks: { Pre: [{ command: 'ours', timeout: 2 }] } };
    expect(JSON.parse((await merge(added.text, newer, added.record)).text)).toEqual(expected);
    const edited = added.text.replace('"timeout": 1', '"timeout": 99');
    const outcome = await merge(edited, newer, added.record);
    expect(JSON.parse(outcome.text).hooks.Pre).toEqual([{ command: 'ours', timeout: 99 }]);
    expect(outcome.kept).toEqual(['The setting "hooks.Pre[0]"']);
    expect(JSON.parse((await merge(edited, newer, added.record, { ...options, overwrite: true })).text)).toEqual(
      expected,
    );
  });
});

describe('marked blocks', () => {
  const rule = { path: 'AGENTS.md', text: 'Rule $&\n<!-- specrail:end -->\n', readsBytes: 200 };

  test.each([null, '', 'Mine', 'Mine\n', 'Mine\n\n\n', '\ufeffA\r\nB\r\n', 'A\rB\r', `\ufeff${'long\n'.repeat(50)}`])(
    '%j comes back byte for byte',
    (text) => {
      const added = reconcileBlock('AGENTS.md', text, rule, undefined, options);
      expect(added.text.indexOf('Rule $&')).toBeGreaterThan(0);
      expect(added.text.lastIndexOf('specrail:end')).toBeLessThan(200);
      expect(reconcileBlock('AGENTS.md', added.text, rule, added.record, options)).toEqual(added);
      expect(reconcileBlock('AGENTS.md', added.text, undefined, added.record, options)).toEqual({ text, kept: [] });
    },
  );

  test('text added below it stays on a line of its own', () => {
    const added = reconcileBlock('AGENTS.md', 'Mine', rule, undefined, options);
    expect(reconcileBlock('AGENTS.md', `${added.text}Later\n`, undefined, added.record, options).text).toBe(
      'Mine\nLater\n',
    );
  });

  test('an edited block is kept, and a lone marker is refused', async () => {
    const added = reconcileBlock('AGENTS.md', null, rule, undefined, options);
    const edited = added.text.replace('Rule', 'My rule');
    expect(reconcileBlock('AGENTS.md', edited, rule, added.record, options)).toMatchObject({
      text: edited,
      kept: ['The specrail block'],
    });
    const broken = await attempt(async () =>
      reconcileBlock('AGENTS.md', 'a\n<!-- specrail:start -->\nMine\n', rule, added.record, options),
    );
    expect(broken.diagnostics).toMatchObject([{ code: 'file-skipped', line: 2 }]);
  });
});
