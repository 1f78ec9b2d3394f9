// Says where a change's handoff pack is stored.

import { localFolderOf } from '../../changes/rules/uid.ts';
import type { Schema } from '../../schema/rules/definition.ts';
import { expandPath, type PathScope } from '../../schema/rules/path-patterns.ts';
import type { HandoffMode } from './handoff-pack.ts';

export const modeOf = (schema: Schema, { state }: Pick<PathScope, 'state'>): HandoffMode =>
  state[schema.handoff?.modeField ?? ''] === 'beta' ? 'beta' : 'off';

/** A pack is derived, so it stays out of git unless the schema gives it a place. */
export function packFolder({ handoff }: Schema, scope: PathScope): string {
  return handoff?.folder === undefined
    ? `${localFolderOf(scope.folder)}/handoff`
    : `${expandPath(handoff.folder, scope)}`;
}

export function packPaths(folder: string, mode: HandoffMode): { markdown: string; json: string } {
  const stem = `${folder}/${mode === 'beta' ? 'spec' : 'design'}-context`;
  return { markdown: `${stem}.md`, json: `${stem}.json` };
}

/** The file that an agent reads. */
export const packPathOf = (schema: Schema, scope: PathScope): string =>
  packPaths(packFolder(schema, scope), modeOf(schema, scope)).markdown;
