import { expectOptions, expectString } from '../base/error.ts';
import { isWithin } from '../base/paths.ts';
import { asList, attempt, type Diagnostic, defined, distinct, pushAll, type Result } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { error, warning } from '../changes/codes.ts';
import { activeChangeIds, defaultSchema, loadChange, readMetadata } from '../changes/load-change.ts';
import { checkFieldSchemas, loadTracked, type Tracked } from '../changes/load-state.ts';
import { readStatus, readTasks } from '../changes/read-status.ts';
import { requireSound } from '../config/rules/config-file.ts';
import { planChangeMerge, wasSyncedPartially } from '../requirements/plan-merge.ts';
import { type Deltas, readBases, readDeltas } from '../requirements/read-deltas.ts';
import { readPasts } from '../requirements/read-history.ts';
import { capabilitiesIn, forgetSpec, requireSpec } from '../requirements/read-specs.ts';
import { findOverlaps, type Sibling, siblingsOf } from '../requirements/siblings.ts';
import { findSchema, lineIn, projectSchemaNames, schemaNames, templateOf } from '../schema/catalog.ts';
import { guardCalls } from '../schema/rules/guard-uses.ts';
import type { Environment } from '../store/environment.ts';
import { leniently } from '../store/lenient.ts';
import { read, type Session } from '../store/session.ts';
import { checkMachine, guardNames } from '../workflow/rules/check-machine.ts';
import { unknownGuard } from '../workflow/rules/evaluate.ts';

/** What to validate. With no target, the whole project. */
export interface ValidateOptions {
  change?: string;
  spec?: string;
  schema?: string;
  /** Checks the archived changes instead, for tasks that were left open. */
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

export interface ValidateMethods {
  /** Checks the config, schemas, specs and changes. A change is checked by planning its merge. */
  validate(options?: ValidateOptions): Promise<Result<Validation>>;
}

/** Warnings about circumstances, which no edit of the text would mend. */
const NEVER_STRICT = ['history-shallow', 'recovered', 'already-applied'];

export const validateMethods = (env: Environment): ValidateMethods => ({
  async validate(options = {}) {
    expectOptions(options, ['change', 'spec', 'schema', 'archived', 'strict']);
    const outcome = await read(env, (session) =>
      options.archived ? checkArchive(session) : validate(session, options),
    );
    const { change, spec, schema, strict } = options;
    const onlyIn = change !== undefined && spec === undefined && schema === undefined ? `${env.dir}/changes` : '';
    const isStrictFault = ({ severity, code, file = '' }: Diagnostic): boolean =>
      severity === 'warning' && !NEVER_STRICT.includes(code) && isWithin(onlyIn, file);
    const diagnostics = distinct(outcome.diagnostics);
    return strict && diagnostics.some(isStrictFault) ? { ok: false, diagnostics } : { ...outcome, diagnostics };
  },
});

/** One item's refusal is noted, and does not hide the others. */
async function each<T>(session: Session, items: readonly T[], check: (item: T) => Promise<unknown>): Promise<void> {
  for (const item of items) session.note((await attempt(() => check(item))).diagnostics);
}

async function validate(session: Session, { change, spec, schema }: ValidateOptions): Promise<Validation> {
  for (const target of [change, spec, schema]) if (target !== undefined) expectString(target, 'The target');
  const isWhole = change === undefined && spec === undefined && schema === undefined;
  const validation: Validation = isWhole
    ? {
        changes: await activeChangeIds(session),
        specs: await capabilitiesIn(session, session.specsFolder),
        schemas: await projectSchemaNames(session),
      }
    : { changes: asList(change), specs: asList(spec), schemas: asList(schema) };
  if (isWhole) await each(session, [session], checkConfig);
  await each(session, validation.schemas, (name) => checkSchemaFiles(session, name));
  const checked = validation.changes.length > 0 ? await checkChanges(session, validation.changes, isWhole) : undefined;
  for (const id of validation.specs) session.note(checked?.get(id) ?? (await checkSpec(session, id)));
  return validation;
}

/** Lets go of the spec afterwards. Holding all of a project's at once costs memory, and a tenth of the time. */
async function checkSpec(session: Session, id: string): Promise<Diagnostic[]> {
  const spec = await attempt(() => requireSpec(session, id));
  forgetSpec(session, id);
  return (spec.ok ? spec.value : spec).diagnostics;
}

/** For the whole project, it also checks each spec after the last change that needs it, and gives what it found there. */
async function checkChanges(session: Session, ids: string[], isWhole: boolean): Promise<Map<string, Diagnostic[]>> {
  const loaded: { change: Tracked; deltas: Deltas }[] = [];
  const all: Sibling[] = [];
  await each(session, ids, async (id) => {
    const change = await loadTracked(session, id);
    const deltas = await readDeltas(session, change, wasSyncedPartially(await readBases(session, change.folder)));
    loaded.push({ change, deltas });
    for (const { capability, delta } of deltas.targets) {
      all.push({ change: change.id, capability, delta });
      if (!isWhole) pushAll(all, await siblingsOf(session, change.id, capability, delta.dialect));
    }
  });
  const pasts = await readPasts(
    session,
    loaded.flatMap(({ deltas }) => deltas.targets),
  );
  const lastUser = new Map(all.map(({ capability, change }) => [capability, change]));
  const checked = new Map<string, Diagnostic[]>();
  await each(session, loaded, async ({ change, deltas }) => {
    const { merges, diagnostics } = await planChangeMerge(session, change, { read: { deltas, pasts } });
    session.note(diagnostics);
    for (const { capability, isNew } of isWhole ? merges : [])
      if (!isNew && lastUser.get(capability) === change.id)
        checked.set(capability, await checkSpec(session, capability));
    await checkDocuments(session, change);
  });
  session.note(findOverlaps(all, (id) => isWhole || id === loaded[0]?.change.id));
  return checked;
}

async function checkArchive(session: Session): Promise<Validation> {
  const changes = await session.files.folders(session.archiveFolder);
  for (const id of changes) {
    // The schema of an old change may be gone, which is no fault of its tasks.
    await leniently(session, async () => {
      const open = (await readTasks(session, await loadChange(session, id, { orArchived: true }))).tasks.filter(
        ({ done }) => !done,
      );
      const place = {
        file: open[0]?.file,
        line: open[0]?.line,
        fix: 'Finish each and tick it, or move it to a new change.',
      };
      if (open.length > 0)
        session.note([error('archived-open-tasks', `"${id}" was archived with open tasks: ${open.length}.`, place)]);
    });
  }
  return { changes, specs: [], schemas: [] };
}

async function checkDocuments(session: Session, change: Tracked): Promise<void> {
  session.note((await readMetadata(session, change.folder)).diagnostics);
  session.note((await readTasks(session, change)).diagnostics);
  session.note(await checkFieldSchemas(change.schema, change.state));
  if (!change.schema.artifacts.some(({ checks }) => checks)) return;
  // A blocking finding is a sound document saying no. It stops the archive, and does not make the change invalid.
  for (const { problems = [] } of (await readStatus(session, change)).artifacts) {
    session.note(
      problems.map((problem) => (problem.code === 'artifact-blocks' ? { ...problem, severity: 'info' } : problem)),
    );
  }
}

async function checkConfig(session: Session): Promise<void> {
  const { file, parsed } = await session.readConfig();
  session.note(parsed.diagnostics);
  const { dir } = session.env;
  if (!(await session.files.kind(dir)))
    session.note([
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
    session.note([
      warning('rule-unknown-artifact', `No schema has an artifact "${id}", so its rules are never used.`, place),
    ]);
  }
}

async function checkSchemaFiles(session: Session, name: string): Promise<void> {
  const found = await findSchema(session, name);
  session.note(found.diagnostics);
  if (!found.ok) return;
  const { schema, file, lineOf } = found.value;
  for (const artifact of schema.artifacts) session.note((await templateOf(found.value, artifact)).diagnostics);
  session.note(checkMachine(schema, file).map((fault) => defined({ line: lineOf(['phases']), ...fault })));
  const guards = guardNames(schema, session.env.guards);
  for (const [{ use }, path] of guardCalls(schema))
    if (use !== undefined && !guards.includes(use))
      session.note([defined({ ...unknownGuard(use, guards, file), line: lineOf(path) })]);
}
