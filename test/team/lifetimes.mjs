// Two clones sync, edit, archive and unarchive changes of one requirement at random, and pull each other's work.
// Each change has a line of its own, so the right spec is known after every call.

import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { openProject } from 'specrail/node';
import { writeProject } from '../../bench/make-project.mjs';
import { runGit } from './team.mjs';

const PLACES = ['desk', 'shelf', 'garden', 'cellar'];
const MOVES = ['edit', 'edit', 'sync', 'archive', 'unarchive', 'withdraw'];

/** Changes of an even number reword a step, and the others add one. */
function stepsOf(n, value) {
  const first = `- **THEN** the ${PLACES[n]} opens${n % 2 === 0 && value ? ` at ${value} sharp` : ''}`;
  return n % 2 === 1 && value ? `${first}\n- **AND** bell ${value} rings in the ${PLACES[n]}` : first;
}

const scenarioOf = (n, value) =>
  `#### Scenario: At the ${PLACES[n]}\n- **WHEN** a member enters the ${PLACES[n]}\n${stepsOf(n, value)}`;

const specOf = (values) =>
  `# Desk\n\n## Purpose\nOne requirement that several authors edit, in turn or at the same time.\n\n## Requirements\n\n### Requirement: Rule\nThe house SHALL open.\n\n${PLACES.map((_, n) => scenarioOf(n, values[n]?.merged)).join('\n\n')}\n`;

const gitIn = (cwd, ...args) => runGit(args, { cwd });

function commit({ root }) {
  gitIn(root, 'add', '-A');
  gitIn(root, 'commit', '-qm', 'Work', '--allow-empty');
}

/** Makes one move on a change, and gives the result of its last call. `change` is what the model knows of it. */
async function play({ root, project }, capability, n, change, move) {
  const id = `${capability}-${n}`;
  const delta = join(root, `openspec/changes/${id}/specs/${capability}/spec.md`);
  const landing = async (call, isArchived) => {
    const outcome = await call;
    if (outcome.ok) Object.assign(change, { merged: move === 'unarchive' ? 0 : change.written, isArchived });
    return outcome;
  };
  if (change.isArchived) return move === 'unarchive' ? landing(project.unarchive(id), false) : undefined;
  if (move === 'edit') {
    if (!change.edits) await project.createChange(id);
    change.edits = (change.edits ?? 0) + 1;
    writeProject(root, { [`openspec/changes/${id}/tasks.md`]: '- [x] 1.1 Build it\n' });
    const copied = await project.modify(id, { capability, requirement: 'Rule' });
    if (!copied.ok || copied.diagnostics.length > 0) return { ...copied, ok: false };
    change.written = change.edits;
    const own = new RegExp(`#### Scenario: At the ${PLACES[n]}(?:\\n- .*)+`);
    fs.writeFileSync(delta, fs.readFileSync(delta, 'utf8').replace(own, scenarioOf(n, change.written)));
    return project.tick(id, '1.1');
  }
  if (move === 'withdraw' && change.merged) {
    fs.rmSync(delta, { force: true });
    change.written = 0;
    return landing(project.sync(id), false);
  }
  const isLanding = change.written && (move === 'sync' || move === 'archive');
  return isLanding ? landing(project[move](id), move === 'archive') : undefined;
}

/** False where git cannot join the two, which happens when a rebase replays what a merge has brought. */
function pull(to, from, how) {
  for (const clone of [to, from]) commit(clone);
  try {
    gitIn(to.root, 'pull', '-q', '--no-edit', how, from.root, 'main');
  } catch {
    gitIn(to.root, how === '--rebase' ? 'rebase' : 'merge', '--abort');
    return;
  }
  for (const [capability, changes] of from.model.entries())
    for (const [n, change] of changes.entries()) if (n >> 1 === from.side) to.model[capability][n] = { ...change };
}

/** Gives the number of calls, and a line for each that was refused or left a wrong spec. */
export async function runLifetimes({ seed, specs, rounds }) {
  const scratch = fs.mkdtempSync(join(tmpdir(), 'specrail-lifetimes-'));
  const capabilities = Array.from({ length: specs }, (_, i) => `c${i}`);
  const report = { calls: 0, refused: [], wrong: [] };
  try {
    const [first, second] = ['one', 'two'].map((name) => join(scratch, name));
    writeProject(first, Object.fromEntries(capabilities.map((name) => [`openspec/specs/${name}/spec.md`, specOf([])])));
    gitIn(first, 'init', '-qb', 'main');
    commit({ root: first });
    gitIn(scratch, 'clone', '-q', first, second);
    const clones = [];
    for (const [side, root] of [first, second].entries()) {
      const model = capabilities.map(() => PLACES.map(() => ({})));
      clones.push({ side, root, model, project: await openProject(root, { durable: false }) });
    }
    const move = fc.tuple(fc.nat(3), fc.constantFrom(...MOVES));
    const round = fc.tuple(fc.array(move, { minLength: specs, maxLength: specs }), fc.nat(9));
    const pasts = capabilities.map(() => []);
    const broken = new Set();
    for (const [moves, meeting] of fc.sample(fc.noBias(round), { seed, numRuns: rounds })) {
      for (const [i, [n, name]] of moves.entries()) {
        const clone = clones[n >> 1];
        const outcome = broken.has(i) ? undefined : await play(clone, capabilities[i], n, clone.model[i][n], name);
        if (!outcome) continue;
        report.calls++;
        pasts[i].push(`${name} ${n}`);
        const text = fs.readFileSync(join(clone.root, `openspec/specs/${capabilities[i]}/spec.md`), 'utf8');
        const verdict = text !== specOf(clone.model[i]) ? 'wrong' : outcome.ok ? undefined : 'refused';
        if (!verdict) continue;
        broken.add(i);
        report[verdict].push(
          `${capabilities[i]}: ${pasts[i].join(', ')} [${outcome.diagnostics.map(({ code }) => code)}]`,
        );
      }
      if (meeting > 3) continue;
      const how = meeting < 2 ? '--no-rebase' : '--rebase';
      pull(clones[meeting % 2], clones[1 - (meeting % 2)], how);
      for (const past of pasts) past.push(`${meeting % 2 ? '2+3' : '0+1'} pull ${how}`);
    }
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
  return report;
}
