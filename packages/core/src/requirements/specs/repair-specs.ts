// Mends main specs that hold delta headings.

import { asWarnings, attempt, orRefuse } from '../../base/result.ts';
import { capabilitiesIn } from '../../store/file-search.ts';
import type { Session } from '../../store/session.ts';
import { requireSpec, specPath } from '../read-specs.ts';
import { repairSpec } from '../rules/repair-spec.ts';
import { noteRepair } from './spec-edits.ts';

export async function repairSpecs(session: Session, only: string | undefined): Promise<{ repaired: string[] }> {
  const repaired: string[] = [];
  for (const id of only === undefined ? await capabilitiesIn(session, session.specsFolder) : [only]) {
    const outcome = await attempt(async () => {
      const spec = await requireSpec(session, id);
      const text = orRefuse(repairSpec(spec, id));
      await session.files.write(spec.file ?? specPath(session, id), text);
      if (text === spec.text) return;
      repaired.push(id);
      await noteRepair(session, id, spec.text, text);
    });
    // One spec that needs its author does not hold up the rest.
    session.note(only === undefined ? asWarnings(outcome.diagnostics) : outcome.diagnostics);
  }
  return { repaired };
}
