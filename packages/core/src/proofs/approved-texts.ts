// Shows what has changed in the documents of an approval.

import * as z from 'zod/mini';
import { shortDiff } from '../base/diff.ts';
import { sha256 } from '../base/hash.ts';
import { parseJson } from '../base/json.ts';
import { attempt } from '../base/result.ts';
import { clip } from '../base/text.ts';
import { documentOf } from '../changes/guarded-files.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import type { Binding } from '../changes/rules/record.ts';
import { localFolderOf } from '../changes/rules/uid.ts';
import { askGit, repository } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import { type Documents, pathNow } from './binding.ts';
import { unticked } from './rules/meaning.ts';

const textsShape = z.object({ version: z.literal(1), texts: z.record(z.string(), z.string()) });

const [LONGEST_KEPT, MOST_VERSIONS, MOST_SHOWN] = [1024 * 1024, 20, 2000];

const copyOf = ({ folder }: ChangeWithState, approval: string): string =>
  `${localFolderOf(folder)}/approved-${sha256(approval).slice(0, 8)}.json`;

/** What was approved may never be committed, so this checkout keeps a copy. */
export async function draftApprovedTexts(
  session: Session,
  change: ChangeWithState,
  approval: string,
  documents: Documents,
) {
  const texts = [...documents].flatMap(([path, { text }]) => (text === null ? [] : [[path, text]]));
  const copy = JSON.stringify({ version: 1, texts: Object.fromEntries(texts) });
  if (texts.length > 0 && copy.length <= LONGEST_KEPT) await session.files.write(copyOf(change, approval), copy);
}

async function textWith(session: Session, change: ChangeWithState, approval: string, path: string, hash: string) {
  const fits = (text: string): boolean => documentOf(session, change, path, text).isAmong([hash]);
  const copy = await attempt(() => session.files.text(copyOf(change, approval)));
  const kept = textsShape.safeParse(copy.ok && copy.value && parseJson(copy.value)).data?.texts[path];
  if (kept !== undefined && fits(kept)) return kept;
  const repo = await repository(session);
  const history = await askGit(async () => (repo.ok ? repo.value?.git.history([path], MOST_VERSIONS) : undefined));
  return history.ok ? history.value?.get(path)?.find(({ text }) => fits(text))?.text : undefined;
}

/** The edits of those changed documents whose approved text can be found. */
export async function diffSince(
  session: Session,
  change: ChangeWithState,
  { approval, binding, changed }: { approval: string; binding: Binding; changed: readonly string[] },
  documents: Documents,
): Promise<string> {
  const bound = new Map(Object.entries(binding.files).map((entry) => [pathNow(session, change, entry[0]), entry]));
  const shown: string[] = [];
  for (const path of changed.filter((one) => bound.has(one) || documents.has(one))) {
    const [then, now] = [bound.get(path), documents.get(path)];
    const old = then ? await textWith(session, change, approval, ...then) : '';
    if (old === undefined || now?.text === null) continue;
    const plain = (text = ''): string => text && `${unticked(path, text)}\n`;
    shown.push(clip([`--- ${path}`, ...shortDiff(plain(old), plain(now?.text))].join('\n'), MOST_SHOWN));
  }
  return clip(shown.join('\n'), 2 * MOST_SHOWN);
}
