// Decides which change governs a write.

import { basename, isWithin } from '../../base/paths.ts';
import type { Result } from '../../base/result.ts';
import type { State } from '../../changes/rules/state.ts';
import type { Selection } from '../../changes/selection.ts';
import type { Schema } from '../../schema/rules/definition.ts';
import { matchesAny } from '../../schema/rules/path-tests.ts';
import { holdsVerdict } from './phase-writes.ts';

/** A change that can have a say in writes: one with phases or roles, or one whose state cannot be read. */
export interface Candidate {
  id: string;
  folder: string;
  /** `unwritten` names the path fields that the phase requires, and whose files are absent or blank. `movedTo` is the worktree that holds the change now. */
  workflow: Result<{ schema: Schema; state: State; branch: string | null; unwritten?: string[]; movedTo?: string }>;
}

/** What the choice of the governing change rests on. */
export interface Choosing {
  /** The folder of specs and changes. */
  dir: string;
  selection: Selection;
  /** The change that the caller named, in place of the selected one. */
  chosen?: string;
}

/** One whose state cannot be read may have them. */
export const hasPhases = ({ workflow }: Candidate): boolean => !workflow.ok || workflow.value.schema.phases.length > 0;

const limitsRole = ({ roles, artifacts }: Schema, role: string | undefined): boolean =>
  role !== undefined && (roles.some(({ id }) => id === role) || artifacts.some(holdsVerdict));

/** The changes that have rules for this writer: phases, or limits on its role. */
export const havingRulesFor = (role: string | undefined, candidates: readonly Candidate[]): Candidate[] =>
  candidates.filter((one) => hasPhases(one) || (one.workflow.ok && limitsRole(one.workflow.value.schema, role)));

/** The change whose folder holds a path. */
export function ownerOf(path: string, dir: string): string | undefined {
  const changes = `${dir}/changes`;
  const [owner, inside] = isWithin(changes, path) ? path.slice(changes.length + 1).split('/') : [];
  return inside !== undefined && owner !== 'archive' ? owner : undefined;
}

/** The one change that governs a path, where that can be told without looking at the others. */
export function namedGovernor(path: string, { dir, selection, chosen }: Choosing): string | undefined {
  // Another change may record a Markdown file as its own.
  return ownerOf(path, dir) ?? chosen ?? ((!/\.md$/i.test(path) && selection.selected) || undefined);
}

/** The changes that could govern a path, by the first rule that speaks. More than one means that none is selected. */
export function governing(path: string, choosing: Choosing, candidates: readonly Candidate[]): Candidate[] {
  const { selected, parked } = choosing.selection;
  const only = (wanted: string): Candidate[] => candidates.filter(({ id }) => id === wanted);
  const named = namedGovernor(path, choosing);
  if (named !== undefined) return only(named);
  const open = candidates.filter(({ id }) => !parked.includes(id));
  const claimant = claimantOf(path, open);
  if (claimant) return [claimant];
  return selected === null ? open : only(selected);
}

/** The change that records a document in a field, else the one with the longest id that the document's name holds. */
function claimantOf(path: string, candidates: readonly Candidate[]): Candidate | undefined {
  const records = ({ workflow }: Candidate): boolean =>
    workflow.ok && Object.values(workflow.value.state).includes(path);
  const claimants = candidates.filter((candidate) => {
    const { id, folder, workflow } = candidate;
    if (!workflow.ok || !(records(candidate) || basename(path).includes(id))) return false;
    return matchesAny(workflow.value.schema.write?.documents, path, {
      change: id,
      folder,
      state: workflow.value.state,
    });
  });
  return claimants.find(records) ?? claimants.toSorted((a, b) => b.id.length - a.id.length)[0];
}

/** Only then does the policy need to know the branch. */
export const isAnyBound = (candidates: readonly Candidate[]): boolean =>
  candidates.some(({ workflow }) => workflow.ok && workflow.value.branch !== null);
