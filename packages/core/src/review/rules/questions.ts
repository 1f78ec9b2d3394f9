// The questions that the task loop can ask, with their choices.

import { FINAL, findingsOf, isBeingBuilt, type LoopFinding, type LoopState, roundsFor } from './loop-state.ts';

/** An answer to a question of the loop. */
export type Choice = 'fix' | 'defer' | 'dismiss' | 'park' | 'escalate' | 'recheck' | 'retry' | 'skip';

/** Something that the loop cannot settle by itself. */
export interface Question {
  about:
    | 'concern'
    | 'cannot-verify'
    | 'plan-mandated'
    | 'round-cap'
    | 'escalated'
    | 'needs-context'
    | 'blocked'
    | 'stalled';
  /** Who should answer. The host sees to it that a `user` question reaches a person. */
  by: 'controller' | 'user';
  /** The finding, or what the agent said. */
  text: string;
  finding?: LoopFinding;
  choices: Choice[];
}

/** An answer, with the reason that goes in the ledger. */
export interface Decision {
  choice: Choice;
  /** For `retry`, this is what the implementer is told. */
  reason: string;
  /** For `retry`: the implementer's model from here on. */
  model?: string;
}

const ABOUT_FINDINGS = {
  concern: { by: 'controller', choices: ['fix', 'defer'] },
  'cannot-verify': { by: 'controller', choices: ['fix', 'dismiss'] },
  'plan-mandated': { by: 'user', choices: ['fix', 'park'] },
  'round-cap': { by: 'controller', choices: ['park', 'escalate'] },
  escalated: { by: 'user', choices: ['park', 'recheck'] },
} as const;

function ask(about: keyof typeof ABOUT_FINDINGS, finding: LoopFinding): Question {
  const { by, choices } = ABOUT_FINDINGS[about];
  return { about, by, text: finding.message, finding, choices: [...choices] };
}

/** The question that holds the loop up, if any. */
export function questionOf(state: LoopState): Question | undefined {
  const { work } = state;
  if (!work) return undefined;
  if (work.halt) {
    // Only work can be given up. A review cannot.
    const maySkip = isBeingBuilt(work);
    const by = work.halt.about === 'needs-context' ? 'controller' : 'user';
    const others: Choice[] = work.stage === 'fix' ? ['dismiss', 'skip'] : ['skip'];
    return { ...work.halt, by, choices: ['retry', ...(maySkip && by === 'user' ? others : [])] };
  }
  const [undecided] = findingsOf(state, 'undecided');
  if (undecided) return ask(undecided.label ?? 'concern', undecided);
  if (work.stage !== 'settle') return undefined;
  const [open] = work.round >= roundsFor(work.task) ? findingsOf(state, 'open') : [];
  if (open) return ask(work.task === FINAL ? 'escalated' : 'round-cap', open);
  const [escalated] = findingsOf(state, 'escalated');
  return escalated && ask('escalated', escalated);
}
