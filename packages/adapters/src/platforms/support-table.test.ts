import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { platforms } from 'specrail/adapters';
import { expect, test } from 'vitest';
import { codecs } from '../hooks/codecs.ts';
import { invocation } from './documents.ts';

// `npx vitest run support-table -u` writes the tables afresh.

const PAGE = fileURLToPath(new URL('../../../../docs/reference/platforms.md', import.meta.url));
const SOURCES = { run: 'real client', vendor: 'vendor docs', peer: 'peer output' };

const code = (...texts) => texts.flatMap((text) => (text ? `\`${text}\`` : [])).join(', ') || '–';
const table = (head, rows) =>
  [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
const limits = (agents) =>
  !agents
    ? '–'
    : agents.tools
      ? 'with tool list'
      : agents.without
        ? `can withhold ${Object.keys(agents.without).join(', ')}`
        : 'no limits';

const TABLES = {
  platforms: table(
    ['Id (aliases)', 'Facts from', 'Skills', 'A command', 'Subagents', 'Rule', 'MCP', 'Hooks'],
    platforms.map((one) => [
      code(one.id) + (one.aliases ? ` (${one.aliases.join(', ')})` : ''),
      SOURCES[one.source],
      code(one.skills[0]),
      code(invocation(one).replace('{id}', 'propose')),
      limits(one.agents),
      one.rule ? code(one.rule.path) : '`AGENTS.md` (a guess)',
      code(...(one.mcp ?? []).map(({ file }) => file)),
      code(...(one.hooks ?? []).map(({ file }) => file)),
    ]),
  ),
  hooks: table(
    ['Client', 'Session context', 'Write policy', 'Role context', 'Stop check'],
    Object.entries(codecs).map(([id, { events, rewrite }]) => [
      code(id),
      code(events.start?.name),
      code(events.tool.name),
      code(events['subagent-start']?.name ?? (rewrite && events.tool.name)),
      code(events['subagent-stop']?.name),
    ]),
  ),
};

test('the tables in docs/reference/platforms.md are those of the records', async () => {
  let found = 0;
  const page = readFileSync(PAGE, 'utf8').replace(
    /(<!-- table: (\w+) -->\n).*?(<!-- end -->)/gs,
    (_, start, name, end) => {
      found++;
      return `${start}\n${TABLES[name]}\n\n${end}`;
    },
  );
  expect(found).toBe(2);
  await expect(page).toMatchFileSnapshot(PAGE);
});
