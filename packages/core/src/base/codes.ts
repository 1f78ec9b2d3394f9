// The diagnostic codes of reading input.

export const baseCodes = {
  'limit-exceeded': 'The input is past one of the stated limits.',
  'not-utf8': 'A file is not valid UTF-8.',
  'path-outside': 'A path leads outside the project, through `..`, an absolute path or a link.',
  'yaml-invalid': 'A YAML file does not parse, or repeats a key.',
  'field-invalid': 'A key is missing or has a value of the wrong kind.',
  'unknown-key':
    "A key is not part of the format. It is an error in a tool's input, in a built-in guard's `with`, and where it is a near miss of a schema key that restricts something. Elsewhere the key is ignored.",
  'data-unreadable': "One of the library's own data files is damaged.",
  'data-newer': "One of the library's own data files comes from a newer release.",
} as const;
