import { refuse } from '../base/result.ts';
import { applyEdits, decode, plainText, quoteAll } from '../base/text.ts';
import type { Tracked } from '../changes/load-state.ts';
import { filesMatching, readStatus } from '../changes/read-status.ts';
import { isSettled } from '../changes/rules/artifact-status.ts';
import { fieldsOf } from '../changes/rules/state.ts';
import { changedSince } from '../changes/source.ts';
import { parseTasks } from '../markdown/tasks.ts';
import { expandPath, matchesAny, scopeOf } from '../schema/rules/path-patterns.ts';
import type { Session } from '../store/session.ts';
import { error } from '../workflow/codes.ts';
import type { ApprovalFact } from '../workflow/rules/facts.ts';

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

/** The files that an approval covers, each with its hash. */
async function coveredFiles(session: Session, change: Tracked, approval: string): Promise<Record<string, string>> {
  const hashes: Record<string, string> = {};
  for (const pattern of change.schema.approvals?.[approval]?.covers ?? []) {
    const expanded = expandPath(pattern, scopeOf(change)) ?? '';
    const folder = pattern.startsWith('$change/')
      ? change.folder
      : expanded.slice(0, Math.max(0, expanded.indexOf('/')));
    const isField = /^\$\w+$/.test(pattern);
    for (const path of isField || !folder
      ? [expanded]
      : await filesMatching(session, folder, expanded.slice(folder.length + 1))) {
      const hash = await fileHash(session, path);
      if (hash) hashes[path] = hash;
    }
  }
  return hashes;
}

/** What a yes would be bound to. A yes to files that are not there would be a yes to nothing, unless the change can do without them. */
export async function filesToApprove(session: Session, change: Tracked, id: string): Promise<Record<string, string>> {
  const files = await coveredFiles(session, change, id);
  const { covers = [], source } = change.schema.approvals?.[id] ?? {};
  if (source || Object.keys(files).length > 0) return files;
  const unneeded = (await readStatus(session, change)).artifacts.filter(isSettled);
  const mayBeAbsent = (pattern: string): boolean =>
    fieldsOf(change.schema)[pattern.slice(1)]?.optional === true ||
    unneeded.some(({ generates, files }) => files.length === 0 && matchesAny([pattern], generates, scopeOf(change)));
  if (covers.every(mayBeAbsent)) return files;
  const fix = 'Write them first. In the schema, a path starts at the project root, or with "$change/".';
  return refuse(error('approval-empty', `"${id}" covers ${quoteAll(covers)}, and no such file exists.`, { fix }));
}

export async function approvalFacts(session: Session, change: Tracked): Promise<Record<string, ApprovalFact>> {
  const facts: Record<string, ApprovalFact> = {};
  for (const [id, { files, source: mark, by, via, at }] of Object.entries(change.record?.approvals ?? {})) {
    const now = await coveredFiles(session, change, id);
    const documents = Object.keys({ ...files, ...now }).filter((path) => files[path] !== now[path]);
    facts[id] = {
      by,
      via,
      at,
      changed: mark ? [...documents, ...(await changedSince(session, change, mark))] : documents,
    };
  }
  return facts;
}
