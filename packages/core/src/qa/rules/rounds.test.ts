import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { unwrap } from '../../base/error.ts';
import { foldValues } from '../../store/rules/values.ts';
import { foldQa, qaEntry } from './fold-qa.ts';
import { issuesText, reportText } from './outputs.ts';
import { qaStatusOf } from './qa-status.ts';
import { parseReply } from './reply.ts';
import { applyRun, claimFixed, decideIssue } from './rounds.ts';

const issue = (id, severity = 'minor', message = `About ${id}`) => ({ id, severity, message });

/** A change under QA. `run` takes each service's reply. */
function qa(maxFixRounds = 3) {
  let record = null;
  let edits = 0;
  const source = () => `source-${edits}`;
  return {
    edit: () => edits++,
    run(replies) {
      const byService = Object.entries(Array.isArray(replies) ? { main: replies } : replies);
      const parsed = byService.map(([service, data]) => ({
        service,
        reply: parseReply(JSON.stringify(data), service),
      }));
      const outcome = applyRun(record, { at: 'now', source: source(), maxFixRounds, replies: parsed });
      record = outcome.record;
      return outcome.diagnostics.map(({ code }) => code);
    },
    mark(id) {
      const marked = claimFixed(record, id, source());
      if (marked.ok) record = marked.value;
      return marked.diagnostics[0]?.code;
    },
    fix(id) {
      edits++;
      return this.mark(id);
    },
    decide(id, decision) {
      record = unwrap(decideIssue(record, id, { decision, by: 'owner', reason: 'known' }));
    },
    record: () => record,
    status: () => qaStatusOf(record, { source: source(), services: [] }),
    first: () => record.issues[0],
  };
}

describe('parseReply', () => {
  it('reads replies as services write them, and ignores a status', () => {
    const text =
      '\ufeff{"issues":[{"id":7,"severity":" Major ","message":"m","file":"src\\\\a.ts","line":"12","category":null,"status":"fixed"}]}';
    expect(unwrap(parseReply(text, 's')).issues).toEqual([
      { key: '7', severity: 'important', message: 'm', file: 'src/a.ts', line: 12 },
    ]);
  });

  it('gives issues with no id a key that survives a move', () => {
    const keys = (...lines) =>
      unwrap(
        parseReply(JSON.stringify(lines.map((line) => ({ severity: 'minor', message: 'm', line }))), 's'),
      ).issues.map(({ key }) => key);
    expect(keys(1, 2)).toEqual(keys(8, 9));
    expect(new Set(keys(1, 2)).size).toBe(2);
  });

  it.each([
    '',
    '<html>',
    'null',
    '{}',
    '{"issues":null}',
    '{"issues":[],"error":"browser crashed"}',
    '{"issues":[],"checks":{"passed":1,"failed":2}}',
    '[{"severity":"meh","message":"m"}]',
    '[{"severity":"minor"}]',
    JSON.stringify([issue('a'), issue('a')]),
  ])('refuses %j', (text) => {
    expect(parseReply(text, 's')).toMatchObject({ ok: false, diagnostics: [{ code: 'qa-reply-invalid' }] });
  });
});

describe('rounds', () => {
  it('orders fixes by severity, then as reported, and leaves suggestions', () => {
    const change = qa();
    change.run([
      issue('a'),
      issue('b', 'suggestion'),
      issue('c', 'critical'),
      issue('d', 'major'),
      issue('e', 'critical'),
    ]);
    expect(change.status()).toMatchObject({ clean: false, next: 'fix', queue: ['c', 'e', 'd', 'a'] });
    change.edit();
    change.run([issue('b', 'suggestion')]);
    expect(change.status()).toMatchObject({ clean: true, next: 'done' });
  });

  it('takes no mark on trust', () => {
    const change = qa();
    change.run([issue('a')]);
    expect(change.mark('a')).toBe('qa-issue-state');
    change.fix('a');
    change.mark('a');
    expect(change.status()).toMatchObject({ clean: false, next: 'run', issues: [{ status: 'claimed', fixRound: 1 }] });
  });

  it('raises the severity of a regression, and escalates the second in a row', () => {
    const change = qa(9);
    change.run([issue('a')]);
    change.fix('a');
    expect(change.run([issue('a')])).toEqual(['qa-regression']);
    expect(change.first()).toMatchObject({ severity: 'important', status: 'pending' });
    change.fix('a');
    expect(change.run([issue('a')])).toEqual(['qa-regression', 'qa-escalated']);
    expect(change.first()).toMatchObject({ severity: 'critical', status: 'escalated', fixRound: 2 });
    expect(change.fix('a')).toBe('qa-escalated');
  });

  it('escalates an issue that keeps going and coming when its rounds are used up', () => {
    const change = qa();
    change.run([issue('a', 'critical')]);
    const seen = [1, 2, 3].map(() => {
      change.fix('a');
      change.run([]);
      change.edit();
      change.run([issue('a', 'critical')]);
      return `${change.first().status} ${change.first().severity}`;
    });
    expect(seen).toEqual(['pending critical', 'pending critical', 'escalated critical']);
    expect(change.status().next).toBe('decide');
  });

  it('counts rounds for an agent that marks nothing, but not for a plain rerun', () => {
    const change = qa(2);
    const issues = [issue('a'), issue('b')];
    for (const _ of [1, 2, 3]) change.run(issues);
    expect(change.first().fixRound).toBe(0);
    for (const _ of [1, 2]) {
      change.edit();
      change.run(issues);
    }
    expect(change.status().issues).toMatchObject([{ status: 'escalated' }, { status: 'pending', fixRound: 0 }]);
  });

  it('keeps the issues of a service that failed or was removed', () => {
    const change = qa();
    change.run({ one: [issue('a')], two: [issue('a')] });
    change.edit();
    change.run({ one: [], two: 'junk' });
    expect(change.status().issues).toMatchObject([
      { id: 'a', status: 'fixed' },
      { id: 'two/a', status: 'pending' },
    ]);
    change.run({ one: [] });
    expect(change.status()).toMatchObject({ clean: false, next: 'decide' });
  });

  it('holds an acceptance only for the issue as it was', () => {
    const change = qa();
    change.run([issue('a')]);
    change.decide('a', 'accept');
    change.run([issue('a')]);
    expect(change.status().clean).toBe(true);
    expect(change.run([issue('a', 'critical')])).toEqual(['qa-escalated']);
    change.decide('a', 'retry');
    expect(change.status().queue).toEqual(['a']);
  });

  it('warns when an issue goes with no edit', () => {
    const change = qa();
    change.run([issue('a')]);
    expect(change.run([])).toEqual(['qa-unsteady']);
  });

  it('is clean only straight after a whole run that reported nothing to fix, and loses no issue', () => {
    const id = fc.constantFrom('a', 'b', 'c');
    const reply = fc.oneof(
      fc.constant('junk'),
      fc.uniqueArray(id).map((ids) => ids.map((one) => issue(one))),
    );
    const step = fc.oneof(
      fc.record({ run: fc.record({ one: reply, two: reply }) }),
      fc.record({ mark: id }),
      fc.constant({}),
    );
    fc.assert(
      fc.property(fc.array(step, { maxLength: 25, size: 'max' }), (steps) => {
        const change = qa();
        change.run({ one: 'junk', two: [] });
        let clean = false;
        const seen = new Set();
        for (const { run, mark } of steps) {
          if (run) {
            change.run(run);
            clean = Object.values(run).every((issues) => issues.length === 0);
            for (const [service, issues] of Object.entries(run))
              if (issues !== 'junk') for (const one of issues) seen.add(service + one.id);
          } else if (mark) change.mark(mark);
          else {
            change.edit();
            clean = false;
          }
          expect(change.status().clean).toBe(clean);
          expect(new Set(change.record().issues.map((one) => one.id)).size).toBe(seen.size);
        }
        const data = JSON.parse(JSON.stringify(qaEntry(change.record())));
        const stored = foldQa(foldValues([{ id: 'a', parents: [], kind: data.kind, data }]));
        expect(stored).toStrictEqual(change.record());
      }),
      { seed: 5, numRuns: 300 },
    );
  });
});

describe('outputs', () => {
  it("keep Superharness's format, and a service's text as text", () => {
    const change = qa();
    change.run([
      {
        ...issue('qa-001', 'major', 'Bad\n# <img src=x>'),
        category: 'perf',
        file: 'a.ts',
        line: 3,
        fix_hint: 'Cache it',
      },
    ]);
    expect(JSON.parse(issuesText(change.record()))).toMatchObject([
      {
        id: 'qa-001',
        severity: 'major',
        category: 'perf',
        file: 'a.ts',
        line: 3,
        fix_hint: 'Cache it',
        status: 'pending',
        fix_round: 0,
      },
    ]);
    expect(reportText(change.record())).toContain(
      '- **qa-001** (major, pending, main, perf): Bad \\# \\<img src=x\\>\n  - At: a.ts:3\n',
    );
  });
});
