// Prints the table of the team trials: npm run test:team -- [pairs] [seed] [pattern of rows]

import { formatDiagnostics } from 'specrail';
import { runLifetimes } from './lifetimes.mjs';
import { runTrials } from './trials.mjs';

const [pairs = '200', seed = '1', rows] = process.argv.slice(2);
const table = await runTrials({
  pairs: Number(pairs),
  seed: Number(seed),
  only: new RegExp(rows ?? '.'),
  onTrial({ label, verdict, trial, diagnostics, text }) {
    if (verdict === 'silentlyWrong') console.error(label, trial, text);
    // Whoever picks rows is looking into them.
    else if (rows && verdict === 'refusedNeedlessly') console.error(`${label}\n${formatDiagnostics(diagnostics)}\n`);
  },
});
console.table(table);
const lifetimes = rows ? undefined : await runLifetimes({ seed: Number(seed), specs: Number(pairs), rounds: 30 });
if (lifetimes) console.log('Random calls in two clones:', lifetimes);
const isWrong = lifetimes?.wrong.length || Object.values(table).some(({ silentlyWrong }) => silentlyWrong > 0);
process.exitCode = isWrong ? 1 : 0;
