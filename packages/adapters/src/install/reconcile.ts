// Brings the files on disk to what was rendered, and keeps what the user edited.

import { attempt, byCodeUnit, dirname, isWithin, refuse, type Session } from '@specrail/core/internal';
import { BIN } from '../hooks/installed.ts';
import type { RenderedBlock, Rendering } from '../platforms/output.ts';
import { loadsPlugin } from '../platforms/registration.ts';
import { reconcileBlock, withoutBlock } from './blocks.ts';
import { error, warning } from './codes.ts';
import { reconcileFile } from './files.ts';
import { textHash } from './fingerprint.ts';
import { dataFolders, gitBlocks, prettierBlock } from './ignore-blocks.ts';
import type { InstallRecord, Reconciled } from './records.ts';
import { loadEditor, reconcileSettings } from './settings.ts';

type InstalledRecords = Pick<InstallRecord, 'files' | 'blocks' | 'settings'>;

type Decide<Wanted, Written> = (
  text: string | null,
  wanted: Wanted | undefined,
  written: Written | undefined,
  path: string,
) => Reconciled<Written> | Promise<Reconciled<Written>>;

/** Drafts the step from what was written before to the rendering, and gives the new records. */
export async function reconcile(
  session: Session,
  rendering: Rendering,
  before: InstalledRecords,
  { overwrite, prettierIgnore = true }: { overwrite: boolean; prettierIgnore?: boolean },
): Promise<InstalledRecords> {
  const options = { overwrite, hash: textHash(session.env) };
  const settings = await reconcileEach(session, rendering.settings, before.settings, async (text, wanted, written) =>
    reconcileSettings(text, wanted, written, options, await loadEditor(wanted?.syntax ?? written?.syntax ?? 'json')),
  );
  const filesIn = (isInBin: boolean): InstalledRecords['files'] =>
    Object.fromEntries(Object.entries(before.files).filter(([path]) => isWithin(BIN, path) === isInBin));
  const reconcileFiles = (isInBin: boolean): Promise<InstalledRecords['files']> =>
    reconcileEach(
      session,
      rendering.files.filter(({ path }) => isWithin(BIN, path) === isInBin),
      filesIn(isInBin),
      (text, wanted, written, path) => reconcileFile(path, text, wanted, written, options),
    );
  const documents = await reconcileFiles(false);
  // The files that still register a hook or the server.
  const registering = Object.keys(settings);
  for (const path of Object.keys(documents)) {
    const text = await attempt(() => session.files.textAsIs(path));
    if (text.ok && loadsPlugin(text.value ?? '')) registering.push(path);
  }
  const isLeaving = rendering.files.length === 0;
  // A hook that is still registered would block every write once its program had gone.
  const programs = isLeaving && registering.length > 0 ? filesIn(true) : await reconcileFiles(true);
  const files = { ...documents, ...programs };

  const wanted = await placeBlocks(session, rendering.blocks);
  if (!isLeaving || registering.length > 0) wanted.push(...gitBlocks(await usersIgnoreRules(session), registering));
  if (!isLeaving && prettierIgnore)
    wanted.push(prettierBlock([...Object.keys(files), ...Object.keys(settings), ...dataFolders(session.env)]));
  const blocks = await reconcileEach(session, wanted, before.blocks, (text, block, written, path) =>
    reconcileBlock(block?.path ?? path, text, block, written, options),
  );
  return { files, blocks, settings };
}

/** The root's `.gitignore`, less our block. */
async function usersIgnoreRules({ files }: Session): Promise<string> {
  const bytes = await attempt(() => files.bytes('.gitignore'));
  const text = bytes.ok && bytes.value ? new TextDecoder().decode(bytes.value) : '';
  return withoutBlock(text);
}

/** One file's trouble is a warning, and the others are still written. */
async function reconcileEach<Wanted extends { path: string }, Written>(
  session: Session,
  outputs: Wanted[],
  before: { [path: string]: Written },
  decide: Decide<Wanted, Written>,
): Promise<{ [path: string]: Written }> {
  const skipping = async (file: string, work: () => Promise<unknown>): Promise<void> => {
    const { diagnostics } = await attempt(work);
    session.note(
      diagnostics.map(({ message, line, fix }) =>
        warning('file-skipped', `${message} It was left as it is.`, { file, line, fix }),
      ),
    );
  };
  // Projects often link one client's folder or rule file to another's.
  const wanted = new Map<string, Wanted>();
  for (const output of outputs) {
    await skipping(output.path, async () => {
      const path = await session.files.realPath(output.path);
      wanted.set(path, { ...wanted.get(path), ...output });
    });
  }
  const records = new Map(Object.entries(before));
  for (const path of new Set([...records.keys(), ...wanted.keys()])) {
    await skipping(path, async () => {
      const written = records.get(path);
      const { text, record, kept } = await decide(await session.files.textAsIs(path), wanted.get(path), written, path);
      if (text !== null) await refuseIfBlocked(session, path);
      await session.files.write(path, text);
      if (record === undefined) records.delete(path);
      else records.set(path, record);
      const why = written === undefined ? 'was not written by specrail' : 'was edited by hand';
      const fix = `Pass "overwrite: true" to ${wanted.has(path) ? 'replace' : 'remove'} it.`;
      session.note(kept.map((what) => warning('file-kept', `${what} ${why}, and was kept.`, { file: path, fix })));
    });
  }
  return Object.fromEntries([...records].sort(([a], [b]) => byCodeUnit(a, b)));
}

/** The applier would refuse the whole plan for this, as when `.clinerules` is a file. */
async function refuseIfBlocked({ files }: Session, path: string): Promise<void> {
  for (let at = path; at; at = dirname(at)) {
    const kind = await files.kind(at);
    if (kind === (at === path ? 'directory' : 'file')) {
      refuse(
        error('file-skipped', `The ${kind} "${at}" is in the way.`, { fix: 'Move it, then make the call again.' }),
      );
    }
  }
}

/** A new rule file would hide the user's own from a client that reads only the first that it finds. */
async function placeBlocks({ files }: Session, blocks: RenderedBlock[]): Promise<RenderedBlock[]> {
  const present = new Set<string>();
  for (const path of blocks.flatMap(({ firstOf = [] }) => firstOf)) {
    const kind = await attempt(() => files.kind(path));
    if (!kind.ok || kind.value === 'file') present.add(path);
  }
  const place = ({ path, firstOf }: RenderedBlock): string => firstOf?.find((one) => present.has(one)) ?? path;
  // The files that this call makes count too, or the next call would choose differently.
  for (const path of blocks.map(place)) present.add(path);
  return blocks.map((block) => ({ ...block, path: place(block) }));
}
