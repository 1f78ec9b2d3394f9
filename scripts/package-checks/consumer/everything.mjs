// Uses each part that loads a dependency or a lazy file, then serves MCP. It runs in a repository, with no git on PATH.

import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { defineSchema, unwrap } from 'specrail';
import { install } from 'specrail/adapters';
import { serveProject } from 'specrail/mcp';
import { nodeGit, openProject } from 'specrail/node';
import { buildDelta } from 'specrail/testing';

const read = (file) => readFileSync(file, 'utf8');
function write(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

async function readsGit() {
  const git = nodeGit('.');
  const { head } = await git.state();
  assert((await git.tree(head)).has('README.md'));
  assert.deepEqual(await git.readAt([{ commit: head, path: 'README.md' }]), ['# Loans\n']);
}

async function archives(project) {
  const { path } = unwrap(await project.createChange('add-loans'));
  write(`${path}/specs/loans/spec.md`, buildDelta({ added: ['Borrow'] }));
  unwrap(await project.archive('add-loans'));
  assert.match(read('openspec/specs/loans/spec.md'), /Requirement: Borrow/);
}

async function checksJsonSchemas() {
  const drafts = { new: {}, old: { $schema: 'http://json-schema.org/draft-07/schema#' } };
  for (const [name, draft] of Object.entries(drafts)) {
    const checks = { frontMatter: { ...draft, required: ['owner'] } };
    const schema = defineSchema({ name, artifacts: [{ id: 'note', generates: 'note.md', checks }] });
    const project = await openProject('.', { schemas: [schema] });
    const { path } = unwrap(await project.createChange(name, { schema: name }));
    write(`${path}/note.md`, '---\ntitle: Loans\n---\nBooks are lent.\n');
    assert.match(JSON.stringify(await project.validate({ change: name })), /required property 'owner'/);
  }
}

async function discovers(project) {
  write('pyproject.toml', '[project]\nname = "loans"\ndependencies = ["django"]\n');
  assert.match(JSON.stringify(unwrap(await project.discoverConventions()).facts), /django/i);
}

async function installs(project) {
  write('.mcp.json', '{ "mine": true }\n');
  write('.codex/config.toml', '# Mine\n');
  unwrap(await install(project, { platforms: ['claude', 'codex'] }));
  assert.match(read('.mcp.json'), /mine.*specrail/s);
  assert.match(read('.codex/config.toml'), /specrail/);
  assert.match(read('.specrail/bin/hook.cjs'), /^\/\/ specrail/);
}

async function carriesAPlugin() {
  write('rules.mjs', 'export default { guards: { house: () => true } };\n');
  const { default: plugin } = await import(pathToFileURL('rules.mjs').href);
  const project = await openProject('.', { plugins: [plugin] });
  unwrap(await install(project, { platforms: ['claude'], pluginModules: ['./rules.mjs'] }));
  assert.match(read('.specrail/bin/settings.json'), /rules\.mjs/);
}

// CommonJS has no top-level await.
async function main() {
  const project = await openProject('.');
  unwrap(await project.init());
  await readsGit();
  await archives(project);
  await discovers(project);
  await installs(project);
  await carriesAPlugin();
  await checksJsonSchemas();
  serveProject(project);
}

main();
