// The diagnostic codes of handoffs and role manifests.

export const contextCodes = {
  'manifest-line': 'A line of a role manifest is not an entry, or names a path outside the project.',
  'manifest-file-missing': 'A role manifest names a file or folder that is absent or cannot be read.',
  'role-name': 'The name of the role cannot be the name of a file.',
  'context-overflow': 'Files did not fit the byte budget, and are listed by path.',
  'handoff-source-missing': 'A file that the handoff pack needs is absent or empty.',
  'handoff-stale': 'The handoff pack is missing or out of date.',
} as const;
