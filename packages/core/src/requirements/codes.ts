import { reporter } from '../base/result.ts';

export const codes = {
  'purpose-missing': 'A spec has no Purpose, or an empty one.',
  'purpose-placeholder': 'The Purpose is a placeholder.',
  'purpose-short': 'The Purpose is under 50 characters. A CJK character counts as three.',
  'purpose-ignored': "A delta's Purpose differs from that of the existing spec, which stays.",
  'requirements-missing': 'A spec has no Requirements section, or no requirement in it.',
  'delta-heading-in-spec': 'A main spec holds a delta section heading. `repair` mends it.',
  'requirement-outside': 'A requirement stands outside the Requirements section.',
  'requirement-duplicate': 'Two requirements of a spec have the same name.',
  'heading-malformed': 'A requirement, scenario or section heading has the wrong level or spacing.',
  'name-missing': 'A requirement has no name.',
  'statement-missing': 'A requirement has no statement.',
  'keyword-missing': 'A statement has no SHALL, MUST or other normative keyword.',
  'statement-long': 'A statement is over 500 characters.',
  'scenario-missing': 'A requirement has no scenario with steps.',
  'openspec-incompatible': 'The OpenSpec CLI reads this text differently.',
  'delta-empty': 'A delta has no entries.',
  'delta-unapplied': 'Part of a delta would not be applied. Can be accepted.',
  'text-left-out': 'Text in a delta belongs to no requirement, and stays out of the spec.',
  'delta-duplicate': 'A name stands twice in a delta, or in sections that exclude each other.',
  'rename-unpaired': 'A FROM line has no TO line, or the reverse.',
  'capability-missing': 'A delta modifies, removes or renames in a spec that does not exist.',
  'requirement-missing': 'A delta names a requirement that the spec does not have.',
  'requirement-exists': 'A new name is taken by another requirement.',
  'already-applied': 'The spec already has the result of an entry.',
  'scenario-dropped': 'The merge would drop a scenario. Can be accepted, or declared in the delta.',
  'text-dropped':
    'The merge would delete lines with nothing in their place. Can be accepted, or declared in the delta.',
  'scenario-renamed': 'A scenario keeps its steps under a new title.',
  'dropped-on-purpose': 'The delta declares this loss.',
  merged: 'A block was merged with edits that the spec gained after it was copied.',
  conflict: 'The delta and the spec changed the same text since the base.',
  'base-unclear': 'A block was edited after its base was recorded, and the two possible merges differ.',
  'stale-text': 'A block would bring back a line that the history of the spec has replaced. Can be accepted.',
  'repair-unclear': 'A damaged spec can be read in two ways, so `repair` leaves it alone.',
} as const;

export const { error, warning, info } = reporter<keyof typeof codes>();

/** The refusals of a merge that a caller may accept. */
export const WAIVABLE_MERGE_CODES = ['scenario-dropped', 'text-dropped', 'delta-unapplied', 'stale-text'];
