import { expectOptions, expectString } from '../base/error.ts';
import { attempt, type Result, refuse } from '../base/result.ts';
import { isSlug, quoteAll } from '../base/text.ts';
import { yamlScalar } from '../base/yaml-edit.ts';
import { localDate } from '../ports/clock.ts';
import { DEFAULT_SCHEMA, draftExport, loadSchema, noteUnknownKeys } from '../schema/catalog.ts';
import { generatesSpecs } from '../schema/rules/graph.ts';
import type { Environment } from '../store/environment.ts';
import { repository } from '../store/repository.ts';
import { type Session, write } from '../store/session.ts';
import { error, info } from './codes.ts';
import { activeChangeIds, defaultSchema, METADATA_FILE } from './load-change.ts';
import { startingState, stateFileOf, type Tracked } from './load-state.ts';
import { proposeChecks } from './rules/check-commands.ts';
import { isStateful } from './rules/state.ts';
import { commitState, logEvent } from './save-state.ts';

/** A change that was just made. */
export interface NewChange {
  id: string;
  path: string;
  schema: string;
  phase?: string;
}

export interface InitMethods {
  /** Sets up an empty repository, with checks proposed from its manifests. An existing set-up is left alone. */
  init(options?: { schema?: string }): Promise<Result<{ created: boolean; dir: string }>>;
  /** Makes a change's folder. Its id is lower-case letters and digits in groups joined by hyphens. */
  createChange(id: string, options?: { schema?: string }): Promise<Result<NewChange>>;
}

export const initMethods = (env: Environment): InitMethods => ({
  init: (options) => write(env, (session) => draftInit(session, options)),
  async createChange(id, options = {}) {
    expectOptions(options, ['schema']);
    return write(env, (session) => createChange(session, id, options.schema));
  },
});

export async function draftInit(
  session: Session,
  { schema = DEFAULT_SCHEMA }: { schema?: string } = {},
): Promise<{ created: boolean; dir: string }> {
  const { dir } = session.env;
  const { files, specsFolder, changesFolder, archiveFolder } = session;
  const file = `${dir}/config.yaml`;
  if ((await session.readConfig()).file) return { created: false, dir };
  if ((await files.kind(specsFolder)) || (await files.kind(changesFolder))) {
    const message = 'The project has specs or changes but no config.yaml, and is left as it is.';
    session.note([info('config-missing', message, { file, fix: 'To have evidence, write that file with "checks".' })]);
    return { created: false, dir };
  }
  const loaded = await loadSchema(session, schema);
  const manifest = await attempt(() => files.text('package.json'));
  const checks = Object.entries(
    proposeChecks(
      (await files.list('')).map(({ name }) => name),
      manifest.ok ? manifest.value : null,
    ),
  );
  const listed =
    checks.length > 0
      ? ['checks:', ...checks.map(([name, command]) => `  ${name}: ${yamlScalar(command)}`)]
      : ['# checks:', '#   test: make test'];
  const lines = [
    `schema: ${yamlScalar(loaded.name)}`,
    '',
    '# The commands whose exit codes count as evidence. "checks: none" does without.',
    ...listed,
    '',
  ];
  await files.write(file, lines.join('\n'));
  await files.write(`${specsFolder}/.gitkeep`, '');
  await files.write(`${archiveFolder}/.gitkeep`, '');
  await draftExport(session, loaded);
  if (checks.length > 0)
    session.note([
      info('checks-proposed', `The checks ${quoteAll(checks.map(([, command]) => command))} were proposed.`, {
        file,
        fix: 'Confirm or edit them.',
      }),
    ]);
  return { created: true, dir };
}

async function createChange(session: Session, id: string, schemaName: string | undefined): Promise<NewChange> {
  expectString(id, 'The change id');
  if (id === 'archive' || !isSlug(id, 200)) {
    const likely = id
      .slice(0, 200)
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join('-');
    const fix = `Use up to 200 lower-case letters and digits in groups joined by hyphens, such as "${likely && likely !== 'archive' ? likely : 'add-export'}".`;
    refuse(error('change-name', `"${id}" cannot be the id of a change.`, { fix }));
  }
  await session.config();
  const folder = `${session.changesFolder}/${id}`;
  if (
    (await session.files.kind(folder)) ||
    (await activeChangeIds(session)).some((other) => other.toLowerCase() === id)
  ) {
    refuse(
      error('change-exists', `The change "${id}" exists.`, {
        file: folder,
        fix: 'Go on with it, or choose another id.',
      }),
    );
  }
  const loaded = schemaName === undefined ? await defaultSchema(session) : await loadSchema(session, schemaName);
  const { schema, name } = loaded;
  await noteUnknownKeys(session, loaded);
  const skips = schema.artifacts.some(generatesSpecs) ? '' : 'skip_specs: true\n';
  await session.files.write(
    `${folder}/${METADATA_FILE}`,
    `schema: ${yamlScalar(name)}\ncreated: ${localDate(session.env.clock)}\n${skips}`,
  );
  await draftExport(session, loaded);
  if (!isStateful(schema)) return { id, path: folder, schema: name };
  const repo = await repository(session);
  const state = await startingState(session, schema, (repo.ok && repo.value?.head) || null);
  const change: Tracked = {
    id,
    folder,
    metadata: { schema: name },
    loaded,
    schema,
    state,
    record: null,
    stateFile: await stateFileOf(session, { folder, schema }),
  };
  await commitState(session, change, state);
  await logEvent(session, change, { event: 'start', detail: `Created with the schema ${name}` });
  return { id, path: folder, schema: name, ...(schema.phases.length > 0 && { phase: String(state.phase) }) };
}
