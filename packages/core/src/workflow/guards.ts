import { isWithin } from '../base/paths.ts';
import { type Diagnostic, defined } from '../base/result.ts';
import { isRecord } from '../base/shape.ts';
import { clip, quoteAll } from '../base/text.ts';
import { frontMatterText } from '../markdown/front-matter.ts';
import { parseTasks, publicTask, type Task } from '../markdown/tasks.ts';
import { isUnfilled } from '../markdown/template.ts';
import type { FieldValue } from '../schema/shape.ts';
import { error, info } from './codes.ts';
import type { CheckFact, GuardFacts, Need, Unmet } from './facts.ts';
import { expandPath, isProse } from './paths.ts';
import { type ScaleThresholds, scoreScale } from './scale.ts';
import { expected, fieldPaths, fieldsOf } from './state.ts';
import { isSettled } from './status.ts';

type Args = Record<string, unknown>;
type BuiltIn = (facts: GuardFacts, args: Args) => Unmet[];

const needing = (need: Need, diagnostic: Diagnostic): Unmet => ({ ...diagnostic, need: defined(need) });
const listOf = (value: unknown): FieldValue[] | undefined =>
  value === undefined ? undefined : ([value].flat() as FieldValue[]);

/** The first few of a long list. */
export const someOf = (items: readonly string[], most = 10): string =>
  items.slice(0, most).join(', ') + (items.length > most ? ` and ${items.length - most} more` : '');

/** With no `artifacts`, those that come before the implementation. */
const artifactsDone: BuiltIn = ({ artifacts }, args) => {
  const ids = listOf(args.artifacts);
  const wanted = artifacts.filter(({ id, after }) => (ids ? ids.includes(id) : !after));
  // What can be written now comes first.
  return wanted
    .toSorted((a, b) => Number(a.status === 'blocked') - Number(b.status === 'blocked'))
    .flatMap((artifact) => {
      const { id, generates, problems = [], missing } = artifact;
      const faults = problems.filter(({ severity }) => severity === 'error');
      if (isSettled(artifact) && artifact.status !== 'ready') return faults;
      const need: Need = { kind: 'artifact', artifact: id };
      if (faults.length > 0 || isSettled(artifact)) return faults.map((fault) => needing(need, fault));
      const fix = missing.includes('apply')
        ? `Finish the tasks, then write "${id}".`
        : `Write "${id}"; its instructions say how.`;
      return needing(
        need,
        error('artifact-missing', `The artifact "${id}" is not written yet.`, { file: generates, fix }),
      );
    });
};

const tasksExist: BuiltIn = ({ tasks, folder }) =>
  tasks.length > 0
    ? []
    : [
        error('no-tasks', 'The change has no tasks.', {
          file: folder,
          fix: 'List them in its task file as "- [ ] 1.1 What to do".',
        }),
      ];

function openTasks(tasks: readonly Task[]): Unmet[] {
  const open = tasks.filter(({ done }) => !done);
  const [first] = open;
  if (!first) return [];
  const message = `${open.length} of ${tasks.length} tasks are open: ${someOf(
    open.map(({ text, line }) => `"${clip(text, 50)}" (line ${line})`),
    5,
  )}.`;
  return [
    needing(
      { kind: 'task', task: first },
      error('open-tasks', message, { file: first.file, line: first.line, fix: 'Do each one, and tick it.' }),
    ),
  ];
}

const tasksDone: BuiltIn = ({ tasks, deletedTasks, folder }) => {
  if (deletedTasks.length === 0) return openTasks(tasks);
  const message = `Open tasks were deleted: ${someOf(deletedTasks.map(({ text }) => `"${clip(text, 80)}"`))}.`;
  const fix = 'Put them back and do them. If they are no longer wanted, ask the user to accept "tasks-deleted".';
  return [...openTasks(tasks), error('tasks-deleted', message, { file: tasks[0]?.file ?? folder, fix })];
};

/** With no `is`, any value will do. */
const field: BuiltIn = ({ state, schema }, args) => {
  const name = String(args.field);
  const declared = fieldsOf(schema)[name] ?? {};
  const allowed = listOf(args.is);
  const value = state[name] ?? null;
  if (allowed ? allowed.includes(value) : value !== null) return [];
  const wanted = allowed
    ? `${allowed.length > 1 ? 'one of ' : ''}${quoteAll(allowed.map(String))}`
    : expected(declared);
  const fix =
    declared.owner === 'machine'
      ? 'Fire the event that sets it.'
      : `${declared.owner === 'host' ? 'Ask the user to set' : 'Set'} "${name}" to ${wanted}.`;
  const unmet = error(
    'field-required',
    `"${name}" is ${value === null ? 'not set' : `"${value}"`}, and must be ${wanted}.`,
    { fix },
  );
  const values = allowed ?? declared.values ?? (declared.type === 'boolean' ? [true, false] : undefined);
  return [declared.owner === 'machine' ? unmet : needing({ kind: 'set', field: name, values }, unmet)];
};

/** The file that a guard is about: the one that `field` names, or `path`. */
export function fileOf(
  { state, folder, change }: Pick<GuardFacts, 'state' | 'folder' | 'change'>,
  args: Args,
): string | undefined {
  return expandPath(args.field === undefined ? String(args.path ?? '') : `$${args.field}`, { folder, change, state });
}

/** Source, an artifact, another field's file, or one of the change's hidden files. */
const isBorrowed = ({ artifacts, schema, state, folder }: GuardFacts, path: string, field: unknown): boolean =>
  !(isProse(path) || isWithin(folder, path)) ||
  path.startsWith(`${folder}/.`) ||
  artifacts.some(({ files, after }) => !after && files.includes(path)) ||
  fieldPaths(schema, state).some(([name, other]) => name !== field && other === path);

const file: BuiltIn = (facts, args) => {
  const path = fileOf(facts, args);
  const text = path === undefined ? undefined : facts.files[path];
  const entries = Object.entries(isRecord(args.frontMatter) ? args.frontMatter : {});
  const frontMatter = Object.fromEntries(
    entries.map(([key, value]) => [key, String(value).replaceAll('$id', facts.change)]),
  );
  const need: Need = {
    kind: 'write',
    path,
    field: args.field as string | undefined,
    frontMatter: entries.length > 0 ? frontMatter : undefined,
  };
  if (path === undefined)
    return [
      needing(
        need,
        error('file-missing', `"${args.field}" names no file yet.`, {
          fix: `Write the file, and set "${args.field}" to its path.`,
        }),
      ),
    ];
  if (args.own && isBorrowed(facts, path, args.field)) {
    const fix = `Write a file of its own, and set "${args.field}" to its path.`;
    const unmet = error('file-missing', `"${args.field}" names a file that has another job.`, { file: path, fix });
    return [needing({ ...need, path: undefined }, unmet)];
  }
  if (text === undefined || isUnfilled(text)) {
    return [
      needing(
        need,
        error('file-missing', `This file is ${text === undefined ? 'absent' : 'empty'}.`, {
          file: path,
          fix: 'Write it.',
        }),
      ),
    ];
  }
  return Object.entries(frontMatter).flatMap(([key, value]) =>
    frontMatterText(text, key) === value
      ? []
      : needing(
          need,
          error('file-front-matter', `The front matter lacks "${key}: ${value}".`, {
            file: path,
            line: 1,
            fix: 'Add it between "---" lines at the top.',
          }),
        ),
  );
};

const fileRewritten: BuiltIn = (facts, args) => {
  const path = fileOf(facts, args);
  if (path === undefined || !facts.spentFiles.includes(path)) return [];
  const unmet = error('file-stale', 'This file is unchanged since the work was sent back.', {
    file: path,
    fix: 'Check the work again, and write what you find.',
  });
  return [needing({ kind: 'write', path, field: args.field as string | undefined }, unmet)];
};

const fileTasksDone: BuiltIn = (facts, args) => {
  const path = fileOf(facts, args);
  return path === undefined
    ? []
    : openTasks(parseTasks([{ path, text: facts.files[path] ?? '' }]).tasks.map(publicTask));
};

export const checksMissing = (): Diagnostic =>
  error('checks-missing', 'The project names no check commands, so nothing can be verified.', {
    fix: 'Ask the user to add "checks" to config.yaml, such as "checks: { test: npm test }", or "checks: none".',
  });

function unproved({ name, command, status, changed }: CheckFact): Diagnostic {
  if (status === 'missing')
    return error('evidence-missing', `The check "${name}" (${command}) has not been run.`, { fix: 'Run the checks.' });
  if (status === 'failed')
    return error('evidence-failed', `The check "${name}" (${command}) failed.`, {
      fix: 'Mend the cause, and run the checks again.',
    });
  return error(
    'evidence-stale',
    `The source changed after the check "${name}" ran${changed.length > 0 ? `: ${someOf(changed)}` : ''}.`,
    { fix: 'Run the checks again.' },
  );
}

export const sourceUnknown = (): Diagnostic =>
  error('source-unknown', 'The source tree could not be read, so nothing can be said about it.', {
    fix: 'Mend what "git status" reports.',
  });

/** `checks` narrows it to some of the project's checks. Where the project has none of those names, all count. */
const evidence: BuiltIn = ({ checks, source }, args) => {
  if (checks === 'none') return [info('checks-none', 'No check was run, since the project has chosen "checks: none".')];
  if (checks === null) return [checksMissing()];
  if (source.digest === null) return [sourceUnknown()];
  const named = checks.filter(({ name }) => listOf(args.checks)?.includes(name));
  const lacking = (named.length > 0 ? named : checks).filter(({ status }) => status !== 'fresh');
  const need: Need = { kind: 'check', checks: lacking.map(({ name }) => name) };
  return lacking.map((check) => (check.status === 'failed' ? unproved(check) : needing(need, unproved(check))));
};

const approved: BuiltIn = ({ schema, approvals }, args) => {
  const id = String(args.approval);
  const { question = id, agentReport = true } = schema.approvals?.[id] ?? {};
  const given = Object.hasOwn(approvals, id) ? approvals[id] : undefined;
  const need: Need = { kind: 'approval', approval: id, question };
  const fix = `Ask the user: ${question} Then record the approval "${id}".`;
  if (!given) return [needing(need, error('approval-missing', `The user has not approved "${id}".`, { fix }))];
  if (given.via === 'agent' && !agentReport) {
    return [
      needing(
        need,
        error('approval-missing', `"${id}" needs the user's own answer, not an agent's report of it.`, { fix }),
      ),
    ];
  }
  return given.changed.length === 0
    ? []
    : [
        needing(
          need,
          error('approval-stale', `Since "${id}" was approved, these changed: ${someOf(given.changed)}.`, { fix }),
        ),
      ];
};

export function strayChanges({ source }: GuardFacts, report = error): Diagnostic[] {
  const message = `Source changed in a phase that allows no source writes: ${someOf(source.strayChanges)}.`;
  return source.strayChanges.length > 0
    ? [
        report('source-changed', message, {
          fix: `Undo these changes. If they are the user's own, the user can accept "source-changed".`,
        }),
      ]
    : [];
}

/** Only the counts that it names matter. A misspelt one would make a guard that cannot fail. */
const scaleWithin: BuiltIn = ({ counts }, args) => {
  const names = Object.keys(args);
  if (names.length === 0 || names.some((name) => !Object.hasOwn(counts, name) || typeof args[name] !== 'number'))
    throw new TypeError(`"with" must give numbers for some of ${quoteAll(Object.keys(counts))}`);
  const named = Object.entries(counts).map(([name, count]) => [name, name in args ? count : 0]);
  return scoreScale(Object.fromEntries(named), args as ScaleThresholds).reasons.map((reason) =>
    error('scale-exceeded', reason, { fix: 'Make the change smaller, or move it to a fuller workflow.' }),
  );
};

/** The guards that every schema can name. `docs/workflows.md` lists their arguments. */
export const builtInGuards: Record<string, BuiltIn> = {
  'artifacts-done': artifactsDone,
  'deltas-merge': ({ deltaErrors }) => deltaErrors,
  'tasks-exist': tasksExist,
  'tasks-done': tasksDone,
  field,
  file,
  'file-rewritten': fileRewritten,
  'file-tasks-done': fileTasksDone,
  evidence,
  approved,
  'handoff-fresh': ({ isHandoffFresh }) =>
    isHandoffFresh
      ? []
      : [
          needing(
            { kind: 'handoff' },
            error('handoff-stale', 'The handoff pack is missing or out of date.', {
              fix: 'Generate the handoff pack.',
            }),
          ),
        ],
  'source-unchanged': (facts) => (facts.source.digest === null ? [sourceUnknown()] : strayChanges(facts)),
  'scale-within': scaleWithin,
  'reworks-below': ({ reworks }, args) =>
    reworks < Number(args.count)
      ? []
      : [error('guard-failed', `The work has been sent back ${reworks} times.`, { fix: 'Ask the user how to go on.' })],
};
