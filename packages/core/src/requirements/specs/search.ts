// Looks for words in the main specs.

import { error } from '../../base/report.ts';
import { refuse } from '../../base/result.ts';
import { configOf } from '../../config/read-config.ts';
import { capabilitiesIn } from '../../store/file-search.ts';
import { readEach, type Session } from '../../store/session.ts';
import { requireSpec, specPath } from '../read-specs.ts';
import { describeSpec } from '../rules/grammar/spec.ts';
import { holdsAny, rankMatches, type SearchMatch, termsOf } from '../rules/rank-matches.ts';

export async function search(session: Session, text: string): Promise<SearchMatch[]> {
  const terms = termsOf(text);
  if (terms.length === 0)
    refuse(error('field-invalid', 'There is no word to look for.', { fix: 'Give a word or a few.' }));
  const ids = await capabilitiesIn(session, session.specsFolder);
  if (ids.length === 0) await configOf(session);
  const specs = await readEach(session, ids, async (capability) => {
    const file = specPath(session, capability);
    // Most specs hold none of the words, and need no parsing.
    if (!holdsAny(`${capability} ${await session.files.text(file)}`, terms)) return [];
    return [{ capability, file, ...describeSpec(await requireSpec(session, capability)) }];
  });
  return rankMatches(terms, specs.flat());
}
