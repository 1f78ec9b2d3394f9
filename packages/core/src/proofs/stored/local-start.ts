// Keeps, for this checkout alone, what no commit says of how things stood when a change began.

import * as z from 'zod/mini';
import { ownLocalFolder } from '../../changes/identity.ts';
import type { Session } from '../../store/session.ts';

const startShape = z.object({
  version: z.literal(1),
  /** The text of `.git/info/exclude`. */
  excludes: z.optional(z.string()),
  /** The scripts and files behind the checks, where there was no commit. */
  checks: z.optional(z.record(z.string(), z.string())),
  /** By path, the project's own files behind the change's schema. */
  schemas: z.optional(z.record(z.string(), z.string())),
});

export type LocalStart = Omit<z.infer<typeof startShape>, 'version'>;

const fileOf = async (session: Session, folder: string): Promise<string> =>
  `${await ownLocalFolder(session, folder)}/start.json`;

/** In another checkout it is empty, so that all which is there counts as new. */
export const readLocalStart = async (session: Session, folder: string): Promise<LocalStart> =>
  (await session.readStored(startShape, await fileOf(session, folder), 'Delete it.')) ?? {};

export const draftLocalStart = async (session: Session, folder: string, start: LocalStart): Promise<void> =>
  session.writeStored(await fileOf(session, folder), { version: 1, ...start });
