// The tool that shows which scenarios have tests, and links the two.

import type { Result, ScenarioCoverage } from '@specrail/core';
import { coverageCode, defined, environmentOf, loadWithState, orRefuse, read } from '@specrail/core/internal';
import * as z from 'zod/mini';
import { consent } from './asking/load.ts';
import { asFile, type Call, define, need, trimmed } from './definition.ts';

const MOST_INLINE = 6000;

const statusOf = (linked: Promise<Result<ScenarioCoverage>>) =>
  trimmed(linked, ({ status, why }) => defined({ status, why }));

async function show(call: Call, change: string | undefined) {
  const found = await call.project.coverage({ change: change || undefined });
  if (!found.ok) return found;
  const { scenarios, table } = found.value;
  const counts: Record<string, number> = {};
  for (const { status } of scenarios) counts[status] = (counts[status] ?? 0) + 1;
  const shown = table.length > MOST_INLINE ? { read: await asFile(call, 'coverage.md', table) } : { table };
  return { ...found, value: { counts, ...shown } };
}

export const coverage = define({
  description:
    "Shows each scenario's tests. link: binds one to a test of the last run. exempt: asks the user to excuse one.",
  forRoles: ['show', 'link'],
  input: {
    action: z.optional(z.enum(['show', 'link', 'unlink', 'exempt'])),
    change: z.optional(z.string()),
    capability: z.optional(z.string()),
    requirement: z.optional(z.string()),
    scenario: z.optional(z.string()),
    test: z.optional(z.string()),
    reason: z.optional(z.string()),
  },
  writes: ({ action = 'show' }) => action !== 'show',
  async run(input, call) {
    const { action = 'show', capability, requirement, reason } = input;
    const { project } = call;
    if (action === 'show') return show(call, input.change);
    const [id, target] = [need(input, 'change'), { capability, requirement, scenario: need(input, 'scenario') }];
    if (action !== 'exempt')
      return statusOf(
        project.linkTest(id, { ...target, test: need(input, 'test'), reason, unlink: action === 'unlink' }),
      );
    const { findScenario } = await coverageCode();
    const find = async () =>
      orRefuse(
        await read(environmentOf(project), async (session) =>
          findScenario(session, await loadWithState(session, id), target),
        ),
      );
    const why = need(input, 'reason');
    const by = await (await consent()).allowExemption(call, id, find, why);
    return statusOf(project.exemptScenario(id, { ...target, reason: why, by }));
  },
});
