// Sets up a repository that has no specs yet.

import { info } from '../base/report.ts';
import { attempt } from '../base/result.ts';
import { quoteAll } from '../base/text.ts';
import { yamlScalar } from '../base/yaml-edit.ts';
import { readConfig } from '../config/read-config.ts';
import { DEFAULT_SCHEMA, loadSchema } from '../schema/catalog.ts';
import { draftExport } from '../schema/write-copy.ts';
import type { Session } from '../store/session.ts';
import { proposeChecks } from './rules/check-commands.ts';

export async function draftInit(
  session: Session,
  { schema = DEFAULT_SCHEMA, language }: { schema?: string; language?: string } = {},
): Promise<{ created: boolean; dir: string }> {
  const { dir } = session.env;
  const { files, specsFolder, changesFolder, archiveFolder } = session;
  const file = `${dir}/config.yaml`;
  if ((await readConfig(session)).file) return { created: false, dir };
  if ((await files.kind(specsFolder)) || (await files.kind(changesFolder))) {
    const message = 'The project has specs or changes but no config.yaml, and is left as it is.';
    session.note([info('config-missing', message, { file, fix: 'To have evidence, write that file with "checks".' })]);
    return { created: false, dir };
  }
  const loaded = await loadSchema(session, schema);
  const manifest = await attempt(() => files.text('package.json'));
  const checks = Object.entries(
    proposeChecks(
      (await files.list('')).map(({ name }) => name),
      manifest.ok ? manifest.value : null,
    ),
  );
  const listed =
    checks.length > 0
      ? ['checks:', ...checks.map(([name, command]) => `  ${name}: ${yamlScalar(command)}`)]
      : ['# checks:', '#   test: make test'];
  const lines = [
    `schema: ${yamlScalar(loaded.name)}`,
    ...(language ? [`language: ${yamlScalar(language)}`] : []),
    '',
    '# The commands whose exit codes count as evidence. "checks: none" does without.',
    ...listed,
    '',
  ];
  await files.write(file, lines.join('\n'));
  await files.write(`${specsFolder}/.gitkeep`, '');
  await files.write(`${archiveFolder}/.gitkeep`, '');
  await draftExport(session, loaded);
  if (checks.length > 0)
    session.note([
      info('checks-proposed', `The checks ${quoteAll(checks.map(([, command]) => command))} were proposed.`, {
        file,
        fix: 'Confirm or edit them.',
      }),
    ]);
  return { created: true, dir };
}
