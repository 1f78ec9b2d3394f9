// Tells a schema that holds an agent to something from one that only guides it.

import type { Schema } from '../../schema/rules/definition.ts';
import { gatesArchive } from '../../workflow/rules/machine.ts';

export const hasGates = ({ phases, archive, artifacts }: Schema): boolean =>
  phases.length > 0 || Boolean(archive?.guards?.length) || artifacts.some(gatesArchive);
