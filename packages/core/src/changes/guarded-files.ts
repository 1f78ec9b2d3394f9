// The files that guards can look at, and the hashes that show whether a document was rewritten.

import { DATA_FOLDER } from '../base/paths.ts';
import { attempt } from '../base/result.ts';
import { applyEdits, decode, plainText } from '../base/text.ts';
import { parseTasks } from '../markdown/tasks.ts';
import { guardCalls } from '../schema/rules/guard-uses.ts';
import { scopeOf } from '../schema/rules/path-patterns.ts';
import { filesMatching } from '../store/file-search.ts';
import type { Session } from '../store/session.ts';
import { orUnknown, type Unknown } from '../workflow/rules/facts.ts';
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

/** A file that is there and cannot be read is unknown, since a guard may pass on one that is absent. */
export async function guardedFiles(
  session: Session,
  change: ChangeWithState,
): Promise<Record<string, string | Unknown>> {
  const files: Record<string, string | Unknown> = {};
  for (const path of await guardedPaths(session, change)) {
    const text = orUnknown(await attempt(() => session.files.text(path)));
    if (text !== null) files[path] = text;
  }
  return files;
}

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
