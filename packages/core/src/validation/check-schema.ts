// Validates a schema and its templates.

import { type Diagnostic, defined, pushAll } from '../base/result.ts';
import { findSchema, templateOf } from '../schema/catalog.ts';
import { guardCalls } from '../schema/rules/guard-uses.ts';
import { shadowing } from '../schema/write-copy.ts';
import { guardsFor } from '../store/feature.ts';
import type { Session } from '../store/session.ts';
import { checkMachine, rulesLeftOut } from '../workflow/rules/check-machine.ts';
import { guardNames, unknownGuard } from '../workflow/rules/evaluate.ts';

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
