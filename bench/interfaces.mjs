import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { unwrap } from 'specrail';
import { callTool } from 'specrail/adapters';
import { openProject } from 'specrail/node';
import { GROUPS } from './features.mjs';
import { ms, race, table, verdict } from './measure.mjs';

/** A running MCP server, as a function that makes one tool call. */
async function mcpClient(root) {
  const server = spawn(process.execPath, [fileURLToPath(new URL('mcp-server.mjs', import.meta.url)), root], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const answers = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let id = 0;
  const request = async (method, params) => {
    send({ id: ++id, method, params });
    const { result, error } = JSON.parse((await answers.next()).value);
    if (error || result.isError) throw new Error(JSON.stringify(error ?? result));
  };
  await request('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'bench', version: '1' },
  });
  send({ method: 'notifications/initialized' });
  return { call: (name, input) => request('tools/call', { name, arguments: input }), close: () => server.stdin.end() };
}

/** The groups that have a wanted feature, each with just those. */
const groupsOf = (isWanted) =>
  GROUPS.flatMap(({ features, placesFor }) => {
    const kept = Object.entries(features).filter(([name]) => isWanted(name));
    return kept.length > 0 ? { features: kept, placesFor } : [];
  });

async function* interfaceRows(seed, wanted) {
  for (const size of ['small', 'large'])
    for (const { features, placesFor } of groupsOf((name) => wanted(`interfaces ${name} ${size}`))) {
      const { memory, disk } = await placesFor(size, seed);
      const mcp = await mcpClient(disk.root);
      for (const [name, { call, tool, pure, prepare, onlyOnDisk }] of features) {
        const times = await race(
          {
            ...(pure && { pure: () => unwrap(pure(memory.files)) }),
            ...(memory && !onlyOnDisk && { memory: async () => unwrap(await call(memory.project, memory)) }),
            disk: async () => unwrap(await call(await openProject(disk.root), disk)),
            ...(tool && {
              tool: async () => unwrap(await callTool(await openProject(disk.root), ...tool(disk))),
              mcp: () => mcp.call(...tool(disk)),
            }),
          },
          { before: (way) => prepare?.(way === 'memory' ? memory : disk), seconds: 0.7, most: 90 },
        );
        yield [name, size, ...['pure', 'memory', 'disk', 'tool', 'mcp'].map((way) => ms(times[way]))];
      }
      mcp.close();
    }
}

/** Ten times the input, in each of the two ways that a project grows. */
const GROWTH = {
  'specs and changes': ['large', 'huge'],
  'requirements in each': [100, 1000].map((requirements) => ({
    specs: 10,
    requirements,
    changes: 5,
    edits: requirements / 10,
  })),
};

async function* growthRows(seed, wanted) {
  for (const [what, sizes] of Object.entries(GROWTH))
    for (const { features, placesFor } of groupsOf((name) => wanted(`tenfold ${name} ${what}`))) {
      const places = { few: (await placesFor(sizes[0], seed)).disk, many: (await placesFor(sizes[1], seed)).disk };
      for (const [name, { call, prepare }] of features) {
        const on = (place) => async () => unwrap(await call(await openProject(place.root), place));
        const options = { before: (size) => prepare?.(places[size]), seconds: 0.7, fewest: 6, most: 30 };
        const { few, many } = await race({ few: on(places.few), many: on(places.many) }, options);
        yield [name, what, ms(few), ms(many), `${(many / few).toFixed(1)}x`, `13x ${verdict(many <= 13 * few)}`];
      }
    }
}

export default async (seed, wanted) => {
  const ways = ['Pure', 'In memory', 'On disk', 'Tool call', 'MCP'];
  await table('Through each interface, in ms', ['Feature', 'Project', ...ways], interfaceRows(seed, wanted));
  const columns = ['Feature', 'Ten times the', 'From, ms', 'To, ms', 'Ratio', 'Target'];
  await table('Each feature on ten times the input, on disk', columns, growthRows(seed, wanted));
};
