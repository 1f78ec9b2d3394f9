// Tells an untouched copy of a schema from one that was edited.

import { memoByText } from '../../base/memo.ts';
import { plainText } from '../../base/text.ts';

/** The first line of an exported `schema.yaml`. It lists the checksum of each file as it was written. */
const EXPORT_MARK = /^# Copy for the OpenSpec CLI \(([\w ]+)\)\..*\n/;

/** FNV-1a. It only has to notice an edit, and must not cost a hook the loading of a hash library. */
export const checksum = memoByText((content): string => {
  const text = plainText(content).replace(EXPORT_MARK, '');
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16);
});

const checksumsIn = (yaml: string): string[] => EXPORT_MARK.exec(plainText(yaml))?.[1]?.split(' ') ?? [];

/** Whether a file of a schema's folder is as an export left it, given that folder's `schema.yaml`. */
export const isCopy = (text: string, yaml: string): boolean => checksumsIn(yaml).includes(checksum(text));
