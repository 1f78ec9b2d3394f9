// The places in which the obedient agent works: a project in memory, and a real repository.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { formatDiagnostics, unwrap } from 'specrail';
import { callTool } from 'specrail/adapters';
import { openProject } from 'specrail/node';
import { memoryProject } from 'specrail/testing';
import { BUG } from './obedient.mjs';

const QA = 'qa:\n  services: [{ name: e2e, type: autonomous, command: qa, output: out/qa.json }]\n';

const filesFor = (schema, check, hasQa) => ({
  'openspec/config.yaml': `schema: ${schema}\nchecks:\n  test: ${JSON.stringify(check)}\n${hasQa ? QA : ''}`,
  '.gitignore': 'out/\n',
  'src/a.js': '// start\n',
});

/** The size is that of the text which the MCP server gives. */
const callerOf = (project) => async (tool, input) => {
  const answer = await callTool(project, tool, input);
  const value = typeof answer.value === 'string' ? answer.value : (JSON.stringify(answer.value) ?? '');
  return { ...answer, bytes: Buffer.byteLength(value + formatDiagnostics(answer.diagnostics)) };
};

const namesOf = (files) => files.flatMap((file) => /^(?:src\/)?([^/]*)\.js$/.exec(file)?.[1] ?? []);

export function inMemory({ schema, hasQa }) {
  const project = memoryProject(filesFor(schema, 'test', hasQa));
  project.git.commit();
  const sources = () => Object.entries(project.fs.snapshot()).filter(([file]) => file.startsWith('src/'));
  project.run.outcomes = (command) => {
    if (command !== 'qa') return { exitCode: Number(sources().some(([, text]) => text.includes(BUG))) };
    const isMended = sources().some(([file]) => file.includes('mended'));
    const issues = isMended ? [] : [{ id: 'q1', severity: 'major', message: 'The header is missing' }];
    project.fs.put({ 'out/qa.json': JSON.stringify(issues) });
  };
  return {
    project,
    call: callerOf(project),
    read: (_, file) => project.fs.snapshot()[file],
    sources: () => namesOf(sources().map(([file]) => file)),
    async write(_, file, text, role) {
      unwrap(await project.canWrite(file, { role }));
      project.fs.put({ [file]: text });
    },
    commit: () => void project.git.commit(),
    branch: (name) => void project.git.checkout(name, { create: true }),
  };
}

export async function onDisk(root, { schema }) {
  const at = (folder = '', file = '') => path.join(root, folder, file);
  const git = (folder, ...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: at(folder),
      stdio: 'pipe',
    });
  const put = (folder, file, text) => {
    fs.mkdirSync(path.dirname(at(folder, file)), { recursive: true });
    fs.writeFileSync(at(folder, file), text);
  };
  const commit = (folder) => {
    git(folder, 'add', '--all');
    git(folder, 'commit', '--allow-empty', '--message', 'Work');
  };
  for (const [file, text] of Object.entries(filesFor(schema, `! grep -r ${BUG} src`))) put('', file, text);
  git('', 'init', '--initial-branch=main');
  for (const [key, value] of [
    ['name', 'Test'],
    ['email', 'test@example.com'],
  ])
    git('', 'config', `user.${key}`, value);
  commit();
  const project = await openProject(root);
  return {
    project,
    call: callerOf(project),
    read: (folder, file) => (fs.existsSync(at(folder, file)) ? fs.readFileSync(at(folder, file), 'utf8') : undefined),
    sources: (folder) => namesOf(fs.readdirSync(at(folder, 'src'))),
    async write(folder, file, text, role) {
      unwrap(await (await openProject(at(folder))).canWrite(file, { role }));
      put(folder, file, text);
    },
    commit,
  };
}
