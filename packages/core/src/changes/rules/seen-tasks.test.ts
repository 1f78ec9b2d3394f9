import { expect, test } from 'vitest';
import { vanishedTasks } from './tasks/seen-tasks.ts';

const tasks = (...texts) =>
  texts.map((text) => ({ id: text.split(' ')[0], text: text.replace('!', ''), done: text.endsWith('!') }));

test.each([
  ['a task that was renumbered', ['1.1 Add', '1.2 Test'], ['2.1a Test', '2.2 Add'], []],
  ['one that was reworded under its number', ['1.1 Add'], ['1.1 Add the form'], []],
  ['one that was replaced under another number', ['1.1 Add'], ['1.2 Tidy'], ['1.1']],
  ['one of two alike', ['1.1 Test', '1.2 Test'], ['1.2 Test'], ['1.1']],
  ['one whose number another has taken', ['1.1 Add', '1.2 Test'], ['1.1 Test'], ['1.1']],
  ['one that was given other words and ticked', ['1.1 Import the rows'], ['1.1 n/a!'], ['1.1']],
  ['one that was struck off in other words', ['1.1 Import the rows'], ['1.1 Not needed, the user said!'], ['1.1']],
  ['one that was ticked with a typo mended', ['1.1 Improt the rows'], ['1.1 Import the rows!'], []],
  ['one that was ticked with a note', ['1.1 Add'], ['1.1 Add, in form.ts!'], []],
  ['one in another script, mended', ['1.1 导人用户数据'], ['1.1 导入用户数据!'], []],
  ['one in another script, replaced', ['1.1 导入用户数据'], ['1.1 不适用!'], ['1.1']],
  ['one that was done', ['1.1 Add!', '1.2 Test'], ['1.2 Test'], []],
])('%s', (_, seen, now, gone) =>
  expect(vanishedTasks(tasks(...seen), tasks(...now)).map(({ id }) => id)).toEqual(gone),
);
