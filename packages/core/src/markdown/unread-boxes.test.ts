import { expect, test } from 'vitest';
import { parseTasks } from './tasks.ts';
import { withUnreadBoxes } from './unread-boxes.ts';

function unreadLines(line, end) {
  const files = [{ path: 'tasks.md', text: `\ufeff- [x] 1.1 Export\n\n${line}\n`.replaceAll('\n', end) }];
  return withUnreadBoxes(files, parseTasks(files).tasks).flatMap(({ unread, line }) => (unread ? line : []));
}

test.each([
  '\x1b[31m- [ ] Import\x1b[0m',
  '- \x1b[1m[\x1b[0m \x1b[1m]\x1b[0m Import',
  '* \\[ ] Import',
  '\\- \\[ \\] Import',
  '> - [ ] Import',
  '> - [~] Import',
  '> 1. [] Import',
  '| Import | [ ] |',
  '### [ ] Import',
  '[ ] Import',
  '- **[ ]** Import',
  '- 1.2 [ ] Import',
  '- - [ ] Import',
  '- [x] 1.2 Parse - [ ] 1.3 Import',
  '- ［　］ 导入',
  '- 【 】导入',
  '\u200b- [\u00a0] Import',
  '- &#91;&nbsp;&#93; Import',
  '- ☐ Import',
  '<input type="checkbox"> Import',
  'A stray ` and [ ] Import',
])('%j is an open box', (line) => {
  for (const end of ['\n', '\r\n', '\r']) expect(unreadLines(line, end)).toEqual([3]);
});

test.each([
  '- [ ] 1.2 A task that is read',
  '```\n> - [ ] An example\n```',
  '> ```\n> - [ ] An example\n> ```',
  'Write `- [ ]` or ``a ` [ ]``.',
  '<!--\n[ ] An example\n-->',
  'Text <!-- [ ] An example -->',
  '- [x] 1.2 Return [] as a string[], or rows[ ]',
  '> - [x] Done\n> - [X] Done\n\n| \\[x] | [] |',
  '[1] A source, and [ ](a-link)',
  '<input type="checkbox" checked> Done',
])('%j is not', (line) => expect(unreadLines(line, '\r\n')).toEqual([]));
