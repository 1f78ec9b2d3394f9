// The rules that let our files into git, and keep Prettier out of them.

import {
  DATA_FOLDER,
  type Environment,
  ignoreRuleFor,
  isIgnored,
  isLeftOut,
  isWithin,
  LOCAL_FOLDER,
  SCRATCH_FOLDER,
  sharedFolder,
  withIgnoreFile,
} from '@specrail/core/internal';
import { BIN } from '../hooks/installed.ts';
import type { RenderedBlock } from '../platforms/output.ts';
import { INSTALL_RECORD } from './records.ts';

const block = (path: string, why: string, rules: readonly string[]): RenderedBlock => ({
  path,
  text: `# ${why}\n${rules.join('\n')}\n`,
});

/**
 * A clone that has the hooks but not their programs cannot write at all. The nearest ignore file wins, so the root's is
 * edited only where it shuts out our whole folder. The clients' files are never let in, since they may hold secrets.
 */
export function gitBlocks(rootRules: string, registering: readonly string[]): RenderedBlock[] {
  const rules = withIgnoreFile([], '', rootRules);
  // With our record and the clients' files all ignored, the install is a personal one.
  if ([INSTALL_RECORD, ...registering].every((file) => isLeftOut(rules, file, false))) return [];
  const why = 'Every clone needs these to run the hooks.';
  const own = block(`${DATA_FOLDER}/.gitignore`, why, ['!/.gitignore', '!/bin/', '!/guards.mjs', '!/install.json']);
  if (!isIgnored(rules, DATA_FOLDER, true)) return [own];
  return [own, block('.gitignore', why, [`!/${DATA_FOLDER}/`, `/${DATA_FOLDER}/*`])];
}

/** What the library writes later. A copy of a schema that a formatter has touched would count as edited. */
export const dataFolders = ({ dir, schemas }: Environment): string[] =>
  [LOCAL_FOLDER, SCRATCH_FOLDER, sharedFolder(dir), ...schemas.map(({ name }) => `${dir}/schemas/${name}`)].map(
    (folder) => `${folder}/`,
  );

/** No layout passes under every configuration of Prettier, and padded tables would cost an agent tokens. */
export function prettierBlock(paths: readonly string[]): RenderedBlock {
  const skills = paths.flatMap((path) => /^(.+\/)SKILL\.md$/.exec(path)?.[1] ?? []);
  const ruleFor = (path: string): string => {
    const [, folder, mark] = /^(.*?\/specrail)([/-])/.exec(path) ?? [];
    if (folder) return ignoreRuleFor(folder) + (mark === '/' ? '/' : '-*');
    return ignoreRuleFor(isWithin(BIN, path) ? `${BIN}/` : (skills.find((skill) => path.startsWith(skill)) ?? path));
  };
  const rules = [INSTALL_RECORD, ...paths].filter((path) => !path.endsWith('.toml')).map(ruleFor);
  return block('.prettierignore', "specrail's install writes these.", [...new Set(rules)].sort());
}
