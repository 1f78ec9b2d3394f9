// Sets a change's state fields, and binds it to a branch.

import { isWithin } from '../base/paths.ts';
import { error } from '../base/report.ts';
import { type Diagnostic, orRefuse, refuse } from '../base/result.ts';
import { setYamlKeys, yamlScalar } from '../base/yaml/edit.ts';
import { draftNotes, logEvent } from '../changes/change-log.ts';
import { type ChangeWithState, checkFieldSchemas } from '../changes/load-state.ts';
import { METADATA_FILE } from '../changes/rules/change-files.ts';
import { fieldPaths, fieldsOf, type State, withBranchNoted } from '../changes/rules/state.ts';
import { recordOf, saveState } from '../changes/save-state.ts';
import { relativePaths } from '../changes/stored/absolute-paths.ts';
import { isIsolating } from '../policy/isolating.ts';
import { readBranch } from '../policy/read-policy.ts';
import { isProse, scopeOf } from '../schema/rules/path-patterns.ts';
import { matchesAny } from '../schema/rules/path-tests.ts';
import { askGit, repository } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import { type Actor, checkAssignments, withSelectorsInStep } from './rules/assignments.ts';
import { enteredPhase } from './rules/transition.ts';

/** Traces a binding to the current branch, or to none while the change is on its way to another. */
export async function rebind(
  session: Session,
  change: ChangeWithState,
  state: State,
): Promise<{ state: State; branch: string | null }> {
  const isMoving = await isIsolating(session, { ...change, state });
  const branch = isMoving ? null : (orRefuse(await readBranch(session))?.name ?? null);
  const from = (await recordOf(session, change)).branch;
  if (from !== branch)
    await logEvent(session, change, {
      event: 'rebind',
      detail: `Bound to ${branch ?? 'no branch'}`,
      data: { from, to: branch },
    });
  return { branch, state: withBranchNoted(change.schema, state, branch) };
}

/** Prose that a path field names stops counting as source, so an agent may not name a file that the project had before. */
async function checkDocuments(session: Session, change: ChangeWithState, values: State): Promise<Diagnostic[]> {
  const { schema, folder } = change;
  const outside = fieldPaths(schema, values).filter(
    ([name, path]) =>
      path !== change.state[name] &&
      isProse(path) &&
      !isWithin(folder, path) &&
      !matchesAny(schema.write?.documents, path, scopeOf(change)),
  );
  if (outside.length === 0) return [];
  const repo = orRefuse(await repository(session));
  if (!repo?.head) return [];
  const { head, git } = repo;
  const base = change.record?.base ?? head;
  const before = orRefuse(await askGit(async () => git.tree((await git.resolve(base)) ?? head)));
  const fix = `Write a file of its own in ${folder}/, or ask the user to set the field.`;
  return outside.flatMap(([name, file]) =>
    before.has(file)
      ? error('field-protected', `"${name}" cannot name a file that is older than the change.`, { file, fix })
      : [],
  );
}

const FLAGS = ['skip_specs', 'retire_capabilities'];

/** Sets the flags of the change's metadata as if they were fields, since an agent may not write that file. It gives the rest. */
async function takeFlags(session: Session, change: ChangeWithState, given: Record<string, unknown>, by: Actor) {
  const isFlag = ([name]: [string, unknown]): boolean =>
    FLAGS.includes(name) && !Object.hasOwn(fieldsOf(change.schema), name);
  const flags = Object.entries(given)
    .filter(isFlag)
    .map(([name, value]) => {
      const text = String(value ?? false).toLowerCase();
      if (text !== 'true' && text !== 'false')
        refuse(error('field-value', `"${name}" is true or false.`, { fix: 'Give one of the two.' }));
      return [name, text === 'true'] as const;
    });
  if (flags.length === 0) return given;
  const [file, fields] = [`${change.folder}/${METADATA_FILE}`, Object.fromEntries(flags)];
  const before = (await session.files.text(file)) ?? `schema: ${yamlScalar(change.loaded.name)}\n`;
  await session.files.write(file, setYamlKeys(before, fields));
  await logEvent(session, change, { event: 'set', detail: Object.keys(fields).join(', '), data: { by, fields } });
  return Object.fromEntries(Object.entries(given).filter((entry) => !isFlag(entry)));
}

export async function setFields(
  session: Session,
  change: ChangeWithState,
  given: Record<string, unknown>,
  by: Actor,
): Promise<State> {
  const { schema } = change;
  const fields = await takeFlags(session, change, given, by);
  const checked = orRefuse(
    checkAssignments(schema, { ...fields, ...(await relativePaths(session, schema, fields)) }, by),
  );
  const borrowed = by === 'host' ? [] : await checkDocuments(session, change, checked);
  session.note([...(await checkFieldSchemas(schema, checked)), ...borrowed]);
  if (Object.keys(checked).length === 0) return change.state;
  const values = withSelectorsInStep(schema, change.state, checked);
  const assigned = { ...change.state, ...values };
  const { state, ...edits } = values[schema.state?.branch?.rebindOn ?? '']
    ? await rebind(session, change, assigned)
    : { state: assigned };
  const saved = await saveState(session, change, state, edits);
  if (schema.phases.length > 0) orRefuse(enteredPhase(saved.schema, state));
  // A field may name a report, which is bound as it is first seen.
  if (fieldPaths(schema, values).length > 0) await draftNotes(session, saved, 'written');
  await logEvent(session, change, {
    event: 'set',
    detail: Object.keys(values).join(', '),
    data: { by, fields: values },
  });
  return state;
}
