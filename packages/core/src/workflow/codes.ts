// The diagnostic codes of phases, events and guards.

export const workflowCodes = {
  'event-not-allowed': 'Only the host may fire this event.',
  'state-settled':
    '`repairState` chose between the values of two branches, replaced a value in the state file, or lost lines of a damaged log.',
  'field-unknown': 'The schema has no such state field.',
  'field-protected': 'The field is set by events, or only by the host.',
  'field-value': 'The value does not fit the field.',
  'event-unknown': 'The schema has no such event.',
  'wrong-phase': 'The event, sync or archive is not possible in this phase.',
  'guard-unknown': 'A schema names a guard that is neither built in nor supplied.',
  'guard-hidden': "A schema's list of guards has the name of one of your own guards, which then never runs there.",
  'workflow-left': 'An event moves a change from an extended schema to one that lacks what was added.',
  'guard-failed': 'A guard did not pass, or threw.',
  'field-required': 'A state field is unset, or has a value that does not allow the event.',
  'scale-exceeded': 'The change is larger than a guard allows.',
  'phase-unreachable': 'No sequence of events reaches a phase.',
  'phase-dead-end': 'No sequence of events leads from a phase to the archive.',
  'no-way-back': 'A phase forbids the writes that would mend the work, and no event sends the work back from it.',
  'guard-avoidable': 'A path to the archive avoids the given guard.',
  'no-phases': 'The call needs a change whose schema has phases.',
  'listener-refused': 'A `before` listener stopped the call.',
  'fact-unknown': 'A guard needs a fact that `transition` was not given, or a file that was not read for it.',
} as const;
