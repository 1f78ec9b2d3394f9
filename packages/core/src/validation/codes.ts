// The diagnostic codes of validation.

export const validationCodes = {
  'not-set-up': 'The project has no folder of specs and changes.',
  'rule-unknown-artifact': 'Rules in `config.yaml` name an artifact that no schema has.',
  'archived-early': 'A change reached the archive without passing its gates.',
  'archived-open-tasks': 'An archived change has open tasks.',
} as const;
