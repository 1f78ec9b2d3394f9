// The guard on a report or review that must speak of the work as it is.

import { error } from '../../base/report.ts';
import type { Diagnostic } from '../../base/result.ts';
import { object } from '../../base/shape.ts';
import { someOf } from '../../base/text.ts';
import { needToWrite } from '../../changes/rules/file-guards.ts';
import { fileOf } from '../../changes/rules/guarded-paths.ts';
import type { State } from '../../changes/rules/state.ts';
import type { Artifact, Schema } from '../../schema/rules/definition.ts';
import { fileArguments, namesOneFile, noArguments } from '../../schema/rules/guard-arguments.ts';
import { guardCalls } from '../../schema/rules/guard-uses.ts';
import { scopeOf } from '../../schema/rules/path-patterns.ts';
import { builtInGuard, needing } from '../../workflow/rules/guard.ts';
import { unlessAgreed } from './agreed.ts';

/** A report that is there, and what has changed since it was written. */
export interface ReportFact {
  changed: string[];
  /** It was written before the work was done, so it is bound to none. */
  isEarly?: boolean;
  /** Set where it passes the very work that an earlier version failed: the key under which a person can agree. */
  overturns?: string;
  /** What it holds against the work. */
  findings?: Diagnostic[];
}

/** How a report's verdict and findings are read: as its artifact says, or else its `file` guard. */
export function checksOn(
  change: { id: string; folder: string; schema: Schema; state: State },
  file: string,
): NonNullable<Artifact['checks']> {
  const { schema, folder } = change;
  const artifact = schema.artifacts.find(({ generates }) => `${folder}/${generates}` === file);
  const guards = guardCalls(schema).filter(
    ([call]) => call.use === 'file' && fileOf(scopeOf(change), call.with ?? {}) === file,
  );
  return Object.assign({}, artifact?.checks, ...guards.map(([call]) => call.with));
}

export const verdictOverturned = (file: string): Diagnostic =>
  error('verdict-overturned', `A report failed this very work before, and ${file} now passes it.`, {
    file,
    fix: 'Put the verdict back and mend what it found, or ask the user to agree.',
  });

export const reportFresh = builtInGuard({
  args: object(fileArguments).check(namesOneFile),
  reads: ['reports', 'agreed'],
  judge(facts, args) {
    const file = fileOf(facts, args);
    const report = file !== undefined && Object.hasOwn(facts.reports, file) ? facts.reports[file] : undefined;
    if (report?.isEarly || report?.changed.length) {
      const need = needToWrite(facts, file, args.field);
      const [message, what] = report.isEarly
        ? ['This was written before the work was done, or nothing shows that it came after.', 'the work as it is now']
        : [`Since this was written, these changed: ${someOf(report.changed)}.`, 'those edits'];
      const fix = `Look at ${what}, and update this file with what you find.`;
      return [needing(need, error('report-outdated', message, { file, fix }))];
    }
    if (!report?.overturns) return [];
    return unlessAgreed(facts, report.overturns, verdictOverturned(file as string));
  },
});

export const findingsMended = builtInGuard({
  args: noArguments,
  reads: ['reports'],
  judge: ({ reports }) =>
    Object.entries(reports).flatMap(([report, { changed, isEarly, findings = [] }]) => {
      const fix = `Mend the work as ${report} says, and leave that file to its author. If a finding is wrong, tell the user.`;
      const open = isEarly || changed.length > 0 ? [] : findings;
      return open.map(({ message, line }) =>
        needing({ kind: 'mend', report }, error('findings-open', message, { file: report, line, fix })),
      );
    }),
});
