// Makes a new change's folder and its first state.

import { error, info, warning } from '../base/report.ts';
import { refuse } from '../base/result.ts';
import { isSlug } from '../base/text.ts';
import { yamlScalar } from '../base/yaml/edit.ts';
import { configOf } from '../config/read-config.ts';
import { localDate } from '../ports/clock.ts';
import { loadSchema, noteUnknownKeys, schemasFolder } from '../schema/catalog.ts';
import { generatesSpecs } from '../schema/rules/graph.ts';
import type { SchemaIds } from '../schema/rules/ids.ts';
import { draftSchemaCopy } from '../schema/write-copy.ts';
import { headCommit } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import { rulesLeftOut } from '../workflow/rules/check-machine.ts';
import { draftNotes, logEvent } from './change-log.ts';
import { freshUid } from './identity.ts';
import { activeChangeIds, defaultSchema, isLeftBehind } from './load-change.ts';
import { type ChangeWithState, startingState, stateFileOf } from './load-state.ts';
import { METADATA_FILE, REQUEST_FILE } from './rules/change-files.ts';
import { isStateful } from './rules/state.ts';
import { saveState } from './save-state.ts';
import { letIntoGit } from './stored/let-into-git.ts';

/** A change that was just made. */
export interface NewChange<Ids extends SchemaIds = SchemaIds> {
  id: string;
  path: string;
  schema: Ids['name'];
  phase?: Ids['phases'];
}

export async function createChange(
  session: Session,
  id: string,
  { schema: schemaName, request }: { schema?: string; request?: string } = {},
): Promise<NewChange> {
  if (id === 'archive' || !isSlug(id, 200)) {
    const likely = id
      .slice(0, 200)
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join('-');
    const fix = `Use up to 200 lower-case letters and digits in groups joined by hyphens, such as "${likely && likely !== 'archive' ? likely : 'add-export'}".`;
    refuse(error('change-name', `"${id}" cannot be the id of a change.`, { fix }));
  }
  await configOf(session);
  const folder = `${session.changesFolder}/${id}`;
  if (
    ((await session.files.kind(folder)) && !(await isLeftBehind(session, id))) ||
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
  session.note(rulesLeftOut(schema, session.env.guards, loaded.file));
  const skips = schema.artifacts.some(generatesSpecs) ? '' : 'skip_specs: true\n';
  const created = localDate(session.env.clock);
  const namesake = `${session.archiveFolder}/${created}-${id}`;
  if ((await session.files.kind(session.archiveFolder)) === 'directory' && (await session.files.kind(namesake))) {
    const message = `The archive already has "${created}-${id}", so this change cannot be archived or given up today.`;
    const fix =
      'To end it today, rename its folder. To go on with the earlier one, delete this one and call unarchive.';
    session.note([warning('archive-exists', message, { file: namesake, fix })]);
  }
  const uid = await freshUid(session, folder, created);
  await session.files.write(
    `${folder}/${METADATA_FILE}`,
    `schema: ${yamlScalar(name)}\ncreated: ${created}\nuid: ${uid}\n${skips}`,
  );
  if (request?.trim()) await session.files.write(`${folder}/${REQUEST_FILE}`, `${request.trim()}\n`);
  const state = isStateful(schema) ? await startingState(session, schema, await headCommit(session)) : {};
  if (await draftSchemaCopy(session, loaded)) {
    const place = { file: `${schemasFolder(session)}/${name}`, fix: 'Commit it with the change. It needs no review.' };
    session.note([
      info('schema-copied', `A copy of "${name}" was written, so that the OpenSpec CLI can read the change.`, place),
    ]);
  }
  const change: ChangeWithState = {
    id,
    folder,
    metadata: { schema: name },
    loaded,
    schema,
    state,
    record: null,
    stateFile: await stateFileOf(session, { folder, schema }),
  };
  await draftNotes(session, isStateful(schema) ? await saveState(session, change, state) : change, 'created');
  await letIntoGit(session, change);
  await logEvent(session, change, { event: 'start', detail: `Created with the schema ${name}` });
  return { id, path: folder, schema: name, ...(schema.phases.length > 0 && { phase: String(state.phase) }) };
}
