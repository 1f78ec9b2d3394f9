// Lets a change's hidden files into git, where a rule such as `.*` would keep them out.

import { isIgnored, isLeftOut, withIgnoreFile } from '../../base/ignore.ts';
import { basename, sharedFolder } from '../../base/paths.ts';
import { asList, attempt } from '../../base/result.ts';
import { withLines } from '../../base/text.ts';
import type { Session } from '../../store/session.ts';
import type { ChangeWithState } from '../load-state.ts';
import { METADATA_FILE } from '../rules/change-files.ts';

const IGNORE_FILE = '.gitignore';

/** A clone without them would take the change for one with no phases. The nearest ignore file wins. */
export async function letIntoGit({ files, env }: Session, { folder, stateFile }: ChangeWithState): Promise<void> {
  const file = `${env.dir}/${IGNORE_FILE}`;
  const texts = await attempt(async () => [await files.text(IGNORE_FILE), await files.text(file)]);
  const [outer, own] = texts.ok ? texts.value : [];
  if (!outer) return;
  const rules = withIgnoreFile(withIgnoreFile([], '', outer), env.dir, own);
  // To ignore the change's whole folder is a choice.
  if (isLeftOut(rules, folder, true)) return;
  const logs = sharedFolder(env.dir);
  const lines = [
    ...(isIgnored(rules, logs, true) ? [`!/${basename(logs)}/`] : []),
    ...[`${folder}/${METADATA_FILE}`, ...asList(stateFile)].flatMap((path) =>
      isIgnored(rules, path, false) ? `!${basename(path)}` : [],
    ),
  ];
  if (lines.length === 0) return;
  const opening = own === null ? ['# Every clone needs these to know where a change stands.'] : [];
  const itself = isIgnored(rules, file, false) ? [`!/${IGNORE_FILE}`] : [];
  await files.write(file, withLines(own ?? '', [...opening, ...itself, ...lines]));
}
