import { readdirSync, readFileSync } from 'node:fs';
import { unwrap } from 'specrail';
import { describe, expect, test } from 'vitest';
import { readJunit } from '../../packages/core/src/coverage/rules/junit.ts';

const REPORTS = new URL('reports/', import.meta.url);
const load = (file) => ({ file, text: readFileSync(new URL(file, REPORTS), 'utf8') });
const loadAll = (folder) =>
  readdirSync(new URL(folder, REPORTS))
    .sort()
    .map((name) => load(`${folder}/${name}`));
const real = (file, checkPassed = false, root = undefined) => unwrap(readJunit([load(file)], checkPassed, root));
const read = (text, checkPassed = false) => unwrap(readJunit([{ file: 'junit.xml', text }], checkPassed));

/** One line for each test. A `?` marks a doubt. */
const rows = (tests) =>
  tests.map(
    ({ suite, name, outcome, flaky, doubt }) =>
      `${flaky ? 'flaky ' : ''}${outcome}${doubt ? '?' : ''}: ${suite ? `${suite} | ` : ''}${name}`,
  );
const filesOf = (tests) => [...new Set(tests.map(({ file }) => file))];

describe('real reports', () => {
  test('vitest', () => {
    const tests = real('vitest/report.xml');
    expect(rows(tests)).toEqual([
      'passed: cart.test.js | passes',
      'failed: cart.test.js | fails',
      'skipped: cart.test.js | is skipped',
      'skipped: cart.test.js | is a todo',
      'passed: cart.test.js | is expected to fail',
      'passed: cart.test.js | cart > when empty > has no total',
      'passed: cart.test.js | cart > holds 1',
      'passed: cart.test.js | cart > holds 2',
      'failed: cart.test.js | repeats',
      'skipped?: cart.test.js | has a skipped twin',
      'passed: cart.test.js | is retried',
      'passed: cart.test.js | 用户登录成功',
      'passed: cart.test.js | says "hi" & \'bye\' <b> &quot;',
      'skipped?: crash.test.js | kills its worker',
      'skipped?: crash.test.js | never starts',
      'skipped: hooks.test.js | broken set-up > never runs',
      'passed: hooks.test.js | broken clean-up > runs',
      'passed: hooks.test.js | leaks a rejection',
      'failed: hooks.test.js | broken set-up',
      'failed: hooks.test.js | broken clean-up',
    ]);
    expect(filesOf(tests)).toEqual(['cart.test.js', 'crash.test.js', 'hooks.test.js']);
  });

  test('jest', () => {
    const tests = real('jest/report.xml');
    expect(rows(tests)).toEqual([
      'passed: passes',
      'failed: fails',
      'skipped: is skipped',
      'passed: is expected to fail',
      'passed: cart when empty has no total',
      'passed: cart holds 1',
      'passed: cart holds 2',
      'failed: repeats',
      'passed: 用户登录成功',
      'passed: says "hi" & \'bye\' <b> &quot;',
      'passed: runs before a broken clean-up',
      'skipped: is a todo before a broken clean-up',
      'passed: is retried',
      'passed: takes a while too',
      'skipped?: is quick 1',
      'skipped?: is quick 2',
      'skipped?: is quick 3',
      'skipped?: is quick 4',
      'passed: is quick 5',
      'skipped?: is quick 6',
      'skipped?: is a todo among quick tests',
      'skipped: is the only todo',
      'passed: takes a while',
      'skipped: is a todo',
    ]);
    expect(filesOf(tests)).toEqual([undefined]);
    expect(tests.find(({ name }) => name === 'is a todo among quick tests').doubt).toMatch(/make it a test\.skip/);
  });

  test('jest, with files and with those that fail to load', () => {
    const tests = real('jest/with-files.xml');
    expect(new Set(tests.map(({ name }) => name))).toEqual(new Set(real('jest/report.xml').map(({ name }) => name)));
    expect(tests).toContainEqual({ name: 'passes', suite: 'cart.test.js', file: 'cart.test.js', outcome: 'passed' });
    expect(tests.filter(({ name }) => name.includes('todo')).map(({ outcome }) => outcome)).toEqual(
      Array(4).fill('skipped'),
    );
  });

  test.each([20, 22, 24, 26])('node:test %i', (version) => {
    // The tests of a todo group do run, and only later versions mark them.
    const tests = real(`node/node-${version}.xml`).filter(({ suite }) => suite !== 'todo group');
    expect(rows(tests)).toEqual([
      'passed: passes',
      'failed: fails',
      'skipped: is skipped',
      'skipped: is a todo',
      'skipped: is a failing todo',
      'passed: cart "A" > when empty | has no total',
      'passed: cart "A" | holds 1',
      'passed: cart "A" | holds 2',
      'failed: repeats',
      'passed: 用户登录成功',
      'passed: says "hi" & \'bye\' <b> " &amp; #1',
      'failed: reads package.json',
      'skipped: has only skipped children | child',
      'passed: fails after its child | child',
      'passed: empty group',
      'skipped: skipped group',
      'failed: broken set-up | never runs',
      'skipped: is skipped alone',
    ]);
    expect(filesOf(tests)).toEqual([undefined]);
  });

  test.each([
    ['/home/dev/shop', ['cart.test.mjs', 'skipped.test.mjs']],
    ['/home/dev/', ['shop/cart.test.mjs', 'shop/skipped.test.mjs']],
    ['/home/dev/sh', [undefined]],
  ])("node:test's absolute files, in a project at %s", (root, files) => {
    const tests = real('node/node-24.xml', false, root);
    expect(filesOf(tests)).toEqual(files);
    expect(rows(tests)).toEqual(rows(real('node/node-24.xml')));
  });

  test.each([
    ['report', undefined],
    ['xunit1', 'tests/test_cart.py'],
  ])('pytest (%s)', (name, file) => {
    const tests = real(`pytest/${name}.xml`);
    expect(rows(tests)).toEqual([
      'passed: tests.test_cart | test_passes',
      'failed: tests.test_cart | test_fails',
      'skipped: tests.test_cart | test_is_skipped',
      'skipped: tests.test_cart | test_is_expected_to_fail',
      'passed: tests.test_cart | test_passes_unexpectedly',
      'passed: tests.test_cart.TestCart.TestWhenEmpty | test_has_no_total',
      'passed: tests.test_cart | test_holds[用户登录]',
      'passed: tests.test_cart | test_holds[café 🛒]',
      'passed: tests.test_cart | test_holds[says "hi"]',
      'passed: tests.test_cart | test_holds[C:\\u0041]',
      'passed: tests.test_cart | test_holds[a::b/c.py]',
      'passed: tests.test_cart | test_用户登录成功',
      'failed: tests.test_cart | test_setup_fails',
      'failed: tests.test_cart | test_teardown_fails',
      'failed: tests.test_cart | test_both_fail',
      'failed: tests.test_cart | test_skips_and_teardown_fails',
      'flaky passed: tests.test_cart | test_is_retried',
      'failed: tests.test_cart | test_fails_each_try',
    ]);
    expect(filesOf(tests)).toEqual([file]);
  });

  test('gotestsum', () => {
    expect(rows(real('go/report.xml'))).toEqual([
      'failed: example.com/shop/cart | TestFails',
      'failed: example.com/shop/cart | TestRepeats/twin',
      'failed: example.com/shop/cart | TestRepeats',
      'skipped: example.com/shop/cart | TestIsSkipped',
      'skipped: example.com/shop/cart | TestCart/is_skipped',
      'skipped: example.com/shop/cart | TestOnlySkips/group/child',
      'skipped: example.com/shop/cart | TestOnlySkips/a/b',
      'passed: example.com/shop/cart | TestPasses',
      'passed: example.com/shop/cart | TestCart/when_empty/has_no_total',
      'passed: example.com/shop/cart | TestCart/when_empty',
      'passed: example.com/shop/cart | TestCart/用户登录成功',
      'passed: example.com/shop/cart | TestCart/says_"hi"',
      'passed: example.com/shop/cart | TestCart',
      'passed: example.com/shop/cart | TestRepeats/twin#01',
      'skipped?: example.com/shop/cart | TestOnlySkips/group',
      'skipped?: example.com/shop/cart | TestOnlySkips',
    ]);
    expect(rows(real('go/retry.xml', true))).toEqual(['flaky passed: example.com/shop/retry | TestIsRetried']);
    expect(rows(real('go/retry.xml', false))).toEqual(['failed: example.com/shop/retry | TestIsRetried']);
  });

  test('cargo-nextest', () => {
    expect(rows(real('nextest/report.xml'))).toEqual([
      'passed: shop | cart::is_expected_to_fail',
      'failed: shop | cart::fails',
      'passed: shop | cart::passes',
      'flaky passed: shop | cart::is_retried',
      'passed: shop | cart::用户登录成功',
    ]);
  });

  test('Surefire', () => {
    expect(rows(unwrap(readJunit(loadAll('java/surefire'), false)))).toEqual([
      'passed: shop.CartTest | 用户登录成功',
      'passed: shop.CartTest | passes',
      'passed: shop.CartTest | weighs(int)[1]',
      'passed: shop.CartTest | weighs(int)[2]',
      'failed: shop.CartTest | fails',
      'passed: shop.CartTest | holds(int)[1]',
      'failed: shop.CartTest | holds(int)[2]',
      'skipped: shop.CartTest | assumesWrongly',
      'failed: shop.CartTest | throwsUp',
      'skipped: shop.CartTest | isSkipped',
      'passed: shop.CartTest | hasDisplayName',
      'failed: shop.NestedTest | isRetried',
      'passed: shop.NestedTest$WhenEmpty | hasNoTotal',
      'flaky passed: shop.RetryTest | isRetried',
    ]);
  });

  test("Surefire's attempts in two files, in either order, but not in two modules", () => {
    const reports = loadAll('java/surefire').filter(({ file }) => file.includes('Nested'));
    const retried = (given) => rows(unwrap(readJunit(given, true))).filter((row) => row.endsWith('isRetried'));
    expect(retried(reports)).toEqual(['flaky passed: shop.NestedTest | isRetried']);
    expect(retried(reports.toReversed())).toEqual(['flaky passed: shop.NestedTest | isRetried']);
    expect(retried(reports.map(({ text }, i) => ({ file: `${i}/TEST.xml`, text })))).toEqual([
      'failed: shop.NestedTest | isRetried',
    ]);
  });

  test('Gradle', () => {
    expect(rows(unwrap(readJunit(loadAll('java/gradle'), false)))).toEqual([
      'passed: shop.CartTest | 用户登录成功()',
      'passed: shop.CartTest | passes()',
      'passed: shop.CartTest | [1] 1',
      'failed: shop.CartTest | [2] 2',
      'failed: shop.CartTest | fails()',
      'skipped: shop.CartTest | assumesWrongly()',
      'failed: shop.CartTest | throwsUp()',
      'skipped: shop.CartTest | isSkipped()',
      'passed: shop.CartTest | says "hi"',
      'passed: shop.NestedTest$WhenEmpty | hasNoTotal()',
      'failed: shop.NestedTest | isRetried()',
      'failed: shop.RetryTest | isRetried()',
    ]);
  });

  test.each(['vitest/report.xml', 'jest/report.xml', 'pytest/report.xml'])('%s, with its suite renamed', (file) => {
    const renamed = load(file).text.replace(/name="(?:vitest|jest|pytest)(?: tests)?"/g, 'name="unit"');
    expect(read(renamed)).toEqual(real(file));
  });

  test.each(['vitest/report.xml', 'node/node-20.xml', 'pytest/report.xml'])('%s, as Windows may save it', (file) => {
    expect(read(`\ufeff${load(file).text.replaceAll('\n', '\r\n')}`)).toEqual(real(file));
  });

  test.each(['vitest/report.xml', 'node/node-20.xml', 'java/gradle/TEST-shop.RetryTest.xml'])(
    '%s, cut short',
    (file) => {
      const text = load(file).text.trimEnd();
      for (let cut = 1; cut < text.length; cut += 97)
        expect(readJunit([{ file, text: text.slice(0, -cut) }], true)).toBeRefused('test-report-invalid');
    },
  );
});

const testcase = (name, inside = '', more = 'classname="A"') => `<testcase name="${name}" ${more}>${inside}</testcase>`;
const suite = (...cases) => `<testsuite name="all">${cases.join('')}</testsuite>`;
const gradle = (...cases) =>
  `<testsuite name="A" tests="2" skipped="0" failures="1" errors="0" timestamp="" hostname="" time="0">${cases.join('')}</testsuite>`;
const named = (runner, name, ...cases) =>
  `<testsuites name="${runner} tests"><testsuite name="${name}">${cases.join('')}</testsuite></testsuites>`;
const [PASS, FAIL, SKIP] = ['', '<failure/>', '<skipped/>'].map((mark) => testcase('a', mark));

describe('written reports', () => {
  test.each([
    ['no tests', '<testsuites/>', []],
    ['wrong counts', '<testsuite tests="9" failures="9"><testcase name="a"/></testsuite>', ['passed: a']],
    ['a skip with a failure', suite(testcase('a', '<failure/><skipped/>')), ['skipped: A | a']],
    ['a skip with an error', suite(testcase('a', '<skipped/><error/>')), ['failed: A | a']],
    ['a rerun that failed', suite(testcase('a', '<rerunError/>')), ['failed: A | a']],
    ['a flaky error', suite(testcase('a', '<flakyError/>')), ['flaky passed: A | a']],
    ['a flaky mark on a failure', suite(testcase('a', '<flakyFailure/><failure/>')), ['failed: A | a']],
    ['a status alone', suite(testcase('a', '', 'status="notrun"')), ['skipped: all | a']],
    ['no name', suite('<testcase time="0"/>'), []],
    ['twins that pass', suite(PASS, PASS), ['passed: A | a']],
    ['a failing twin, where retries are not written so', suite(FAIL, PASS), ['failed: A | a']],
    ['a skipped twin', suite(SKIP, PASS), ['skipped?: A | a']],
    ['a skipped twin of a failure', suite(SKIP, FAIL), ['failed: A | a']],
    ["Gradle's retry", gradle(FAIL, FAIL, PASS), ['flaky passed: A | a']],
    ["Gradle's failure after a pass", gradle(PASS, FAIL), ['failed: A | a']],
    ["Gradle's parameters", gradle(testcase('[1] 1', '<failure/>'), testcase('[1] 1')), ['failed: A | [1] 1']],
    ['escapes of other runners', suite(testcase('a[\\u0041 &amp;quot;]')), ['passed: A | a[\\u0041 &quot;]']],
    ['an absolute class', suite(testcase('a', '', 'classname="C:\\shop\\a.js"')), ['passed: a']],
    ['markup in CDATA', suite(testcase('a', `<system-out><![CDATA[${FAIL}]]></system-out>`)), ['passed: A | a']],
    ['colour in a name', suite(testcase('\x1b[1ma&#27;[0m')), ['passed: A | a']],
    [
      'forbidden characters',
      suite(testcase('a', '<failure>\0\ud800&#0;&#xD800;&#99999999;]]></failure>')),
      ['failed: A | a'],
    ],
    ["pytest's module of a test's name", named('pytest', '', testcase('A')), ['passed: A | A']],
    ['a DOCTYPE', `<!DOCTYPE testsuite SYSTEM "junit.dtd">${suite(PASS)}`, ['passed: A | a']],
    [
      "a file of a vitest workspace's project",
      named('vitest', 'web/a.test.ts', testcase('a.test.ts', '<failure/>')),
      [],
    ],
    ["a browser's coarse clock", named('vitest', 'A', testcase('a', '', 'classname="A" time="0"')), ['passed: A | a']],
    [
      'a Windows file of node:test',
      `<testsuites>${testcase('C:\\my shop\\a.js', '', 'classname="test"')}</testsuites>`,
      [],
    ],
  ])('%s', (_, text, expected) => {
    expect(rows(read(text, true))).toEqual(expected);
  });

  test.each([
    [['src\\a.py'], 'src/a.py'],
    [['./a.rb'], 'a.rb'],
    [['C:\\shop\\a.js'], 'a.js'],
    [['D:\\a.js'], undefined],
    [['a.js', 'b.js'], undefined],
  ])('the file of %j is %s', (files, expected) => {
    const text = suite(...files.map((file) => testcase('a', '', `classname="A" file="${file}"`)));
    expect(filesOf(unwrap(readJunit([{ file: 'junit.xml', text }], true, 'C:\\shop')))).toEqual([expected]);
  });

  test.each([
    ['', 1, 'it is empty'],
    ['\ufeff\n', 1, 'it is empty'],
    ['TAP version 13\nok 1', 1, 'root element is missing'],
    ['<coverage/>', 1, 'its root is <coverage>'],
    ['<testsuite>\r\n<testcase name="a">\r\n', 2, 'missing end tag for element testcase'],
    ['<testsuite/>\n<testsuite/>', 2, 'extra content'],
    ['<testsuite>\n<testcase name="a" name="b"/></testsuite>', 2, 'duplicate attribute'],
    ['<!DOCTYPE t [<!ENTITY e "a">]>\n<testsuite name="&e;"/>', 2, "entity isn't defined"],
    ['<testsuite>'.repeat(50_000), 1, 'nested too deeply'],
  ])('an invalid report (%#) fails the valid ones too', (text, line, cause) => {
    const reports = [load('go/retry.xml'), { file: 'junit.xml', text }];
    expect(readJunit(reports, true)).toMatchObject({
      ok: false,
      diagnostics: [{ code: 'test-report-invalid', file: 'junit.xml', line, message: expect.stringContaining(cause) }],
    });
  });

  test.each([
    ['tests', 50_000, () => suite(Array.from({ length: 50_000 }, (_, i) => testcase(`Test/${i} 🛒`)).join('\r\n'))],
    ['attempts', 1, () => gradle(FAIL.repeat(50_000), PASS)],
    ['output', 1, () => suite(testcase('a', `<failure>${'\x1b[1m]]>&lt;\r\n\r'.repeat(200_000)}</failure>`))],
  ])('many %s take no quadratic time', (_, count, make) => {
    const [text, start] = [make(), process.cpuUsage()];
    expect(read(text, true)).toHaveLength(count);
    expect(process.cpuUsage(start).user / 1e6).toBeLessThan(10);
  });
});
