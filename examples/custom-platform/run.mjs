// A platform is a record of where a coding agent reads its files. This one describes an imaginary editor.
import { formatDiagnostics, unwrap } from 'specrail';
import { install, uninstall } from 'specrail/adapters';
import { memoryProject } from 'specrail/testing';

/** @type {import('specrail/adapters').Platform} */
const acme = {
  id: 'acme',
  name: 'Acme',
  skills: ['.acme/skills'],
  commands: {
    path: '.acme/commands/{id}.md',
    invoke: '/{id}',
    frontMatter: { description: '{description}' },
    arguments: '$INPUT',
  },
  rule: { path: 'AGENTS.md', block: true },
  mcp: [{ file: '.acme/mcp.json' }],
  // Its hooks speak as Claude Code's do.
  hooks: [{ codec: 'claude', file: '.acme/settings.json', layout: 'nested' }],
};

// With `openProject`, the same files go to disk.
const project = memoryProject({ 'AGENTS.md': '# House rules\n\nUse tabs.\n' });

const installation = await install(project, { platforms: [acme] });
const { written } = unwrap(installation);
console.log(`Wrote ${written.length} files. Beside the skills:`);
console.log(written.filter((path) => !path.startsWith('.acme/skills/')).join('\n'));
console.log(`\nWhat the platform lacks:\n${formatDiagnostics(installation.diagnostics)}`);
export const installed = project.fs.snapshot();

unwrap(await uninstall(project));
export const uninstalled = project.fs.snapshot();
console.log(`\nAfter uninstall: ${Object.keys(uninstalled).join(', ')}`);
