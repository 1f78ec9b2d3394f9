import { availableParallelism, cpus } from 'node:os';
import againstOpenspec from './against-openspec.mjs';
import agent from './agent.mjs';
import coldStart from './cold-start.mjs';
import fivePhases from './five-phases.mjs';
import interfaces from './interfaces.mjs';
import scaling from './scaling.mjs';

// Usage: npm run bench [-- PATTERN]. The pattern picks rows, and SEED repeats a run's projects.
const seed = Number(process.env.SEED ?? Math.floor(Math.random() * 1e6));
const pattern = new RegExp(process.argv[2] ?? '');

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}, seed ${seed}.`);
for (const suite of [againstOpenspec, coldStart, interfaces, fivePhases, scaling, agent])
  await suite(seed, (row) => pattern.test(row));
