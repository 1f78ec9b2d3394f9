// Builds and stores a change's handoff pack, and tells whether it is fresh.

import { callPort } from '../base/error.ts';
import { dirname } from '../base/paths.ts';
import { error } from '../base/report.ts';
import { orRefuse, type Result, refuse } from '../base/result.ts';
import { toLf } from '../base/text.ts';
import { writeChange } from '../changes/change-log.ts';
import { type ChangeWithState, loadWithState } from '../changes/load-state.ts';
import { readTasks } from '../changes/read-status.ts';
import { isDeltaPath } from '../changes/rules/change-files.ts';
import { saveState } from '../changes/save-state.ts';
import { oldHandoffFolder } from '../changes/stored/release-0-1/workflow.ts';
import { findTask, publicTask, type Task } from '../markdown/tasks.ts';
import { generatesSpecs, graphOf } from '../schema/rules/graph.ts';
import { scopeOf } from '../schema/rules/path-patterns.ts';
import type { Environment } from '../store/environment.ts';
import { filesMatching } from '../store/file-search.ts';
import { read, type Session } from '../store/session.ts';
import {
  buildPack,
  describesSources,
  type Handoff,
  type HandoffMode,
  type HandoffSource,
} from './rules/handoff-pack.ts';
import { modeOf, packFolder, packPaths } from './rules/pack-paths.ts';

/** Options of `handoff`. */
export interface HandoffOptions {
  /** Default: the change's own setting, else `off`. A task's pack defaults to `beta`. */
  mode?: HandoffMode;
  /** Gives a pack for this one task, and writes nothing. */
  task?: string;
  /** Gives the pack without writing it. Archived changes can be previewed too. */
  preview?: boolean;
}

async function readSources(session: Session, { folder, schema }: ChangeWithState): Promise<HandoffSource[]> {
  const planning = graphOf(schema).order.filter(({ after }) => !after);
  const patterns = schema.handoff?.sources ?? [
    ...planning.filter((artifact) => !generatesSpecs(artifact)).map(({ generates }) => generates),
    'specs/**/spec.md',
  ];
  const sources = new Map<string, HandoffSource>();
  for (const pattern of patterns) {
    for (const path of await filesMatching(session, folder, pattern)) {
      sources.set(path, {
        path,
        text: (await session.files.text(path)) ?? '',
        isSpec: isDeltaPath(path.slice(folder.length + 1)),
      });
    }
  }
  return [...sources.values()];
}

/** Judged from content alone: the stored pack must give the hashes that the sources have now. */
export async function isHandoffFresh(session: Session, change: ChangeWithState): Promise<boolean> {
  const format = change.schema.handoff;
  const modes: HandoffMode[] = format?.modeField ? [modeOf(change.schema, change)] : ['off', 'beta'];
  const folders = [
    packFolder(change.schema, scopeOf(change)),
    ...(format?.folder === undefined ? [oldHandoffFolder(change.folder)] : []),
  ];
  for (const { mode, markdown, json } of folders.flatMap((at) =>
    modes.map((mode) => ({ mode, ...packPaths(at, mode) })),
  )) {
    if (!(await session.files.kind(dirname(json)))) continue;
    const found = await readSources(session, change);
    // A checkout that turns LF into CRLF has not changed what the sources say.
    const plain = found.some(({ text }) => text.includes('\r'))
      ? [found.map((one) => ({ ...one, text: toLf(one.text) }))]
      : [];
    for (const sources of [found, ...plain]) {
      const pack = buildPack({ change: change.id, mode, sources, format }, session.env.sha256);
      const isRecorded = !format?.hashField || change.state[format.hashField] === pack.hash;
      if (
        isRecorded &&
        describesSources(pack, (await session.files.text(markdown)) ?? '', (await session.files.text(json)) ?? '')
      )
        return true;
    }
  }
  return false;
}

async function gather(
  session: Session,
  change: ChangeWithState,
  taskId?: string,
): Promise<{ sources: HandoffSource[]; task?: Task }> {
  const sources = await readSources(session, change);
  if (!sources.some(({ text }) => text.trim())) {
    const place = { file: change.folder, fix: 'Write its artifacts first.' };
    refuse(error('handoff-source-missing', 'The change has no artifact to hand over.', place));
  }
  if (taskId === undefined) return { sources };
  return { sources, task: publicTask(orRefuse(findTask((await readTasks(session, change)).tasks, taskId))) };
}

export async function handoff(env: Environment, id: string, options: HandoffOptions = {}): Promise<Result<Handoff>> {
  const isWritten = options.task === undefined && !options.preview;
  const readChange = <T>(work: (session: Session, change: ChangeWithState) => Promise<T>): Promise<Result<T>> =>
    read(env, async (session) => work(session, await loadWithState(session, id, { orArchived: !isWritten })));
  // Providers can be slow, so they run before the lock is taken.
  const extras: { name: string; text: string }[] = [];
  if (env.providers.length > 0) {
    const gathered = await readChange((session, change) => gather(session, change, options.task));
    if (!gathered.ok) return gathered;
    const { sources, task } = gathered.value;
    for (const provider of env.providers)
      extras.push({ name: provider.name, text: await callPort(() => provider.provide({ change: id, task, sources })) });
  }
  const build = async (session: Session, change: ChangeWithState): Promise<Handoff> => {
    const { sources, task } = await gather(session, change, options.task);
    const format = change.schema.handoff;
    const mode = options.mode ?? (task ? 'beta' : modeOf(change.schema, change));
    const { json, ...pack } = buildPack({ change: change.id, mode, sources, format, task, extras }, env.sha256);
    if (!isWritten) return pack;
    const files = packPaths(packFolder(change.schema, scopeOf(change)), mode);
    await session.files.write(files.markdown, pack.text);
    await session.files.write(files.json, json);
    const fields = [
      [format?.modeField, mode],
      [format?.pathField, files.json],
      [format?.hashField, pack.hash],
    ].filter(([name]) => name);
    if (fields.length > 0) await saveState(session, change, { ...change.state, ...Object.fromEntries(fields) });
    return { ...pack, files };
  };
  return isWritten ? writeChange(env, { id }, build) : readChange(build);
}
