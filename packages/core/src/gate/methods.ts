// The method that judges a checkout against its base.

import { expectString } from '../base/error.ts';
import { isWithin } from '../base/paths.ts';
import { warning } from '../base/report.ts';
import { attempt, type Diagnostic, distinct, errorsFirst, isError, pushAll, result } from '../base/result.ts';
import type { Environment } from '../store/environment.ts';
import { read, type Session } from '../store/session.ts';
import { checkHowArchived } from './check-archive.ts';
import { checkSource } from './check-source.ts';
import { checkSpecs, proposedBy } from './check-specs.ts';
import { checkValid } from './check-valid.ts';
import { compareWith } from './comparison.ts';
import { judgeNested } from './nested.ts';
import { withoutOthersWork } from './others-work.ts';
import { readSubjects, type Subject } from './read-changes.ts';
import { NO_PROOFS, type Proofs, readProofs } from './read-proofs.ts';
import { checkDeletedTests, withTests } from './read-tests.ts';
import { describeChange } from './rules/describe-change.ts';
import { missingLogs, staleProof, withArchiveWaivers } from './rules/proofs.ts';
import { summaryOf } from './rules/summary.ts';
import { touchedIn } from './rules/touched.ts';
import type { GateOptions, GateReport, GateResult } from './types.ts';

export interface GateMethods {
  /** Judges the checkout against a git ref, as for a pull request, and writes nothing. `ok` is the verdict. */
  gate(options: GateOptions): Promise<GateResult>;
}

export const methods = (env: Environment): GateMethods => ({
  async gate(options) {
    expectString(options?.base, '"base"');
    const outcome = await read(env, (session) => judge(session, options));
    const { report, found = [] } = outcome.ok ? outcome.value : {};
    // GitHub shows only the first few annotations.
    const diagnostics = errorsFirst(distinct([...found, ...outcome.diagnostics]));
    return { ...result(report as GateReport, diagnostics), summary: summaryOf(options.base, diagnostics, report) };
  },
});

const forkHidden = (): Diagnostic =>
  warning(
    'merge-base-hidden',
    "This clone is too shallow to show where the checkout left its base, so some differences may be the base's own.",
    { fix: 'If an error names what the pull request did not touch, run "git fetch --unshallow".' },
  );

async function judge(session: Session, options: GateOptions): Promise<{ report: GateReport; found: Diagnostic[] }> {
  const { base, requireChange } = options;
  const comparison = await compareWith(session, base);
  const nested = await judgeNested(comparison, (inner) => judge(inner, options));
  const touched = touchedIn(comparison, session.env.dir);
  const subjects = await readSubjects(comparison, touched);
  const specs = await checkSpecs(comparison, touched, subjects);
  const { requirements, diagnostics: found } = specs;
  const proofs = new Map<Subject, Proofs>();
  for (const subject of subjects) {
    proofs.set(subject, NO_PROOFS);
    pushAll(found, missingLogs(subject));
    // One change that cannot be judged fails the gate, and hides no other.
    const judged = await attempt(async () => {
      pushAll(found, await checkHowArchived(comparison, subject));
      const own = await readProofs(comparison, subject);
      const lapsed = own.documents.map((proof) => staleProof(proof, subject, proof.paths));
      pushAll(found, withArchiveWaivers(subject, lapsed));
      proofs.set(subject, own);
    });
    pushAll(found, judged.diagnostics);
    pushAll(requirements, await proposedBy(session, subject));
  }
  const ownPaths = comparison.paths.filter((path) => !nested.folders.some((folder) => isWithin(folder, path)));
  await withoutOthersWork(comparison, proofs);
  const source = await checkSource({ ...comparison, paths: ownPaths }, proofs, {
    requireChange,
    isRevert: touched.archives.gone.length > 0 && !comparison.isForkHidden,
  });
  pushAll(found, source.diagnostics);
  pushAll(found, await checkValid(comparison, touched, subjects, specs.moved));
  pushAll(found, await checkDeletedTests(comparison, subjects, source.paths));
  const tested = await withTests(comparison, requirements, proofs, found);
  if (comparison.isForkHidden && found.some(isError)) found.push(forkHidden());
  const changes = Array.from(proofs, ([subject, own]) => describeChange(subject, [...own.documents, ...own.source]));
  const report: GateReport = {
    commit: comparison.fork,
    changes: [...changes, ...nested.changes],
    requirements: [...tested, ...nested.requirements],
    source: [...new Set([...source.paths, ...nested.source])].sort(),
  };
  return { report, found: [...found, ...nested.diagnostics] };
}
