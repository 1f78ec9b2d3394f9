// Words the problems with a reply that quote one checkout's files or output, and takes that out again for the team.

import { clip, quoteAll } from '../../base/text.ts';

export const noReply = (failure: string): string => `The agent gave no reply: ${clip(failure, 300)}`;

export const looseEdits = (paths: readonly string[]): string =>
  `There are uncommitted edits to ${clip(quoteAll(paths), 400)}. Commit what is yours. If some is not, leave it alone and reply BLOCKED.`;

export const shareable = (text: string): string =>
  text
    .replace(/(?<=The agent gave no reply): .*/s, '.')
    .replace(/(?<=There are uncommitted edits) to .*?(?=\. Commit what is yours|$)/gs, '');
