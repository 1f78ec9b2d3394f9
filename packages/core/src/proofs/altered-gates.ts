// Finds the gates that a change has taken from its own schema, by an edit of the file or by a choice of its own.

import { orRefuse } from '../base/result.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { fieldsSetBy } from '../changes/rules/fold-record.ts';
import { fieldValueShape } from '../changes/rules/record.ts';
import { readRecord } from '../changes/stored/record.ts';
import { alteredByChange, readBaseline, readStart } from '../changes/work/baseline.ts';
import type { Versions } from '../changes/work/origins.ts';
import { schemaAsIn, schemasFolder } from '../schema/catalog.ts';
import type { Schema } from '../schema/rules/definition.ts';
import { guardsIn } from '../store/feature.ts';
import { askGit } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import { type Gates, gatesOf, type LiftedChoice, liftedChoices, loosened } from './rules/gates.ts';
import { readLocalStart } from './stored/local-start.ts';

/** What a change has altered in the rules of the schema that governs it. */
export interface AlteredGates {
  file: string;
  /** Names each rule to the user. */
  rules: string[];
  /** A hash of what they are now. */
  key: string;
}

interface SchemaEdit {
  before: Schema;
  altered: AlteredGates;
}

/** For a schema that no commit from before the change holds. */
async function notedSchema(session: Session, { folder, loaded }: ChangeWithState): Promise<Schema | undefined> {
  const start = await readStart(session, folder);
  const texts = start?.hasOwnSchema ? (await readLocalStart(session, folder)).schemas : start && {};
  return texts && schemaAsIn(session, loaded.name, async (path) => texts[path] ?? null);
}

/** Both versions are laid over the supplied schemas as they are now, so an upgrade or a refreshed copy alters nothing. */
export async function schemaEdit(session: Session, change: ChangeWithState): Promise<SchemaEdit | undefined> {
  const { loaded, folder } = change;
  // Most changes run on a supplied schema, and must not cost a run of git.
  if (loaded.ownFiles.length === 0 && !(await readStart(session, folder))?.hasOwnSchema) return undefined;
  const guards = Object.keys(await guardsIn(session.env));
  const gatesIn = (schema?: Schema): Gates => (schema ? gatesOf(schema, guards) : new Map());
  const versionsIn =
    (gates: Gates): Versions =>
    (key) =>
      gates.get(key)?.text ?? null;
  const baseline = await readBaseline(session, change);
  const schemaAt = (commit: string): Promise<Schema | undefined> =>
    session.once(`schema ${loaded.name} at ${commit}`, () =>
      schemaAsIn(session, loaded.name, async (path) => (await baseline?.git.readAt([{ commit, path }]))?.[0] ?? null),
    );
  const committed = baseline ? orRefuse(await askGit(() => schemaAt(baseline.commit))) : undefined;
  const before = committed ?? (await notedSchema(session, change));
  if (!before) return undefined;
  const [then, now] = [gatesIn(before), gatesIn(change.schema)];
  let keys = loosened(then, now);
  if (baseline && committed && keys.length > 0) {
    const at = async (commit: string): Promise<Versions> => versionsIn(gatesIn(await schemaAt(commit)));
    keys = orRefuse(await askGit(() => alteredByChange(session, change, baseline, { keys, now: versionsIn(now), at })));
  }
  if (keys.length === 0) return undefined;
  const labels = new Set(keys.flatMap((key) => (then.get(key) ?? now.get(key))?.label ?? []));
  // A guard that was edited has a new key, and the yes must be bound to that too.
  const content = [keys, [...now.values()].filter(({ label }) => labels.has(label))];
  const file = loaded.ownFiles[0] ?? `${schemasFolder(session)}/${loaded.name}/schema.yaml`;
  return {
    before,
    altered: { file, rules: [...labels], key: session.env.sha256(JSON.stringify(content)).slice(0, 16) },
  };
}

export async function changedChoices(session: Session, change: ChangeWithState): Promise<LiftedChoice[]> {
  const entries = change.record ? (await readRecord(session, change.folder))?.entries : undefined;
  const held = (entries ?? [])
    .flatMap(fieldsSetBy)
    .map(([field, value]) => ({ field, was: fieldValueShape.safeParse(value).data ?? null }));
  return liftedChoices(change.schema, change.state, held);
}
