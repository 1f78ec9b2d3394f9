// Reads the QA rounds and task loops that release 0.1 stored, as the first entries of today's logs.

import * as z from 'zod/mini';
import { DATA_FOLDER, join } from '../../../base/paths.ts';
import { splitLines } from '../../../base/text.ts';
import { qaEntry } from '../../../qa/rules/fold-qa.ts';
import { issuesText, QA_ISSUES_FILE, QA_REPORT_FILE, reportText } from '../../../qa/rules/outputs.ts';
import { qaIssueShape, qaRunShape } from '../../../qa/rules/qa-record.ts';
import { loopEntry, loopPlaces, personalPart } from '../../../review/rules/fold-loop.ts';
import { stateShape } from '../../../review/rules/loop-state.ts';
import type { NewEntry } from '../../../store/rules/log-entries.ts';
import type { Session } from '../../../store/session.ts';
import { ownLocalFolder } from '../../identity.ts';
import { localFolderOf } from '../../rules/uid.ts';
import { dataIn, type Inherited, removeFiles } from './workflow.ts';

const qaRecordShape = z.extend(qaRunShape, { version: z.literal(1), issues: z.array(qaIssueShape) });

export async function oldQa(session: Session, folder: string): Promise<Inherited | null> {
  const file = dataIn(folder, 'qa.json');
  const record = await session.readStored(
    qaRecordShape,
    file,
    'Restore the file from git, or delete it and run QA again.',
  );
  if (!record) return null;
  return {
    entries: [qaEntry(record) as NewEntry],
    async clear() {
      await session.files.write(`${localFolderOf(folder)}/${QA_ISSUES_FILE}`, issuesText(record));
      await session.files.write(`${localFolderOf(folder)}/${QA_REPORT_FILE}`, reportText(record));
      await removeFiles(session, [file, `${folder}/${QA_ISSUES_FILE}`, `${folder}/${QA_REPORT_FILE}`]);
    },
  };
}

export const oldLoopFile = (owner: string, key: string): string => dataIn(owner, `review-${key}.json`);

export const oldLedgerFile = (owner: string, key: string): string => dataIn(owner, `review-${key}.md`);

export async function oldLoopKeys({ files }: Session, owner: string): Promise<string[]> {
  const names = (await files.list(join(owner, DATA_FOLDER))).map(({ name }) => name);
  return names.flatMap((name) => /^review-(.*)\.json$/.exec(name)?.[1] ?? []);
}

/** The change that has this loop in old files, if one does. */
export async function oldHolder(
  { files, changesFolder, archiveFolder }: Session,
  key: string,
): Promise<string | undefined> {
  for (const folder of [changesFolder, archiveFolder]) {
    const [holder] = await files.foldersWith(folder, oldLoopFile('', key));
    if (holder) return `${folder}/${holder}`;
  }
  return undefined;
}

export async function oldLoop(
  session: Session,
  owner: string,
  key: string,
): Promise<(Inherited & { plan: string; personal: ReturnType<typeof personalPart> }) | null> {
  const fix = 'Delete the file and start the review again. It resumes from the ledger.';
  const state = await session.readStored(stateShape, oldLoopFile(owner, key), fix);
  if (!state) return null;
  const ledger = await session.files.textAsIs(oldLedgerFile(owner, key));
  const lines = ledger ? splitLines(ledger.trimEnd()).slice(1) : [];
  return {
    plan: state.plan,
    personal: personalPart(state),
    entries: [loopEntry(state, lines) as NewEntry],
    async clear() {
      const { ledgerFile, personalFile } = loopPlaces(
        owner && (await ownLocalFolder(session, owner)),
        key,
        state.plan,
        session.changesFolder,
      );
      await session.files.write(ledgerFile, ledger);
      await session.writeStored(personalFile, personalPart(state));
      await removeFiles(session, [oldLoopFile(owner, key), oldLedgerFile(owner, key)]);
    },
  };
}
