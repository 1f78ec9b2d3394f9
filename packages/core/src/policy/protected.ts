import * as z from 'zod/mini';
import { INSTALLED_FILE } from '../base/paths.ts';
import type { Session } from '../store/session.ts';

const installedShape = z.object({ version: z.literal(1), protect: z.array(z.string()) });

/** The files that the host named, and those in which `install` registered its programs. */
export async function protectedGlobs(session: Session): Promise<string[]> {
  const installed = await session.readStored(
    installedShape,
    INSTALLED_FILE,
    'Call update with "overwrite", which writes it anew.',
  );
  return [...(session.env.protect ?? []), ...(installed?.protect ?? [])];
}
