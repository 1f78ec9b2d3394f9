// The edits that one move of the task loop makes to its state and ledger.

import { type Diagnostic, defined } from '../../base/result.ts';
import { canonical, oneLine } from '../../base/text.ts';
import { blocks, type ReviewFinding } from './finding.ts';
import { entries, ledgerLine } from './ledger.ts';
import { FINAL, type LoopFinding, type LoopState, type TaskInHand } from './loop-state.ts';

/** One transition in the making, on its own copy of the state. */
export class Turn {
  readonly state: LoopState;
  readonly work: TaskInHand;
  readonly lines: string[] = [];
  readonly diagnostics: Diagnostic[] = [];

  constructor(before: LoopState, work: TaskInHand) {
    this.work = { ...work };
    const findings = before.findings.map((one) => (one.task === work.task ? { ...one } : one));
    this.state = { ...before, step: before.step + 1, findings, work: this.work };
  }

  log(entry: string): void {
    this.lines.push(ledgerLine(this.work.task, entry));
  }

  /** Keeps new findings. One that is already waiting or deferred, word for word, is kept once. */
  add(reported: readonly ReviewFinding[]): void {
    const { findings } = this.state;
    const keyOf = ({ severity, message }: ReviewFinding): string => `${severity} ${canonical(message)}`;
    const known = new Set(
      findings.filter((one) => one.task === this.work.task && one.status !== 'addressed').map(keyOf),
    );
    for (const one of reported) {
      if (known.size === known.add(keyOf(one)).size) continue;
      const status = one.label ? 'undecided' : blocks(one) ? 'open' : 'deferred';
      const finding: LoopFinding = { id: `F${findings.length + 1}`, task: this.work.task, ...one, status };
      findings.push(finding);
      if (status === 'deferred') this.log(entries.deferred(finding));
    }
  }

  rule(finding: LoopFinding, status: LoopFinding['status'], reason: string): void {
    Object.assign(finding, { status, ruling: reason });
    if (status === 'deferred') this.log(entries.deferred(finding));
    else if (status === 'escalated') this.log(entries.blocked(`${oneLine(finding.message)} — ${reason}`));
    else this.log(entries.ruled(status === 'open' ? 'to fix' : status, finding, reason));
  }

  enter(stage: TaskInHand['stage']): void {
    Object.assign(this.work, { stage, head: undefined, problems: [] });
  }

  halt(about: NonNullable<TaskInHand['halt']>['about'], text: string): void {
    Object.assign(this.work, { halt: { about, text }, problems: [] });
    if (about !== 'needs-context') this.log(entries.blocked(text));
  }

  end(outcome: 'reviewed' | 'skipped', reason?: string): void {
    const { task: id, title, wording, base } = this.work;
    this.state.work = undefined;
    if (reason) this.log(entries.skipped(reason));
    if (id !== FINAL)
      this.state.done = [
        ...this.state.done,
        defined({ id, title, outcome, reason, ...(outcome === 'reviewed' && { wording, base }) }),
      ];
  }
}
