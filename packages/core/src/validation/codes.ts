// The diagnostic codes of validation.

export const validationCodes = {
  'not-set-up': 'The project has no folder of specs and changes.',
  'rule-unknown-artifact': 'Rules in `config.yaml` name an artifact that no schema has.',
  'archived-open-tasks': 'An archived change has open tasks.',
} as const;
