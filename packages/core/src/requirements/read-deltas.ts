// Reads a change's deltas.

import { error, info, warning } from '../base/report.ts';
import { attempt, type Diagnostic, pushAll } from '../base/result.ts';
import { closest } from '../base/suggest.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { strayDeltaLine } from '../changes/read-status.ts';
import { isDeltaPath, METADATA_FILE } from '../changes/rules/change-files.ts';
import { applies } from '../changes/rules/state.ts';
import { generatesSpecs } from '../schema/rules/graph.ts';
import { capabilitiesIn } from '../store/file-search.ts';
import type { Session } from '../store/session.ts';
import { loadSpec, specPath } from './read-specs.ts';
import { type DeltaFile, readDelta } from './rules/grammar/delta.ts';
import { type Dialect, dialectOf } from './rules/grammar/dialect.ts';
import { keyOf } from './rules/grammar/document.ts';

/** One delta of a change, and the capability that it is for. */
export interface Target {
  /** As the main spec's folder spells it. */
  capability: string;
  delta: DeltaFile;
  /** The capability's name before its folder was moved, where the caller knows of that. */
  former?: string;
}

export interface Deltas {
  targets: Target[];
  diagnostics: Diagnostic[];
}

/** Reads a change's deltas, and reports every file under its `specs/` that would not be merged. */
export async function readDeltas(session: Session, change: ChangeWithState, partial = false): Promise<Deltas> {
  const { folder, schema, metadata } = change;
  const dialect = dialectOf(schema.spec);
  const paths = await session.files.files(`${folder}/specs`);
  const targets = new Map<string, Target>();
  const found: Diagnostic[] = [];
  for (const path of paths) {
    const file = `${folder}/specs/${path}`;
    const read = await attempt(async () => {
      if (!isDeltaPath(`specs/${path}`)) return pushAll(found, await checkStray(session, change, path));
      const capability = await existingSpelling(session, path.slice(0, path.lastIndexOf('/')), file, found);
      const other = targets.get(capability.normalize().toLowerCase());
      if (other)
        found.push(
          error('capability-clash', `This delta and ${other.delta.file} are for one capability.`, {
            file,
            fix: 'Join them.',
          }),
        );
      const delta = readDelta((await session.files.text(file)) ?? '', dialect, file, { partial });
      targets.set(capability.normalize().toLowerCase(), { capability, delta });
    });
    pushAll(found, read.diagnostics);
  }
  const metadataFile = `${folder}/${METADATA_FILE}`;
  if (metadata.skip_specs && paths.length > 0) {
    found.push(
      error('skip-specs', '"skip_specs" is set, but there are files under specs/.', {
        file: metadataFile,
        fix: 'Remove the setting, or the files.',
      }),
    );
  } else if (metadata.skip_specs)
    found.push(info('skip-specs', 'The change has no deltas on purpose.', { file: metadataFile }));
  else if (targets.size === 0 && found.length === 0) {
    const asking = schema.artifacts.filter((artifact) => generatesSpecs(artifact) && applies(artifact, change.state));
    const fix = `Write specs/<capability>/spec.md. If no behaviour changes, set the field "skip_specs" to true.`;
    const message = 'The change has no deltas.';
    if (asking.some(({ optional }) => !optional)) found.push(error('no-deltas', message, { file: folder, fix }));
    else if (asking.length > 0) found.push(info('no-deltas', message, { file: folder }));
  }
  return { targets: [...targets.values()], diagnostics: found };
}

async function checkStray(session: Session, { folder, schema }: ChangeWithState, path: string): Promise<Diagnostic[]> {
  const file = `${folder}/specs/${path}`;
  const kind = await session.files.kind(file);
  if (kind === 'directory')
    return [
      error('delta-misplaced', 'A linked folder is not searched for deltas.', {
        file,
        fix: 'Replace the link with the folder.',
      }),
    ];
  const line = await strayDeltaLine(session, schema, file);
  if (!line) return [];
  const slash = path.lastIndexOf('/');
  const capability =
    slash === -1 ? path.replace(/\.\w+$/, '').replace(/^spec$/i, '<capability>') : path.slice(0, slash);
  const place = { file, line, fix: `Move it to ${folder}/specs/${capability}/spec.md.` };
  return [
    error('delta-misplaced', `This delta would not be merged: it belongs at specs/${capability}/spec.md.`, place),
  ];
}

/** The main spec's spelling of a capability. Git on macOS can change a folder's Unicode form. */
async function existingSpelling(
  session: Session,
  capability: string,
  file: string,
  found: Diagnostic[],
): Promise<string> {
  if (await session.files.kind(specPath(session, capability))) return capability;
  const known = await session.once('capabilities', async () => {
    return new Map(
      (await capabilitiesIn(session, session.specsFolder)).map((id) => [id.normalize().toLowerCase(), id]),
    );
  });
  const twin = known.get(capability.normalize().toLowerCase());
  if (twin === undefined || twin.normalize() === capability.normalize()) return twin ?? capability;
  found.push(
    error('capability-clash', `"${capability}" differs from the capability "${twin}" only in letter case.`, {
      file,
      fix: `Rename the folder to "${twin}".`,
    }),
  );
  return twin;
}

/** The first capability that has all of these requirements. */
export async function holderOf(
  session: Session,
  names: readonly string[],
  dialect: Dialect,
): Promise<string | undefined> {
  for (const capability of await capabilitiesIn(session, session.specsFolder)) {
    const spec = await attempt(() => loadSpec(session, capability, dialect));
    if (spec.ok && names.every((name) => spec.value?.byKey.has(keyOf(name)))) return capability;
  }
  return undefined;
}

export const capabilityMoved = ({ capability, delta }: Target, holder: string): Diagnostic =>
  error('capability-missing', `"${capability}" is gone, and "${holder}" has what this change synced to it.`, {
    file: delta.file,
    fix: `Rename the delta's folder to "${holder}".`,
  });

export const capabilityGone = ({ capability, delta }: Target): Diagnostic =>
  warning('capability-gone', `"${capability}" was moved or deleted since this change began. This makes it anew.`, {
    file: delta.file,
    fix: "If it was moved, rename the delta's folder.",
  });

export async function capabilityMissing(
  session: Session,
  { capability, delta }: Target,
  line: number,
): Promise<Diagnostic> {
  const known = await capabilitiesIn(session, session.specsFolder);
  const likely =
    closest(capability, known) ??
    (await holderOf(
      session,
      delta.operations.flatMap(({ from }) => from ?? []),
      delta.dialect,
    ));
  const fix = likely
    ? `Did you mean "${likely}"? Rename the delta's folder.`
    : 'Move the delta to the folder of its capability. A new capability takes only ADDED.';
  return error('capability-missing', `There is no capability "${capability}" to modify, remove or rename in.`, {
    file: delta.file,
    line,
    fix,
  });
}
