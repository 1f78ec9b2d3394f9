// Sets up a repository that has no specs yet.

import { type IgnoreFiles, isLeftOut, withIgnoreFile } from '../base/ignore.ts';
import { isWindowsRoot, isWithin, LOCAL_FOLDER } from '../base/paths.ts';
import { info } from '../base/report.ts';
import { attempt, type Diagnostic } from '../base/result.ts';
import { quoteAll } from '../base/text.ts';
import { yamlScalar } from '../base/yaml/edit.ts';
import { readConfig } from '../config/read-config.ts';
import { refuseSecondRoot } from '../config/second-root.ts';
import { DEFAULT_SCHEMA, loadSchema } from '../schema/catalog.ts';
import { draftSchemaCopy } from '../schema/write-copy.ts';
import type { Session } from '../store/session.ts';
import { bearsOnChecks, type Proposal, proposeChecks } from './rules/check-commands.ts';

async function readProposals({ files, env }: Session): Promise<Proposal[]> {
  const names = (await files.list('')).map(({ name }) => name);
  const texts = new Map<string, string | null>();
  for (const name of names) {
    const read = bearsOnChecks(name) ? await attempt(() => files.text(name)) : undefined;
    texts.set(name, read?.ok ? read.value : null);
  }
  return proposeChecks(texts, isWindowsRoot(env.fs.root));
}

const REPORTS_COMMENT =
  '# The JUnit XML that checks write. With it, each new or altered scenario needs a passing test.';

function reportLines(checks: readonly Proposal[]): string[] {
  const given = checks.flatMap(({ name, report }) => (report ? `  ${name}: ${yamlScalar(report)}` : []));
  if (given.length > 0) return [REPORTS_COMMENT, 'reports:', ...given, ''];
  const hinted = checks.flatMap(({ name, hint }) => (hint ? { name, ...hint } : []));
  if (hinted.length === 0) return [];
  return [
    REPORTS_COMMENT,
    ...hinted.map(({ name, how }) => `# For "${name}", ${how}`),
    '# reports:',
    ...hinted.map(({ name, report }) => `#   ${name}: ${yamlScalar(report)}`),
    '',
  ];
}

function proposed(checks: readonly Proposal[], file: string, rules: IgnoreFiles): Diagnostic {
  const reports = checks.flatMap(({ report }) => report ?? []);
  const exposed = reports.filter((report) => !isWithin(LOCAL_FOLDER, report) && !isLeftOut(rules, report, false));
  const message = [
    `The checks ${quoteAll(checks.map(({ command }) => command))} were proposed.`,
    reports.length > 0 && 'So were their "reports", by which each new or altered scenario needs a passing test.',
  ];
  const fix = [
    'Confirm or edit them.',
    checks.some(({ command }) => command.includes('gradlew.bat')) && 'Only Windows runs "gradlew.bat".',
    exposed.length > 0 && `Have git ignore ${quoteAll(exposed)}, if it does not yet.`,
    checks.some(({ hint }) => hint) && 'To have tests prove scenarios, set "reports" as the comment there says.',
  ];
  return info('checks-proposed', message.filter(Boolean).join(' '), { file, fix: fix.filter(Boolean).join(' ') });
}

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
  await refuseSecondRoot(session);
  const loaded = await loadSchema(session, schema);
  const checks = await readProposals(session);
  const listed =
    checks.length > 0
      ? ['checks:', ...checks.map(({ name, command }) => `  ${name}: ${yamlScalar(command)}`)]
      : ['# checks:', '#   test: make test'];
  const lines = [
    `schema: ${yamlScalar(loaded.name)}`,
    ...(language ? [`language: ${yamlScalar(language)}`] : []),
    '',
    '# The commands whose exit codes count as evidence. "checks: none" does without.',
    ...listed,
    '',
    ...reportLines(checks),
  ];
  await files.write(file, lines.join('\n'));
  await files.write(`${specsFolder}/.gitkeep`, '');
  await files.write(`${archiveFolder}/.gitkeep`, '');
  await draftSchemaCopy(session, loaded);
  // The runner writes its report there, so no draft of that file brings the rule with it.
  if (checks.some(({ report }) => report && isWithin(LOCAL_FOLDER, report))) await files.ignoreLocalFolder();
  const ignoring = await attempt(() => files.text('.gitignore'));
  const rules = withIgnoreFile([], '', ignoring.ok ? ignoring.value : null);
  if (checks.length > 0) session.note([proposed(checks, file, rules)]);
  return { created: true, dir };
}
