// The method that validates a project, or one part of it.

import { onDemand } from '../base/memo.ts';
import { isWithin } from '../base/paths.ts';
import { asList, type Diagnostic, distinct, pushAll, type Result } from '../base/result.ts';
import { activeChangeIds } from '../changes/load-change.ts';
import { projectSchemaNames } from '../schema/catalog.ts';
import type { Environment } from '../store/environment.ts';
import { capabilitiesIn } from '../store/file-search.ts';
import { read, type Session } from '../store/session.ts';
import { checkArchive, checkRecentArchives } from './check-archive.ts';
import { checkChanges, checkEach, checkSpec } from './check-changes.ts';
import { checkConfig } from './check-config.ts';

const schemaChecks = onDemand(() => import('./check-schema.ts'));

/** What to validate. With no target, the whole project. */
export interface ValidateOptions {
  change?: string;
  spec?: string;
  schema?: string;
  /** Checks the archived changes instead, for tasks that were left open and edits that came too late. */
  archived?: boolean;
  /** Warnings about the target's own files fail it too. Their severity stays. */
  strict?: boolean;
}

/** What was validated. */
export interface Validation {
  changes: string[];
  specs: string[];
  schemas: string[];
}

export interface ValidationMethods {
  /** Checks the config, schemas, specs and changes. A change is checked by planning its merge. */
  validate(options?: ValidateOptions): Promise<Result<Validation>>;
}

/** Warnings about circumstances, which no edit of the text would mend. */
const NEVER_STRICT = [
  'history-shallow',
  'recovered',
  'already-applied',
  'text-restored',
  'text-replaced',
  'capability-gone',
];

export const methods = (env: Environment): ValidationMethods => ({
  async validate(options = {}) {
    const outcome = await read(env, async (session) => {
      const found: Diagnostic[] = [];
      const validation = options.archived
        ? { changes: await checkArchive(session, found), specs: [], schemas: [] }
        : await validate(session, found, options);
      session.note(found);
      return validation;
    });
    const { change, spec, schema, strict } = options;
    const onlyIn = change !== undefined && spec === undefined && schema === undefined ? `${env.dir}/changes` : '';
    const isStrictFault = ({ severity, code, file = '' }: Diagnostic): boolean =>
      severity === 'warning' && !NEVER_STRICT.includes(code) && isWithin(onlyIn, file);
    const diagnostics = distinct(outcome.diagnostics);
    return strict && diagnostics.some(isStrictFault) ? { ok: false, diagnostics } : { ...outcome, diagnostics };
  },
});

async function validate(
  session: Session,
  found: Diagnostic[],
  { change, spec, schema }: ValidateOptions,
): Promise<Validation> {
  const isWhole = change === undefined && spec === undefined && schema === undefined;
  const validation: Validation = isWhole
    ? {
        changes: await activeChangeIds(session),
        specs: await capabilitiesIn(session, session.specsFolder),
        schemas: await projectSchemaNames(session),
      }
    : { changes: asList(change), specs: asList(spec), schemas: asList(schema) };
  if (isWhole) await checkEach(found, [session], () => checkConfig(session, found));
  await checkEach(found, validation.schemas, async (name) =>
    (await schemaChecks()).checkSchemaFiles(session, found, name),
  );
  const checked =
    validation.changes.length > 0 ? await checkChanges(session, found, validation.changes, isWhole) : undefined;
  for (const id of validation.specs) pushAll(found, checked?.get(id) ?? (await checkSpec(session, id)));
  const unknown = found.findIndex(({ code }) => code === 'change-unknown');
  const archived = isWhole || unknown !== -1 ? await checkRecentArchives(session, found, change) : [];
  if (!isWhole && archived.length > 0) found.splice(unknown, 1);
  return validation;
}
