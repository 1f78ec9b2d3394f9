// What a glob's form says with no matcher, which a fresh process is slow to load and to run.

import { memoByText } from './memo.ts';
import { normalizePath } from './paths.ts';

export const isGlob = (pattern: string): boolean =>
  /[*?[]|[+@!]\(/.test(pattern) || (pattern.includes('{') && /,|\.\./.test(pattern));

/** The test gives undefined where only the matcher can tell. */
export const plainGlobTest = memoByText((pattern): ((path: string) => boolean | undefined) => {
  const glob = pattern.normalize('NFC');
  if (!isGlob(glob)) return (path) => path.normalize('NFC') === glob;
  // A plain first folder or extension rules most paths out.
  const [folder = ''] = (!glob.includes('..') && /^\.?\w[\w.-]*(?=\/)/.exec(glob)) || [];
  const [extension = ''] = /\.\w+$/.exec(glob) ?? [];
  // For the commonest forms, that is the whole answer on a path in normal form.
  const isPlainMatch = (path: string): boolean =>
    path.endsWith(extension) &&
    (folder === ''
      ? extension !== '' && glob === `*${extension}` && !path.includes('/')
      : (glob === `${folder}/**` || glob === `${folder}/**/*${extension}`) && path.startsWith(`${folder}/`));
  return (path) =>
    path.startsWith(folder) &&
    path.includes(extension) &&
    ((isPlainMatch(path) && normalizePath(path) === path) || undefined);
});
