// The diagnostic codes of traces.

export const traceCodes = {
  'trace-line-unreadable': 'A line of a trace is not an event, and was left out.',
  'map-source-missing': 'The plan to draw as a mind map does not exist.',
} as const;
