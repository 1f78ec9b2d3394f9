// The diagnostic codes of specs, deltas and merges.

export const requirementsCodes = {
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
  'delta-duplicate': 'A name appears twice in a delta, or in sections that exclude each other.',
  'rename-unpaired': 'A FROM line has no TO line, or the reverse.',
  'capability-missing': 'A delta modifies, removes or renames in a spec that does not exist.',
  'capability-gone': 'A delta makes a spec anew that was moved or deleted since its change began.',
  'requirement-missing': 'A delta names a requirement that the spec does not have.',
  'requirement-exists': 'A new name is taken by another requirement.',
  'already-applied': 'The spec already has the result of an entry.',
  'scenario-dropped': 'The merge would drop a scenario. Can be accepted, or declared in the delta.',
  'text-dropped':
    'The merge would delete a sentence, step or row with nothing in its place. Can be accepted, or declared in the delta.',
  'scenario-renamed': 'A scenario keeps its steps, or most of their words, under a new title.',
  'dropped-on-purpose': 'The delta declares this loss.',
  merged: 'A block was merged with edits that the spec gained after it was copied.',
  conflict: 'The delta and the spec changed the same text since the base.',
  'step-renumbered':
    'One side of a merge cites a step by its number, and the other has added or removed a step before it.',
  'base-unclear':
    'An entry could have been copied from several versions of the spec, which merge differently, or git does not show which version it was.',
  'stale-text':
    'The merge would undo an earlier edit of the spec, and nothing shows that this is meant. Can be accepted.',
  'edit-undone':
    'The base or the side that was chosen undoes an edit by another change, or one that this change had synced.',
  'text-restored':
    'A block brings back text that was replaced before its change began, or displaces text that was added.',
  'text-replaced':
    'A block that `modify` copied now looks like an older version of the requirement. That may be meant, so it is only a warning.',
  'merge-doubled': 'Two branches each archived one scenario title, table row or step, and the git merge kept both.',
  'block-replaced':
    '`modify` could not carry over all the edits of a block, and put the text of the spec in their place.',
  'repair-unclear': 'A damaged spec can be read in two ways, so `repair` leaves it alone.',
  'spec-unknown': 'No spec has this id.',
  'no-deltas': 'A change has no deltas and does not set `skip_specs`.',
  'skip-specs':
    'The change sets `skip_specs`. This is a note, or an error if the change also has files under `specs/`.',
  'delta-missing': 'The proposal names a capability that has no delta.',
  'delta-misplaced': 'A delta is not at `specs/<capability>/spec.md`.',
  'capability-clash': 'Two capability folders differ only in letter case or Unicode form, or are one through a link.',
  'spec-hidden': 'Git tracks the spec, but a sparse checkout leaves it out.',
  'retire-through-link': 'Retiring a capability would delete a file that a link points to.',
  'spec-emptied': 'The change removes the last requirement of a spec and does not set `retire_capabilities`.',
  'proposal-section': 'A `spec-driven` proposal has no "Why" or no "What Changes".',
  'proposal-length': 'The "Why" of a proposal is under 50 or over 1,000 characters.',
  'many-deltas': 'A change has more than 10 entries in its deltas.',
  'abandoned-text': 'The spec still has an edit that was synced by a change which was then given up or deleted.',
  'archive-exists': 'The archive already has a folder of this name.',
  'archive-lost':
    "The spec lacks an archived edit, since a git merge or revert left it out or another tool's archive overwrote it. Or one change was both archived and given up.",
  'archive-edited': 'A delta was edited after its archive, so the spec lacks that edit.',
  'archive-unrecorded': 'An archive left no record of what it replaced, so it cannot be taken back.',
  'changes-overlap': 'Two active changes touch the same requirement.',
  'change-depends': 'A change needs a requirement that another active change adds.',
  'history-shallow': 'The clone is shallow, so the base of a delta may be out of reach.',
} as const;
