// The diagnostic codes of schemas.

export const schemaCodes = {
  'schema-unknown': 'No schema has this name.',
  'schema-duplicate': 'An id appears twice in a schema.',
  'schema-reference': 'A schema names an artifact, phase, field, role or guard that it does not have.',
  'schema-cycle': 'Artifacts, guards or `extends` depend on each other in a circle.',
  'schema-tracks': '`apply.tracks` is not what any artifact generates.',
  'schema-copied': 'A supplied schema was copied into the project, for the OpenSpec CLI.',
  'schema-shadowed': "The project's own file of a schema hides the one that a plugin or the host supplies.",
  'template-missing': 'An artifact names a template that does not exist.',
} as const;
