// What the tools cost an agent that follows them: calls, bytes, and the time that it waits for them.
import { startCost } from '../test/agent/cost.mjs';
import { JOBS } from '../test/agent/jobs.mjs';
import { obey } from '../test/agent/obedient.mjs';
import { onDisk as inRepositoryAt } from '../test/agent/worlds.mjs';
import { median, ms, onDisk, table, verdict } from './measure.mjs';

const TARGETS = [{ calls: 12 }, { calls: 45, bytes: 40_000 }, {}];

const kB = (bytes) => (bytes / 1000).toFixed(1);
const total = (numbers) => numbers.reduce((sum, one) => sum + one, 0);

async function* jobs(wanted) {
  for (const [i, [name, story]] of Object.entries(JOBS).entries()) {
    if (!wanted(`agent ${name}`)) continue;
    const world = await inRepositoryAt(onDisk({}), story);
    const times = [];
    const call = async (...given) => {
      const start = performance.now();
      const answer = await world.call(...given);
      times.push(performance.now() - start);
      return answer;
    };
    const { log } = await obey({ ...world, call }, story);
    const [bytes, { calls, bytes: most }] = [total(log.map((one) => one.bytes)), TARGETS[i]];
    const target =
      calls &&
      `${calls} calls${most ? ` and ${most / 1000} kB` : ''} ${verdict(log.length <= calls && !(bytes > most))}`;
    yield [name, log.length, kB(bytes), ms(median(times)), target ?? ''];
  }
}

async function* start(wanted) {
  if (!wanted('agent at every start')) return;
  const cost = await startCost();
  const [{ tools, descriptions, hook, rule }, all] = [cost, total(Object.values(cost))];
  yield [
    `${kB(tools)}, 13 ${verdict(tools <= 13_000)}`,
    kB(descriptions),
    kB(hook),
    kB(rule),
    `${kB(all)}, 19 ${verdict(all <= 19_000)}`,
  ];
}

export default async function agent(_seed, wanted) {
  await table("An agent's jobs", ['Job', 'Tool calls', 'Tool output, kB', 'Median call, ms', 'Target'], jobs(wanted));
  await table(
    'At every start, in kB',
    ['Tool list', 'Descriptions of skills, commands and subagents', 'Start hook', 'Rule', 'In all'],
    start(wanted),
  );
}
