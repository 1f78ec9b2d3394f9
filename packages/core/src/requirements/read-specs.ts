// Reads the main specs.

import { expectString } from '../base/error.ts';
import { entryOf } from '../base/memo.ts';
import { error } from '../base/report.ts';
import { attempt, isError, refuse } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { configOf } from '../config/read-config.ts';
import { findSchema, projectSchemaNames } from '../schema/catalog.ts';
import { capabilitiesIn, SPEC_FILE } from '../store/file-search.ts';
import { readEach, type Session } from '../store/session.ts';
import { type Dialect, dialectOf } from './rules/grammar/dialect.ts';
import { purposeOf, readSpec, type SpecFile } from './rules/grammar/spec.ts';

export const specPath = (session: Session, capability: string): string =>
  `${session.specsFolder}/${capability}${SPEC_FILE}`;

const parsesOf = (session: Session, file: string): Map<Dialect, SpecFile> =>
  session.once(`spec ${file}`, () => new Map());

export async function loadSpec(session: Session, capability: string, dialect: Dialect): Promise<SpecFile | null> {
  const file = specPath(session, capability);
  const text = await session.files.text(file);
  if (text === null) return null;
  return entryOf(parsesOf(session, file), dialect, () => readSpec(text, dialect, file));
}

/** For a call that goes on to read a spec which it has drafted. */
export const forgetParses = (session: Session, capability: string): void =>
  parsesOf(session, specPath(session, capability)).clear();

/** For a call that makes no plan, and is done with this spec. */
export function forgetSpec(session: Session, capability: string): void {
  forgetParses(session, capability);
  session.files.forget(specPath(session, capability));
}

/** A main spec names no schema. It is read with the standard words, else with the first schema's words that fit. */
async function loadMainSpec(session: Session, capability: string): Promise<SpecFile | null> {
  let best = await loadSpec(session, capability, dialectOf());
  const faultsOf = ({ diagnostics }: SpecFile): number =>
    diagnostics.filter((fault) => isError(fault) || fault.code === 'keyword-missing').length;
  const isStandard = best && faultsOf(best) === 0 && best.requirements.every(({ form }) => form === 'labelled');
  for (const dialect of best && !isStandard ? await ownDialects(session) : []) {
    const other = await loadSpec(session, capability, dialect);
    if (best && other && faultsOf(other) <= faultsOf(best)) best = other;
  }
  return best;
}

function ownDialects(session: Session): Promise<Dialect[]> {
  return session.once('dialects', async () => {
    const supplied = session.env.schemas.filter((source) =>
      'yaml' in source ? /^spec:/m.test(source.yaml) : source.spec,
    );
    const dialects = new Set<Dialect>();
    const own = await attempt(() => projectSchemaNames(session));
    for (const name of [...(own.ok ? own.value : []), ...supplied.map((source) => source.name)]) {
      const loaded = await findSchema(session, name);
      if (loaded.ok && loaded.value.schema.spec) dialects.add(dialectOf(loaded.value.schema.spec));
    }
    return [...dialects];
  });
}

export async function requireSpec(session: Session, id: string): Promise<SpecFile> {
  expectString(id, 'The spec id');
  const isPlain = !/(?:^|\/)(?:\.|\/|$)|[\\\0]/.test(id);
  const found = isPlain ? await loadMainSpec(session, id) : null;
  if (found) return found;
  const known = await capabilitiesIn(session, session.specsFolder);
  if (known.length === 0) await configOf(session);
  const same = known.find((other) => other !== id && other.normalize() === id.normalize());
  return same
    ? requireSpec(session, same)
    : refuse(
        error('spec-unknown', `There is no spec "${id}".`, { file: session.specsFolder, fix: suggest(id, known) }),
      );
}

/** One row of `listSpecs`. */
export interface SpecSummary {
  id: string;
  path: string;
  purpose: string;
  requirements: number;
}

export async function listSpecs(session: Session): Promise<SpecSummary[]> {
  const ids = await capabilitiesIn(session, session.specsFolder);
  if (ids.length === 0) await configOf(session);
  return readEach(session, ids, async (id) => {
    const spec = await requireSpec(session, id);
    return { id, path: specPath(session, id), purpose: purposeOf(spec), requirements: spec.requirements.length };
  });
}
