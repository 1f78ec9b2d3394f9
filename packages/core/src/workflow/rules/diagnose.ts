// Says what a change's files show of its progress.

import { defined } from '../../base/result.ts';
import { applies, fieldsOf } from '../../changes/rules/state.ts';
import { progressOf } from '../../markdown/tasks.ts';
import type { SchemaIds } from '../../schema/rules/ids.ts';
import { type Judge, passes } from './evaluate.ts';
import { phaseOf } from './machine.ts';
import { decideNext, type NextStep } from './next-step.ts';

/** What a change's files say of its progress, for picking it up after an interruption. */
export interface Diagnosis<Ids extends SchemaIds = SchemaIds> {
  /** The recorded phase. It always governs. */
  phase?: Ids['phases'];
  /** The first of the schema's `detect` rules that matches. With `conflict`, it points to another phase. */
  detected?: { rule: string; phase: Ids['phases']; conflict: boolean };
  /** `broken` is a path field whose file is gone. */
  fields: Record<string, 'done' | 'pending' | 'broken'>;
  tasks: { total: number; done: number };
  next: NextStep<Ids>;
}

export function diagnose(judge: Judge): Diagnosis {
  const { schema, state, tasks, files } = judge.facts;
  const rule = schema.detect?.find(
    (entry) => applies(entry, state) && (entry.passing === undefined || passes(entry.passing, judge)),
  );
  const fields = Object.entries(fieldsOf(schema)).flatMap(([name, { type, optional }]) => {
    const value = state[name] ?? null;
    if (value === null) return optional ? [] : [[name, 'pending']];
    return [[name, type === 'path' && !Object.hasOwn(files, String(value)) ? 'broken' : 'done']];
  });
  return defined({
    phase: phaseOf(schema, state)?.id,
    detected: rule && { rule: rule.id, phase: rule.phase, conflict: rule.phase !== state.phase },
    fields: Object.fromEntries(fields),
    tasks: progressOf(tasks),
    next: decideNext(judge),
  });
}
