// Makes the name under which a change's shared logs are kept.

import type { Sha256 } from '../../base/hash.ts';
import { basename, LOCAL_FOLDER } from '../../base/paths.ts';
import { isSlug } from '../../base/text.ts';
import { DATE_PREFIX } from './change-files.ts';

/** `<id>-<hash>`, and then `.2`, `.3` and so on for later changes with the same id and day. */
export const UID = /^([a-z0-9-]{1,200})-[0-9a-f]{8}(?:\.[1-9]\d{0,5})?$/;

/** A folder's name as it is both before and after the archive. */
export const undated = (name: string): string => name.replace(DATE_PREFIX, '').normalize();

/** The id as it stands in the uid that is made from it. */
export const idInUid = (name: string): string => (isSlug(undated(name), 200) ? undated(name) : 'change');

/** It holds nothing of one clone, so all clones agree on it. `earlier` counts the changes that had the same id and day. */
export function uidFrom(name: string, created: string | undefined, earlier: number, sha256: Sha256): string {
  const id = undated(name);
  const hash = sha256(`${id}\n${created ?? ''}`).slice(0, 8);
  return `${idInUid(name)}-${hash}${earlier > 0 ? `.${earlier + 1}` : ''}`;
}

/** The id that the change had when it got its uid. */
export const firstIdOf = (uid: string): string | undefined => UID.exec(uid)?.[1];

/** Changes are grouped by their first id, so that one look finds all that ever had it. */
export const homeName = (uid: string): string => `changes/${uid.replace(/-(?=[^-]+$)/, '/')}`;

/** What a `.openspec.yaml` that does not parse still says of its change. */
export const scrapsOf = (text: string): { uid?: string; created?: string } => ({
  uid: UID.exec(/^uid: *(\S+)/m.exec(text)?.[1] ?? '')?.[0],
  created: /^created: *["']?(\d{4}-\d\d-\d\d)["']?\s*$/m.exec(text)?.[1],
});

/** Not in the change's own folder, which an ignored file would keep alive after a teammate's archive. */
export const localFolderOf = (changeFolder: string): string =>
  `${LOCAL_FOLDER}/changes/${undated(basename(changeFolder))}`;
