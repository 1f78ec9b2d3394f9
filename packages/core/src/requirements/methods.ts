import { asWarnings, defined, type Result } from '../base/result.ts';
import { activeChangeIds } from '../changes/load-change.ts';
import { loadTracked } from '../changes/load-state.ts';
import { readStatus } from '../changes/read-status.ts';
import type { Status } from '../changes/rules/artifact-status.ts';
import type { Metadata } from '../config/rules/config-shapes.ts';
import { exportedFiles, findSchema, loadSchema, schemaNames } from '../schema/catalog.ts';
import type { Schema } from '../schema/rules/definition.ts';
import { graphOf } from '../schema/rules/graph.ts';
import type { Environment } from '../store/environment.ts';
import { leniently } from '../store/lenient.ts';
import { read, type Session } from '../store/session.ts';
import { readDeltas } from './read-deltas.ts';
import { capabilitiesIn, requireSpec, specPath } from './read-specs.ts';
import { type Delta, describeDelta } from './rules/grammar/delta.ts';
import { describeSpec, purposeOf, type Spec } from './rules/grammar/spec.ts';

/** A change with its deltas. */
export interface ChangeDetails extends Status {
  archived: boolean;
  metadata: Metadata;
  deltas: (Delta & { capability: string; path: string })[];
}

/** One row of `listSpecs`. */
export interface SpecSummary {
  id: string;
  path: string;
  purpose: string;
  requirements: number;
}

/** One row of `listSchemas`. */
export interface SchemaSummary {
  name: string;
  description?: string;
  /** Absent for a schema that the caller supplied. */
  path?: string;
  /** In build order. */
  artifacts: string[];
  phases: string[];
}

export interface ListingMethods {
  /** The active changes, or the archived ones under their dated names. */
  listChanges(options?: { archived?: boolean }): Promise<Result<{ id: string; path: string }[]>>;
  /** An active or archived change, with the requirements of its deltas. */
  showChange(id: string): Promise<Result<ChangeDetails>>;
  /** Every capability, with its Purpose and its number of requirements. */
  listSpecs(): Promise<Result<SpecSummary[]>>;
  /** A spec's requirements and scenarios, with their names and lines. */
  showSpec(id: string): Promise<Result<Spec & { id: string; path: string }>>;
  /** The project's schemas and the supplied ones. One that does not load is a warning. */
  listSchemas(): Promise<Result<SchemaSummary[]>>;
  /** A schema with `extends` resolved. */
  showSchema(name: string): Promise<Result<Schema>>;
  /** The files of a schema's folder in the form that the OpenSpec CLI loads, templates included. */
  exportSchema(name: string): Promise<Result<Record<string, string>>>;
}

export const listingMethods = (env: Environment): ListingMethods => ({
  listChanges: (options) =>
    read(env, async (session) => {
      const folder = options?.archived ? session.archiveFolder : session.changesFolder;
      const ids = await (options?.archived ? session.files.folders(folder) : activeChangeIds(session));
      if (ids.length === 0) await session.config();
      return ids.map((id) => ({ id, path: `${folder}/${id}` }));
    }),
  showChange: (id) =>
    read(env, async (session) => {
      const change = await loadTracked(session, id, { orArchived: true });
      const { targets, diagnostics } = await readDeltas(session, change);
      session.note(asWarnings([...diagnostics, ...targets.flatMap(({ delta }) => delta.diagnostics)]));
      const deltas = targets.map(({ capability, delta }) => ({
        capability,
        path: delta.file as string,
        ...describeDelta(delta),
      }));
      const archived = change.folder.startsWith(`${session.archiveFolder}/`);
      return { ...(await readStatus(session, change)), archived, metadata: structuredClone(change.metadata), deltas };
    }),
  listSpecs: () =>
    read(env, async (session) => {
      const ids = await capabilitiesIn(session, session.specsFolder);
      if (ids.length === 0) await session.config();
      return readable(session, ids, async (id) => {
        const spec = await requireSpec(session, id);
        return { id, path: specPath(session, id), purpose: purposeOf(spec), requirements: spec.requirements.length };
      });
    }),
  showSpec: (id) =>
    read(env, async (session) => {
      const spec = await requireSpec(session, id);
      session.note(asWarnings(spec.diagnostics));
      return { id, path: spec.file as string, ...describeSpec(spec) };
    }),
  listSchemas: () =>
    read(env, async (session) =>
      readable(session, await schemaNames(session), async (name) => {
        const { schema, file } = await loadSchema(session, name);
        const ids = (list: { id: string }[]): string[] => list.map(({ id }) => id);
        return defined({
          name,
          description: schema.description,
          path: file,
          artifacts: ids(graphOf(schema).order),
          phases: ids(schema.phases),
        });
      }),
    ),
  showSchema: (name) =>
    read(env, async (session) => {
      const { schema } = await loadSchema(session, name);
      session.note((await findSchema(session, name)).diagnostics);
      return schema;
    }),
  exportSchema: (name) => read(env, async (session) => exportedFiles(await loadSchema(session, name))),
});

/** One item that cannot be read does not hide the others. */
async function readable<T>(
  session: Session,
  ids: readonly string[],
  describe: (id: string) => Promise<T>,
): Promise<T[]> {
  const rows: T[] = [];
  for (const id of ids) await leniently(session, async () => rows.push(await describe(id)));
  return rows;
}
