// Reads a change's tasks and artifacts.

import { isGlob } from '../base/glob-forms.ts';
import { onDemand } from '../base/memo.ts';
import { projectPath } from '../base/paths.ts';
import { warning } from '../base/report.ts';
import { attempt, type Diagnostic, orRefuse, pushAll, result } from '../base/result.ts';
import { decode } from '../base/text.ts';
import { markersInMarkdown } from '../markdown/markers.ts';
import { parseTasks, progressOf, type Task, type TaskList } from '../markdown/tasks.ts';
import { hasProse, isStillTemplate, isUnfilled, isUnwritten } from '../markdown/template.ts';
import { withUnreadBoxes } from '../markdown/unread-boxes.ts';
import { dialectOf, isDeltaKind } from '../requirements/rules/grammar/dialect.ts';
import { readDocument } from '../requirements/rules/grammar/document.ts';
import { DEFAULT_SCHEMA } from '../schema/catalog.ts';
import { loadJsonSchemaCheck } from '../schema/json-schema.ts';
import type { Artifact, Schema } from '../schema/rules/definition.ts';
import { generatesSpecs, trackedTasks } from '../schema/rules/graph.ts';
import { isProse, scopeOf } from '../schema/rules/path-patterns.ts';
import { filesMatching } from '../store/file-search.ts';
import type { Session } from '../store/session.ts';
import type { Change } from './load-change.ts';
import type { ChangeWithState } from './load-state.ts';
import { artifactStatuses, isSettled, type Output, type Status } from './rules/artifact-status.ts';
import { isDeltaPath } from './rules/change-files.ts';
import { filesGuardedBy } from './rules/guarded-paths.ts';
import { isStateful } from './rules/state.ts';
import type { ListedTask } from './rules/tasks/plan-tasks.ts';

const plans = onDemand(() => import('./rules/tasks/plan-tasks.ts'));
const contentChecks = onDemand(() => import('./rules/content-checks.ts'));

function readTaskFiles(
  session: Session,
  { folder, schema, loaded }: Change,
): Promise<{ path: string; text: string }[]> {
  return session.once(`task files ${folder} ${loaded.name}`, async () => {
    const files: { path: string; text: string }[] = [];
    const pattern = trackedTasks(schema) ?? 'tasks.md';
    if (!isGlob(pattern)) await session.files.expect('file', `${folder}/${pattern}`);
    const tracked = await filesMatching(session, folder, pattern);
    // A change can keep a task list that its schema does not ask for, and open tasks there still count.
    for (const path of tracked.length > 0 ? tracked : await filesMatching(session, folder, 'tasks.md')) {
      files.push({ path, text: (await session.files.text(path)) ?? '' });
    }
    return files;
  });
}

export function readTasks(session: Session, change: Change): Promise<TaskList> {
  const { name, file } = change.loaded;
  return session.once(`tasks ${change.folder} ${name}`, async () =>
    parseTasks(await readTaskFiles(session, change), { checkNumbers: name === DEFAULT_SCHEMA && file === undefined }),
  );
}

/** The tasks of the plans that a guard holds to be done. One that cannot be read is for that guard to report. */
export async function readPlanTasks(session: Session, change: ChangeWithState): Promise<ListedTask[]> {
  const { schema } = change;
  const tasks: ListedTask[] = [];
  for (const path of schema.phases.length > 0 || schema.archive?.guards ? filesUnder(change, 'file-tasks-done') : []) {
    if ((await readTaskFiles(session, change)).some((own) => own.path === path)) continue;
    const text = await attempt(() => session.files.text(projectPath(path)));
    if (!text.ok || !text.value) continue;
    const { listName, planTasks } = await plans();
    pushAll(tasks, planTasks({ path, text: text.value }, listName(change, path)));
  }
  return tasks;
}

/** The files that this guard is asked about anywhere in the schema. */
export const filesUnder = (change: ChangeWithState, guard: string): string[] =>
  filesGuardedBy(guard, { ...scopeOf(change), schema: change.schema });

/** The tasks as a gate must see them: with each open box that is not read as one. */
export const readTasksAndBoxes = async (session: Session, change: Change): Promise<Task[]> =>
  withUnreadBoxes(await readTaskFiles(session, change), (await readTasks(session, change)).tasks);

/** Where a file that is not at a delta's path shows that it was meant as one. */
export async function strayDeltaLine(session: Session, { spec }: Schema, file: string): Promise<number | undefined> {
  if (!isProse(file)) return undefined;
  const text = decode((await session.files.bytes(file)) ?? new Uint8Array()) ?? '';
  const section = readDocument(text, dialectOf(spec)).sections.find(({ kind }) => isDeltaKind(kind));
  return section?.heading.line ?? (/\/spec\.md$/i.test(file) ? 1 : undefined);
}

const SAMPLE_BYTES = 8192;

const withoutMarkers = (text: string | null, file: string): string | null =>
  text && isProse(file) ? orRefuse(result(text, markersInMarkdown(text, file))) : text;

/** Null for a file that is plainly filled in: one that is not text, such as a diagram, or long and with prose at its start. */
async function textIfSparse(session: Session, file: string, template: string | null): Promise<string | null> {
  const most = SAMPLE_BYTES + 6 * (template?.length ?? 0);
  const start = (await session.files.bytes(file, most)) ?? new Uint8Array();
  if (start.length < most) return withoutMarkers(decode(start), file);
  const lines = decode(start.subarray(0, start.lastIndexOf(0x0a, 1024) + 1));
  return lines === null || (!lines.includes('<!--') && hasProse(lines) && !isUnwritten(lines, file))
    ? null
    : decode((await session.files.bytes(file)) ?? start);
}

async function readOutput(session: Session, change: Change, artifact: Artifact, { tasks }: TaskList): Promise<Output> {
  const { folder, loaded } = change;
  const { generates, checks, template } = artifact;
  const files: string[] = [];
  for (const file of await filesMatching(session, folder, generates)) {
    // A delta that archive would not find is not written yet.
    const isAside = generatesSpecs(artifact) && !isDeltaPath(file.slice(folder.length + 1));
    if (!isAside || !(await strayDeltaLine(session, change.schema, file))) files.push(file);
  }
  const blank =
    files.length > 0 && template
      ? await session.once(`template ${loaded.name} ${template}`, () => loaded.template(template))
      : null;
  const checkJson = files.length > 0 && (checks?.frontMatter || checks?.data) ? await loadJsonSchemaCheck() : undefined;
  const problems: Diagnostic[] = [];
  // A delta can remove a requirement with headings alone, and front matter can be all that a schema asks for.
  const mayLackBody = generatesSpecs(artifact) || checks?.frontMatter;
  let isFilled = false;
  for (const file of files) {
    const text =
      checks || file === tasks[0]?.file ? await session.files.text(file) : await textIfSparse(session, file, blank);
    if (
      text !== null &&
      ((mayLackBody ? isUnfilled(text) : isUnwritten(text, file)) || (blank && isStillTemplate(text, blank)))
    )
      continue;
    isFilled = true;
    if (!checks) break;
    pushAll(problems, (await contentChecks()).checkContent(checks, file, text ?? '', checkJson));
  }
  for (const { file, line, verify, id, indent } of checks?.verifyLines && isFilled ? tasks : []) {
    if (verify.length > 0 || indent > 0 || !files.includes(file)) continue;
    problems.push(
      warning('verify-line-missing', `Task ${id} has no "Verify:" line.`, {
        file,
        line,
        fix: 'Under it, add "- Verify: " and the command or check.',
      }),
    );
  }
  return { files, isFilled, problems };
}

export async function readStatus(session: Session, change: ChangeWithState): Promise<Status> {
  const { id, folder, schema, state } = change;
  const list = await readTasks(session, change);
  const outputs = new Map<string, Output>();
  for (const artifact of schema.artifacts) outputs.set(artifact.id, await readOutput(session, change, artifact, list));
  const tasks = progressOf(list.tasks);
  const hasOpenTasks = tasks.done < tasks.total || (tasks.total === 0 && trackedTasks(schema) !== null);
  const artifacts = artifactStatuses({
    schema,
    folder,
    outputs,
    skipSpecs: change.metadata.skip_specs === true,
    state,
    hasOpenTasks,
  });
  const planned = await readPlanTasks(session, change);
  const status: Status = {
    id,
    path: folder,
    schema: change.loaded.name,
    artifacts,
    ready: artifacts.filter((artifact) => artifact.status === 'ready').map((artifact) => artifact.id),
    planned: artifacts.every((artifact) => artifact.after || isSettled(artifact)),
    tasks: planned.length > 0 ? progressOf([...list.tasks, ...planned]) : tasks,
  };
  if (schema.phases.length > 0) status.phase = String(state.phase);
  if (isStateful(schema)) status.state = state;
  return status;
}
