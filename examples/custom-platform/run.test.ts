import { expect, it } from 'vitest';
import { runExample } from '../support.mjs';

it('installs where the record says, and takes it all away again', async () => {
  const { installed, uninstalled, output } = await runExample('custom-platform/run.mjs');
  expect(installed['.acme/skills/using-specrail/SKILL.md']).toContain('name: using-specrail');
  expect(installed['.acme/commands/propose.md']).toContain('$INPUT');
  expect(Object.keys(JSON.parse(installed['.acme/mcp.json']).mcpServers)).toEqual(['specrail']);
  expect(JSON.parse(installed['.acme/settings.json']).hooks).toHaveProperty('PreToolUse');
  expect(installed['AGENTS.md']).toMatch(/^# House rules\n\nUse tabs\.\n+<!-- specrail:start -->/);
  expect(output).toContain('platform-unsupported: Acme gets no subagents.');

  expect(Object.keys(uninstalled).filter((path) => !path.startsWith('openspec/'))).toEqual(['AGENTS.md']);
  expect(uninstalled['AGENTS.md']).toBe('# House rules\n\nUse tabs.\n');
});
