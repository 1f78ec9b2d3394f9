// The least text that passes for each kind of artifact.

import type { Artifact } from '@specrail/core';
import { globTest, isGlob } from '@specrail/core/internal';
import { buildDelta } from './builders.ts';

const isDelta = (generates: string): boolean =>
  (generates.startsWith('specs/') && globTest(generates)('specs/a/spec.md')) || /^specs\/.*\/spec\.md$/.test(generates);

export function samplePath(id: string, { generates }: Artifact): string {
  if (!isGlob(generates)) return generates;
  if (isDelta(generates)) return `specs/${id}/spec.md`;
  return generates
    .replace(/\{([^,}]*)[^}]*\}/g, '$1')
    .replaceAll('**/', '')
    .replaceAll('**', '*.md')
    .replace(/\[(.)[^\]]*\]/g, '$1')
    .replace(/[*?]/g, 'a');
}

export function sampleText(
  id: string,
  { id: name, generates, checks = {} }: Artifact,
  isTaskList: boolean,
  turn: number,
): string {
  if (isDelta(generates))
    return buildDelta({ purpose: `Covers all that the change ${id} makes the system do for its users.`, added: [id] });
  if (/\.(?:json|ya?ml)$/.test(generates)) return '{}\n';
  const { headings = [], settled = [] } = checks;
  const verdict = checks.verdict ? `Verdict: ${checks.verdict.pass[0]}\n` : undefined;
  const sections = [...new Set([...headings, ...settled])].map(
    (heading) => `## ${heading}\n\n${settled.includes(heading) ? 'None\n' : (verdict ?? 'Done.\n')}`,
  );
  const tasks = isTaskList ? ['## 1. Work\n\n- [ ] 1.1 Build it\n  - Verify: run the tests\n'] : [];
  return [
    `# ${name}\n\nWritten at step ${turn}.\n`,
    ...(verdict && headings.length === 0 ? [verdict] : []),
    ...sections,
    ...tasks,
  ].join('\n');
}
