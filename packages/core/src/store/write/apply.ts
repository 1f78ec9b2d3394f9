// The one applier: it writes a plan wholly or not at all.

import { dirname, projectPath, WORK_FOLDER } from '../../base/paths.ts';
import { error } from '../../base/report.ts';
import { type Diagnostic, defined, refuse } from '../../base/result.ts';
import { newClaim, takeClaim } from '../claim.ts';
import { isHollow } from '../folder-contents.ts';
import type { Store } from '../lock.ts';
import type { Plan } from '../plan.ts';
import { Reader } from '../reader.ts';
import {
  closeJournal,
  JOURNAL,
  type Journal,
  journalText,
  pruneFolders,
  stage,
  touchedFolders,
  undo,
  writablePath,
} from './journal.ts';
import { moveFolder } from './move.ts';

const stale = (file: string): Diagnostic =>
  error('plan-stale', 'This has changed since the plan was made.', { file, fix: 'Make the plan again.' });

/** Refuses a plan whose other inputs have changed. `applyPlan` checks the files that it replaces. */
export async function checkInputs({ fs, sha256 }: Store, plan: Plan): Promise<void> {
  const reader = new Reader(fs);
  const changed: string[] = [];
  for (const [path, expected] of Object.entries(plan.reads)) {
    const bytes = await reader.bytes(projectPath(path));
    if ((bytes && sha256(bytes)) !== expected) changed.push(path);
  }
  for (const [folder, found] of Object.entries(plan.searches))
    if ((await reader.files(projectPath(folder))).join('\0') !== found.join('\0')) changed.push(folder);
  if (changed.length > 0) refuse(changed.map(stale));
}

/**
 * The one writer. It needs the lock. New text is staged and made durable beside a journal of the old, and
 * only then renamed into place, so a failure or a kill at any call leaves whole files and a way back.
 */
export async function applyPlan(store: Store, plan: Plan): Promise<void> {
  if (plan.steps.length === 0) return;
  const { fs } = store;
  const { journal, texts } = await prepare(store, plan);
  let hasBegun = false;
  try {
    await stage(fs, journalText(journal), undefined, JOURNAL);
    const staged = new Map<string, string>();
    for (const { path, mode } of journal.files) {
      const text = texts.get(path);
      if (text !== undefined) staged.set(path, await stage(fs, text, mode));
    }
    await fs.flush([JOURNAL, ...staged.values(), WORK_FOLDER, '']);
    for (const folder of journal.folders) await fs.makeFolder(folder);
    if (journal.claim) await takeClaim(store, journal.claim);
    // Editors take no lock, and the flush and the claim took time.
    await checkUnchanged(store, journal);
    hasBegun = true;
    for (const { path } of journal.files) {
      const source = staged.get(path);
      await (source ? fs.rename(source, path) : fs.remove(path));
    }
    for (const move of [...journal.moves]) await moveFolder(fs, journal, move);
    await fs.flush(touchedFolders(journal));
  } catch (failure) {
    // If undoing fails too, the journal stays and the next call tries again.
    await (hasBegun ? undo(store, journal) : Promise.resolve())
      .then(() => closeJournal(fs, journal))
      .catch(() => undefined);
    throw failure;
  }
  // The plan has applied. What a failure here leaves behind, the next call clears.
  const tidy = (): Promise<void> => pruneFolders(fs, journal).then(() => closeJournal(fs, journal));
  await tidy()
    .catch(tidy)
    .catch(() => undefined);
}

async function prepare({ fs, sha256 }: Store, plan: Plan): Promise<{ journal: Journal; texts: Map<string, string> }> {
  const reader = new Reader(fs);
  const journal: Journal = { version: 1, files: [], moves: [], folders: [] };
  const texts = new Map<string, string>();
  const folders = new Set<string>();
  const taken = (file: string): never =>
    refuse(error('path-taken', 'This is in the way of a write.', { file, fix: 'Move it, or remove it.' }));
  const needFolder = async (folder: string): Promise<void> => {
    if (folders.has(folder) || (await reader.kind(folder)) === 'directory') return;
    if (await reader.kind(folder)) taken(folder);
    await needFolder(dirname(folder));
    folders.add(folder);
  };
  const target = async (given: string): Promise<string> => {
    const path = await writablePath(reader, given);
    await needFolder(dirname(path));
    return path;
  };

  for (const step of plan.steps) {
    const path = await target(step.path);
    if (step.kind === 'move') {
      const to = await target(step.to);
      if (!(await reader.kind(path))) refuse(stale(step.path));
      if ((await fs.stat(to)) && !(await isHollow(fs, to))) taken(step.to);
      journal.moves.push({ path, to });
      continue;
    }
    if ((await reader.kind(path)) === 'directory') taken(step.path);
    const before = await reader.text(path);
    if ((before === null ? null : sha256(before)) !== step.expect) refuse(stale(step.path));
    if (step.kind === 'write' && texts.has(path)) {
      // Two names for one file: equal writes are one, and others would lose the first.
      if (texts.get(path) === step.text) continue;
      taken(step.path);
    }
    if (step.kind === 'write') texts.set(path, step.text);
    const mode = before === null ? undefined : (await fs.stat(path))?.mode;
    journal.files.push(defined({ path, before, after: step.kind === 'write' ? sha256(step.text) : null, mode }));
  }
  if (plan.claim !== undefined) journal.claim = newClaim(fs, await target(plan.claim));
  journal.folders = [...folders];
  return { journal, texts };
}

async function checkUnchanged({ fs }: Store, { files }: Journal): Promise<void> {
  const reader = new Reader(fs);
  for (const { path, before } of files) if ((await reader.text(path)) !== before) refuse(stale(path));
}
