// Validates config.yaml and the project's schemas.

import { error, warning } from '../base/report.ts';
import { type Diagnostic, defined, pushAll } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { defaultSchema } from '../changes/load-change.ts';
import { readConfig } from '../config/read-config.ts';
import { requireSound } from '../config/rules/config-file.ts';
import { findSchema, lineIn, schemaNames, templateOf } from '../schema/catalog.ts';
import { guardCalls } from '../schema/rules/guard-uses.ts';
import { shadowing } from '../schema/write-copy.ts';
import { guardsFor } from '../store/feature.ts';
import type { Session } from '../store/session.ts';
import { checkMachine, rulesLeftOut } from '../workflow/rules/check-machine.ts';
import { guardNames, unknownGuard } from '../workflow/rules/evaluate.ts';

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

export async function checkSchemaFiles(session: Session, found: Diagnostic[], name: string): Promise<void> {
  const loaded = await findSchema(session, name);
  pushAll(found, loaded.diagnostics);
  if (!loaded.ok) return;
  const { schema, file, lineOf } = loaded.value;
  for (const artifact of schema.artifacts) pushAll(found, (await templateOf(loaded.value, artifact)).diagnostics);
  pushAll(
    found,
    checkMachine(schema, file).map((fault) => defined({ line: lineOf(['phases']), ...fault })),
  );
  pushAll(found, rulesLeftOut(schema, session.env.guards, file));
  const inPlugins = session.env.plugins.flatMap(({ schemas = [] }) => schemas.map((source) => source.name));
  if (inPlugins.includes(name)) pushAll(found, await shadowing(session, name));
  const guards = guardNames(schema, await guardsFor(session.env, schema));
  for (const [{ use }, path] of guardCalls(schema))
    if (use !== undefined && !guards.includes(use))
      pushAll(found, [defined({ ...unknownGuard(use, guards, file), line: lineOf(path) })]);
}
