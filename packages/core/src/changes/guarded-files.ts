// The files that guards can look at, and the hashes that show whether a document was rewritten.

import { DATA_FOLDER, isWithin } from '../base/paths.ts';
import { error } from '../base/report.ts';
import { attempt, type Diagnostic, refuse } from '../base/result.ts';
import { applyEdits, decode, plainText } from '../base/text.ts';
import { parseTasks } from '../markdown/tasks.ts';
import { guardCalls } from '../schema/rules/guard-uses.ts';
import { scopeOf } from '../schema/rules/path-patterns.ts';
import { filesMatching } from '../store/file-search.ts';
import type { Session } from '../store/session.ts';
import { OTHER_KEYS, type OtherKeys, orUnknown, Unknown } from '../workflow/rules/facts.ts';
import type { ChangeWithState } from './load-state.ts';
import { fileOf } from './rules/file-guards.ts';
import { fieldPaths } from './rules/state.ts';

/** Line ends, a byte-order mark and ticked boxes do not change what a document says. */
export function textHash({ env }: Session, path: string, text: string): string {
  const plain = plainText(text);
  const boxes = parseTasks([{ path, text: plain }]).tasks.map(({ box }) => ({ ...box, text: ' ' }));
  return env.sha256(applyEdits(plain, boxes).trim());
}

/** Null when there is no such file. */
export async function fileHash(session: Session, path: string): Promise<string | null> {
  const bytes = await session.files.bytes(path);
  const text = bytes && decode(bytes);
  return text === null ? bytes && session.env.sha256(bytes) : textHash(session, path, text);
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
  const hasOwnGuards = Object.values(session.env.guards).some(({ reads }) => !reads);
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

/** The hash of each file that can speak of the work: the guarded ones, and all of an artifact that follows it. */
export async function reportHashes(session: Session, change: ChangeWithState): Promise<Map<string, string>> {
  const paths = new Set(
    [...(await guardedPaths(session, change))].filter((path) => !path.includes(`/${DATA_FOLDER}/`)),
  );
  for (const { generates } of change.schema.artifacts.filter(({ after }) => after))
    for (const path of await filesMatching(session, change.folder, generates)) paths.add(path);
  const hashes = new Map<string, string>();
  for (const path of paths) {
    const hash = await attempt(() => fileHash(session, path));
    // A file that cannot be read does not show that anything was written anew.
    if (!hash.ok || hash.value) hashes.set(path, (hash.ok && hash.value) || session.env.sha256(path));
  }
  return hashes;
}

/** The files that are unchanged since the work was sent back. */
export async function staleReportFiles(session: Session, change: ChangeWithState): Promise<string[]> {
  const stale = new Set(change.record?.staleReports);
  const hashes = stale.size > 0 ? [...(await reportHashes(session, change))] : [];
  return hashes.flatMap(([path, hash]) => (stale.has(hash) ? path : []));
}
