// Finds the platforms that a project shows signs of.

import type { Project, Result } from '@specrail/core';
import { environmentOf, read, type Session } from '@specrail/core/internal';
import { SHARED_SKILLS } from '../platforms/formats.ts';
import { platforms } from '../platforms/platforms.ts';

export async function detect({ env }: Session): Promise<string[]> {
  const found: string[] = [];
  for (const { id, detect: signs = [] } of platforms) {
    // Only the name is looked at, so a link that leads elsewhere counts too.
    if ((await Promise.all(signs.map((sign) => env.fs.stat(sign)))).some(Boolean)) found.push(id);
  }
  // The shared folder stands for the neutral target only when no other platform explains it.
  const isExplained = platforms.some(
    ({ id, skills }) => id !== 'agents' && found.includes(id) && skills.includes(SHARED_SKILLS),
  );
  return found.filter((id) => id !== 'agents' || !isExplained);
}

/** The ids of the built-in platforms whose files or folders are in the project. */
export const detectPlatforms = async (project: Project): Promise<Result<string[]>> =>
  read(environmentOf(project), detect);
