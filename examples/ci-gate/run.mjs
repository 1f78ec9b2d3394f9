// Validates a project, writes a Markdown summary, and fails the job on any error.
// Usage: node examples/ci-gate/run.mjs <project folder>
import { appendFileSync } from 'node:fs';
import { formatDiagnostics, graphToMermaid, machineToMermaid, unwrap } from 'specrail';
import { openProject } from 'specrail/node';

// Names and messages come from the pull request, so they must not be read as Markdown.
const plain = (text) => text.replace(/[^\p{L}\p{N} -]/gu, (character) => `&#${character.codePointAt(0)};`);
const codeBlock = (text) => text.replace(/^/gm, '    ');
const diagram = (source) => `\`\`\`mermaid\n${source}\`\`\``;

const project = await openProject(process.argv[2] ?? '.');
const validation = await project.validate({ strict: true });
const parts = [`# Specs: ${validation.ok ? 'passed' : 'failed'}`];
if (validation.diagnostics.length > 0) parts.push(codeBlock(formatDiagnostics(validation.diagnostics)));

const overview = await project.overview();
for (const status of overview.ok ? overview.value.changes : []) {
  const { id, tasks, phase } = status;
  parts.push(`## ${plain(id)}`, `${tasks.done} of ${tasks.total} tasks done.`, diagram(graphToMermaid(status)));
  if (phase) parts.push(diagram(machineToMermaid(unwrap(await project.showSchema(status.schema)), { phase })));
}

const summary = `${parts.join('\n\n')}\n`;
console.log(summary);
if (process.env.GITHUB_STEP_SUMMARY) appendFileSync(process.env.GITHUB_STEP_SUMMARY, summary);
process.exitCode = validation.ok ? 0 : 1;
