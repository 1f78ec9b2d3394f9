// The tools that any coding harness has. Here, each write is first put to the workflow.
import { jsonSchema, tool } from 'ai';
import { nodeFileSystem, nodeRunner } from 'specrail/node';

const strings = (...keys) =>
  jsonSchema({
    type: 'object',
    properties: Object.fromEntries(keys.map((key) => [key, { type: 'string' }])),
    required: keys,
  });

export function codingTools(project, repository) {
  const fs = nodeFileSystem(repository.folder);

  async function inside(path) {
    const real = await fs.realPath(path);
    if (/^(?:\.\.|\.git)(?:\/|$)/i.test(real)) throw new Error(`"${path}" is not a file of the project.`);
    return real;
  }

  return {
    read: tool({
      description: 'Reads a file of the project.',
      inputSchema: strings('path'),
      execute: async ({ path }) => repository.read(await inside(path)),
    }),
    write: tool({
      description: 'Writes a whole file of the project.',
      inputSchema: strings('path', 'text'),
      async execute({ path, text }) {
        const file = await inside(path);
        const allowed = await project.canWrite(file);
        if (allowed.ok) repository.write(file, text);
        return allowed;
      },
    }),
    test: tool({
      description: 'Runs `node --test`.',
      inputSchema: strings(),
      execute: (_, { abortSignal }) =>
        nodeRunner(repository.folder)('node --test', { signal: abortSignal, timeoutMs: 60_000 }),
    }),
    commit: tool({
      description: 'Commits your work. It leaves out the openspec folder.',
      inputSchema: strings('message'),
      execute: ({ message }) => {
        repository.git('add', '--all', '--', ':!openspec');
        return repository.git('commit', '--message', message);
      },
    }),
  };
}
