import { reporter } from '../base/result.ts';

export const codes = {
  'store-redirect': 'The project keeps its specs in an OpenSpec store, which is another repository.',
  'rule-as-text': 'A rule in `config.yaml` holds an unquoted colon, and was read as text.',
  'rule-unknown-artifact': 'Rules in `config.yaml` name an artifact that no schema has.',
  'change-unknown': 'No active change has this id.',
  'change-exists': 'A change with this id exists.',
  'change-name': 'The id is not fit for a new change.',
  'change-nested': 'A folder in `changes/` only wraps other changes.',
  'spec-unknown': 'No spec has this id.',
  'step-unknown': 'The step is not an artifact, `apply` or `archive`.',
  'no-deltas': 'A change has no deltas and does not set `skip_specs`.',
  'skip-specs': '`skip_specs` is set: accepted, or at odds with files under `specs/`.',
  'delta-misplaced': 'A delta is not at `specs/<capability>/spec.md`.',
  'capability-clash': 'Two capability folders differ only in letter case or Unicode form.',
  'spec-emptied': 'The change removes the last requirement of a spec and does not set `retire_capabilities`.',
  'archive-exists': 'The archive already has a folder of this name.',
  'changes-overlap': 'Two active changes touch the same requirement.',
  'change-depends': 'A change needs a requirement that another active change adds.',
  'history-shallow': 'The clone is shallow, so the base of a delta may be out of reach.',
  'git-failed': 'Git could not answer.',
  'no-phases': 'The call needs a change whose schema has phases.',
  'listener-refused': 'A `before` listener stopped the call.',
  'listener-failed': 'An `after` listener threw. The call itself succeeded.',
  'handoff-source-missing': 'A file that the handoff pack needs is absent or empty.',
  'checks-proposed': '`init` proposed check commands from the manifests that it found.',
} as const;

export const { error, warning, info } = reporter<keyof typeof codes>();
