// Describes an edit of a requirement to a reviewer, and says what is wrong with one that nothing explains.

import { diffLines } from '../../base/diff.ts';
import { error } from '../../base/report.ts';
import { type Diagnostic, defined } from '../../base/result.ts';
import { clip, quoteAll, splitLines } from '../../base/text.ts';
import type { Block } from '../../requirements/rules/grammar/document.ts';
import type { GateRequirement } from '../types.ts';
import { type Difference, nameKey } from './explain.ts';

type Texts = Pick<Difference, 'before' | 'after' | 'changes'>;

const actionOf = ({ before, after }: Texts): GateRequirement['action'] =>
  before && after ? 'changed' : after ? 'added' : 'removed';

const nameOf = ({ before, after }: Texts): string => (after ?? before)?.name ?? '';

function diffOf({ before, after }: Texts): string {
  const linesOf = (block: Block | null): string[] => (block ? splitLines(block.body.replace(/^\s*\n/, '')) : []);
  const old = linesOf(before);
  const runs: [sign: string, lines: string[]][] = [];
  let position = 0;
  for (const { at, removed, added } of diffLines(old, linesOf(after))) {
    runs.push([' ', old.slice(position, at)], ['-', removed], ['+', added]);
    position = at + removed.length;
  }
  runs.push([' ', old.slice(position)]);
  return runs.flatMap(([sign, lines]) => lines.map((line) => sign + line)).join('\n');
}

export function describeEdit(capability: string, texts: Texts, status: GateRequirement['status']): GateRequirement {
  const { before, after, changes } = texts;
  return defined({
    capability,
    requirement: nameOf(texts),
    action: actionOf(texts),
    was: before && after && nameKey(before.name) !== nameKey(after.name) ? before.name : undefined,
    status,
    changes,
    diff: diffOf(texts),
    scenarios: [],
  });
}

export function unexplained(difference: Difference<Block & { line: number }>, file: string): Diagnostic {
  const { name, after, changes } = difference;
  const place = { file, line: after?.line };
  if (changes.length > 0)
    return error('spec-unexplained', `"${clip(name)}" is not as ${quoteAll(changes)} left it.`, {
      ...place,
      fix: 'Take back what was edited by hand, and put it in a delta. If this came from a git conflict, call unarchive, and archive the change again.',
    });
  const message = `"${clip(name)}" was ${actionOf(difference)}, and no archive or sync explains it.`;
  return error('spec-unexplained', message, {
    ...place,
    fix: 'If an archive or sync made this edit, commit its new files too, which "git commit -a" leaves out. Otherwise take the edit back, put it in the delta of a change, and archive or sync that.',
  });
}
