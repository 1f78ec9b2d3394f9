// The diagnostic codes of the agent tools.

import { reporter } from '@specrail/core/internal';

export const codes = {
  'tool-unknown': 'No tool has this name.',
  'tool-input': "A tool's input lacks a key that its action needs.",
  'tool-not-allowed': "A call lies outside the agent's change or role, or needs what this project lacks.",
  'answer-cut': "A tool's answer was shortened to fit its limit.",
  'nothing-to-agree': 'The approval `exceptions` was asked for while nothing needs it.',
  'user-declined': 'The user was asked, and did not agree.',
  'approval-unanswered': 'The form that put a question to the user was closed with no answer.',
  'approval-outdated': 'What an approval covers changed while the user was being asked.',
  'undo-not-allowed': "An agent chose to undo another change's edit, and the user could not be asked.",
  'workflow-not-allowed': "An agent chose a schema that would escape the rules of the project's default.",
  'diagnostics-omitted': "A tool's answer lists only the first diagnostics.",
} as const;

export const { error, info } = reporter<keyof typeof codes>();
