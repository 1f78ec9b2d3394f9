// The diagnostic codes of Markdown and tasks.

export const markdownCodes = {
  'conflict-markers': 'A Markdown file holds git conflict markers outside a code fence.',
  'unclosed-block': 'A code fence or HTML comment is never closed.',
  'fence-ambiguous': 'A code fence can end in more than one place, and a task depends on which.',
  'tasks-without-boxes': 'A task file has list items but no checkbox.',
  'terminal-codes': 'A task file holds terminal colour codes, which hide the lines that they start.',
  'task-number': 'A task number appears twice, or in the wrong group.',
  'task-unknown': 'No task, or more than one, has this id.',
} as const;
