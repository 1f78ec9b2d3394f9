import { rethrow, SpecrailError } from '../base/error.ts';
import { DATA_FOLDER, dirname } from '../base/paths.ts';
import { orRefuse, type Result, refuse } from '../base/result.ts';
import { toLf } from '../base/text.ts';
import { error } from '../changes/codes.ts';
import { loadTracked, type Tracked } from '../changes/load-state.ts';
import { filesMatching, isDeltaPath, readTasks } from '../changes/read-status.ts';
import { commitState } from '../changes/save-state.ts';
import { findTask, publicTask } from '../markdown/tasks.ts';
import { generatesSpecs, graphOf } from '../schema/rules/graph.ts';
import { expandPath, scopeOf } from '../schema/rules/path-patterns.ts';
import type { Environment } from '../store/environment.ts';
import { read, type Session, write } from '../store/session.ts';
import {
  buildPack,
  describesSources,
  type Handoff,
  type HandoffMode,
  type HandoffSource,
} from './rules/handoff-pack.ts';

/** Options of `handoff`. */
export interface HandoffOptions {
  /** Default: the change's own setting, else `off`. A task's pack defaults to `beta`. */
  mode?: HandoffMode;
  /** Gives a pack for this one task, and writes nothing. */
  task?: string;
  /** Gives the pack without writing it. Archived changes can be previewed too. */
  preview?: boolean;
}

export interface HandoffMethods {
  /** Builds a change's handoff pack and writes it. It can be generated again in any phase. */
  handoff(id: string, options?: HandoffOptions): Promise<Result<Handoff>>;
}

async function readSources(session: Session, { folder, schema }: Tracked): Promise<HandoffSource[]> {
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

const modeOf = ({ schema, state }: Tracked): HandoffMode =>
  state[schema.handoff?.modeField ?? ''] === 'beta' ? 'beta' : 'off';

function packFiles(change: Tracked, mode: HandoffMode): { markdown: string; json: string } {
  const folder = expandPath(change.schema.handoff?.folder ?? `$change/${DATA_FOLDER}/handoff`, scopeOf(change));
  const stem = `${folder}/${mode === 'beta' ? 'spec' : 'design'}-context`;
  return { markdown: `${stem}.md`, json: `${stem}.json` };
}

/** Judged from content alone: the stored pack must give the hashes that the sources have now. */
export async function isHandoffFresh(session: Session, change: Tracked): Promise<boolean> {
  const format = change.schema.handoff;
  const modes: HandoffMode[] = format?.modeField ? [modeOf(change)] : ['off', 'beta'];
  for (const mode of modes) {
    const { markdown, json } = packFiles(change, mode);
    if (!(await session.files.kind(dirname(json)))) return false;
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

export const handoffMethods = (env: Environment): HandoffMethods => ({
  async handoff(id, options = {}) {
    if (![undefined, 'off', 'beta'].includes(options.mode))
      throw new SpecrailError('misuse', '"mode" must be "off" or "beta".');
    const isWritten = options.task === undefined && !options.preview;
    const gather = async (session: Session) => {
      const change = await loadTracked(session, id, { orArchived: !isWritten });
      const sources = await readSources(session, change);
      if (!sources.some(({ text }) => text.trim())) {
        refuse(
          error('handoff-source-missing', 'The change has no artifact to hand over.', {
            file: change.folder,
            fix: 'Write its artifacts first.',
          }),
        );
      }
      const task =
        options.task === undefined
          ? undefined
          : publicTask(orRefuse(findTask((await readTasks(session, change)).tasks, options.task)));
      return { change, sources, task };
    };
    // Providers can be slow, so they run before the lock is taken.
    const extras: { name: string; text: string }[] = [];
    if (env.providers?.length) {
      const gathered = await read(env, gather);
      if (!gathered.ok) return gathered;
      const { sources, task } = gathered.value;
      try {
        for (const provider of env.providers)
          extras.push({ name: provider.name, text: await provider.provide({ change: id, task, sources }) });
      } catch (thrown) {
        rethrow(thrown);
      }
    }
    return (isWritten ? write : read)(env, async (session) => {
      const { change, sources, task } = await gather(session);
      const format = change.schema.handoff;
      const mode = options.mode ?? (task ? 'beta' : modeOf(change));
      const { json, ...pack } = buildPack({ change: change.id, mode, sources, format, task, extras }, env.sha256);
      if (!isWritten) return pack;
      const files = packFiles(change, mode);
      await session.files.write(files.markdown, pack.text);
      await session.files.write(files.json, json);
      const fields = [
        [format?.modeField, mode],
        [format?.pathField, files.json],
        [format?.hashField, pack.hash],
      ].filter(([name]) => name);
      if (fields.length > 0) await commitState(session, change, { ...change.state, ...Object.fromEntries(fields) });
      return { ...pack, files };
    });
  },
});
