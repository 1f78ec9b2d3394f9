// The files that guards can look at, and the hashes that show whether a document was rewritten.

import { DATA_FOLDER, isWithin } from '../base/paths.ts';
import { error } from '../base/report.ts';
import { attempt, type Diagnostic, refuse } from '../base/result.ts';
import { decode } from '../base/text.ts';
import { meaningOf, unticked } from '../proofs/rules/meaning.ts';
import { guardCalls } from '../schema/rules/guard-uses.ts';
import { scopeOf } from '../schema/rules/path-patterns.ts';
import { filesMatching } from '../store/file-search.ts';
import type { Session } from '../store/session.ts';
import { OTHER_KEYS, type OtherKeys, orUnknown, Unknown } from '../workflow/rules/facts.ts';
import type { ChangeWithState } from './load-state.ts';
import { fileOf } from './rules/guarded-paths.ts';
import { fieldPaths } from './rules/state.ts';

/** The keys that an archive writes into documents. */
const stampKeys = ({ schema }: Pick<ChangeWithState, 'schema'>): string[] =>
  Object.values(schema.archive?.stamp ?? {}).flatMap((stamp) => Object.keys(stamp));

/** A document as proofs see it. */
export interface Document {
  hash: string;
  /** Null for a file that is not text. */
  text: string | null;
  units: string[];
  /** Whether one of these stored hashes is of this document. Release 0.1 hashed its text, layout and all. */
  isAmong(hashes: readonly (string | undefined)[]): boolean;
}

export function documentOf({ env }: Session, change: ChangeWithState, path: string, text: string): Document {
  const units = meaningOf(path, text, stampKeys(change));
  const hash = env.sha256(units.join('\n'));
  return { hash, text, units, isAmong: (all) => all.includes(hash) || all.includes(env.sha256(unticked(path, text))) };
}

/** Null when there is no such file. */
export function readDocument(session: Session, change: ChangeWithState, path: string): Promise<Document | null> {
  return session.once(`document ${path}`, async () => {
    const bytes = await session.files.bytes(path);
    const text = bytes && decode(bytes);
    if (text !== null) return documentOf(session, change, path, text);
    const hash = bytes && session.env.sha256(bytes);
    return hash ? { hash, text, units: [], isAmong: (all: readonly unknown[]) => all.includes(hash) } : null;
  });
}

/** The change's text files, and those that its fields and guards name. */
async function guardedPaths(session: Session, change: ChangeWithState): Promise<Set<string>> {
  const { folder, schema } = change;
  const data = `${folder}/${DATA_FOLDER}`;
  const named = guardCalls(schema)
    .map(([call]) => call.with?.path)
    .filter((path) => typeof path === 'string');
  return new Set([
    ...(await session.files.files(folder))
      .map((path) => `${folder}/${path}`)
      .filter((path) => /\.(?:md|markdown|txt|json|ya?ml)$/i.test(path)),
    ...(await session.files.list(data)).map(({ name }) => `${data}/${name}`).filter((path) => path.endsWith('.json')),
    ...fieldPaths(schema, change.state).map(([, path]) => path),
    ...named.flatMap((path) => fileOf(scopeOf(change), { path }) ?? []),
  ]);
}

/**
 * A file that is there and cannot be read is unknown, since a guard may pass on one that is absent. So is one that
 * was not looked for.
 */
export async function guardedFiles(
  session: Session,
  change: ChangeWithState,
): Promise<Record<string, string | Unknown>> {
  const { folder } = change;
  const wanted = await guardedPaths(session, change);
  // Built-in guards look only at the files that a field or an argument names.
  const hasOwnGuards = Object.keys(session.env.guards).length > 0;
  const inFolder = (hasOwnGuards ? await session.files.files(folder) : []).map((path) => `${folder}/${path}`);
  const files: Record<string, string | Unknown> = {};
  const binaries = new Map<string, Unknown>();
  for (const path of new Set([...wanted, ...inFolder])) {
    const text = orUnknown(
      await attempt(() => (wanted.has(path) ? session.files.text(path) : textIfText(session, path))),
    );
    // A picture in the folder must not stop a guard that goes through all the texts.
    if (text instanceof Unknown && !wanted.has(path)) binaries.set(path, text);
    else if (text !== null) files[path] = text;
  }
  const otherKeys: OtherKeys = (key) => {
    const path = fileOf(scopeOf(change), { path: key });
    if (path === undefined || wanted.has(path)) return path;
    const isListed = isWithin(folder, path) && !path.slice(folder.length).includes('/.');
    return binaries.get(path) ?? (isListed ? path : new Unknown([notGathered(path)]));
  };
  return Object.assign(files, { [OTHER_KEYS]: otherKeys });
}

const PEEK_BYTES = 8000;

/** As git does, it takes a zero byte near the start for the sign of a binary file, and reads no further. */
async function textIfText({ files }: Session, file: string): Promise<string | null> {
  if (!(await files.bytes(file, PEEK_BYTES))?.includes(0)) return files.text(file);
  return refuse(error('not-utf8', 'This file is not UTF-8 text.', { file, fix: 'If it is text, save it as UTF-8.' }));
}

const notGathered = (file: string): Diagnostic =>
  error('fact-unknown', 'A guard asked for this file, which is not among its facts.', {
    file,
    fix: 'In the schema, name the file as "path" in the "with" of that guard.',
  });

/** Each file that can speak of the work: the guarded ones, and all of an artifact that follows it. */
export async function reportDocuments(session: Session, change: ChangeWithState) {
  const paths = new Set(
    [...(await guardedPaths(session, change))].filter((path) => !path.includes(`/${DATA_FOLDER}/`)),
  );
  for (const { generates } of change.schema.artifacts.filter(({ after }) => after))
    for (const path of await filesMatching(session, change.folder, generates)) paths.add(path);
  const documents = new Map<string, Document>();
  for (const path of paths) {
    const read = await attempt(() => readDocument(session, change, path));
    // A file that cannot be read does not show that anything was written anew.
    const document = read.ok ? read.value : documentOf(session, change, path, path);
    if (document) documents.set(path, document);
  }
  return documents;
}

/** The files that say the same as when the work was sent back. */
export async function staleReportFiles(session: Session, change: ChangeWithState): Promise<string[]> {
  const stale = change.record?.staleReports ?? [];
  const documents = stale.length > 0 ? [...(await reportDocuments(session, change))] : [];
  return documents.flatMap(([path, document]) => (document.isAmong(stale) ? path : []));
}
