import { parseSpec, unwrap } from 'specrail';
import { expect, it } from 'vitest';
import { runExample } from '../support.mjs';

it('keeps both edits of one requirement, and refuses a third that conflicts', async () => {
  const { output } = await runExample('two-branches/run.mjs');
  const [merged, refusal] = output.split('A third branch');
  expect(unwrap(parseSpec(merged.slice(merged.indexOf('# loans')))).requirements).toMatchObject([
    {
      statement: 'The system SHALL lend a book for 21 days.',
      scenarios: [{ name: 'Book on the shelf' }, { name: 'Five books out' }],
    },
  ]);
  expect(refusal).toMatch(/shorter-loans\/specs\/loans\/spec\.md:3: error conflict/);
  expect([...new Set(refusal.match(/\d+ days/g))]).toEqual(['14 days', '21 days', '7 days']);
});
