// Validates config.yaml.

import { error, warning } from '../base/report.ts';
import { type Diagnostic, pushAll } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { defaultSchema } from '../changes/load-change.ts';
import { readConfig } from '../config/read-config.ts';
import { requireSound } from '../config/rules/config-file.ts';
import { findSchema, lineIn, schemaNames } from '../schema/catalog.ts';
import type { Session } from '../store/session.ts';

export async function checkConfig(session: Session, found: Diagnostic[]): Promise<void> {
  const { file, parsed } = await readConfig(session);
  pushAll(found, parsed.diagnostics);
  const { dir } = session.env;
  if (!(await session.files.kind(dir)))
    pushAll(found, [
      error('not-set-up', `There is no folder "${dir}".`, { fix: 'Open the project root, or call init.' }),
    ]);
  if (!parsed.ok || file === null) return;
  requireSound(parsed.value);
  const usual = await defaultSchema(session);
  const known = new Set(usual.schema.artifacts.map(({ id }) => id));
  const unknown = (): string[] => Object.keys(parsed.value.rules ?? {}).filter((id) => !known.has(id));
  for (const name of unknown().length > 0 ? await schemaNames(session) : []) {
    const other = await findSchema(session, name);
    for (const { id } of other.ok ? other.value.schema.artifacts : []) known.add(id);
  }
  for (const id of unknown()) {
    const fix = ['apply', 'archive'].includes(id) ? `Move them to "operations.${id}.guidance".` : suggest(id, known);
    const place = { file, line: await lineIn(session, file, ['rules', id]), fix };
    pushAll(found, [
      warning('rule-unknown-artifact', `No schema has an artifact "${id}", so its rules are never used.`, place),
    ]);
  }
}
