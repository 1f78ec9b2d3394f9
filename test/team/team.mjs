// One real repository in which several authors work, with a capability for each trial.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { writeProject } from '../../bench/make-project.mjs';
import { applied, textOf } from './edits.mjs';

export const specOf = (units) =>
  `# Desk\n\n## Purpose\nOne requirement that several authors edit, in turn or at the same time.\n\n## Requirements\n\n### Requirement: Rule\n${textOf(units)}\n`;

/** The delta of an author who copied `from`, made the edit, and declared what it deletes. */
function deltaOf(from, edit) {
  const gone = [...edit].flatMap(([id, text]) => (text === null && from.has(id) ? id : []));
  const drops = gone.flatMap((id) =>
    id.includes('.') ? (gone.includes(id.split('.')[0]) ? [] : `Text: ${from.get(id)}`) : `Scenario: ${from.get(id)}`,
  );
  const dropped = `\n## DROPPED\n- Requirement: Rule\n${drops.map((drop) => `  - ${drop}\n`).join('')}`;
  return `## MODIFIED Requirements\n\n### Requirement: Rule\n${textOf(applied(from, edit))}\n${drops.length ? dropped : ''}`;
}

export function runGit(args, options) {
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false', 'gc.auto=0'];
  execFileSync('git', [...settings.flatMap((one) => ['-c', one]), ...args], { ...options, stdio: 'pipe' });
}

/** A `library` author calls specrail. A `foreign` one only writes files, as another tool's users do. */
export class Team {
  now = new Date(2026, 2, 1, 9);

  constructor(root, author, trials) {
    Object.assign(this, { root, trials, isLibrary: author === 'library' });
    this.git('init', '-qb', 'main');
    this.writeSpecs(({ base }) => base);
    this.commit();
    this.wait();
  }

  wait(hours = 24) {
    this.now = new Date(this.now.getTime() + hours * 3_600_000);
  }

  git(...args) {
    const date = this.now.toISOString();
    const env = { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    runGit(args, { cwd: this.root, env });
  }

  commit(...flags) {
    this.git('add', '-A');
    this.git('commit', '-qm', 'Work', '--allow-empty', ...flags);
  }

  cloneShallow() {
    this.git('clone', '-q', '--depth=1', pathToFileURL(this.root).href, `${this.root}-clone`);
    this.root += '-clone';
  }

  open() {
    const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
    return openProject(this.root, { durable: false, clock: { now: () => this.now, sleep } });
  }

  write(filesOf) {
    for (const [i, trial] of this.trials.entries()) writeProject(join(this.root, 'openspec'), filesOf(trial, i));
  }

  writeSpecs(unitsOf) {
    this.write((trial, i) => ({ [`specs/c${i}/spec.md`]: specOf(unitsOf(trial)) }));
  }

  /** `work` gives the text that the author copied, and the edit. */
  rewrite(who, work) {
    this.write((trial, i) => ({ [`changes/${who}${i}/specs/c${i}/spec.md`]: deltaOf(...work(trial)) }));
  }

  async each(who, call) {
    const project = await this.open();
    for (const i of this.trials.keys()) unwrap(await call(project, `${who}${i}`));
  }

  get day() {
    return this.now.toLocaleDateString('sv');
  }

  async propose(who, work, { ticks = this.isLibrary } = {}) {
    if (this.isLibrary) await this.each(who, (project, id) => project.createChange(id));
    else
      this.write((_, i) => ({ [`changes/${who}${i}/.openspec.yaml`]: `schema: spec-driven\ncreated: ${this.day}\n` }));
    this.write((_, i) => ({ [`changes/${who}${i}/tasks.md`]: `- [${ticks ? ' ' : 'x'}] 1.1 Build it\n` }));
    this.rewrite(who, work);
    if (ticks) await this.each(who, (project, id) => project.tick(id, '1.1'));
    this.commit();
  }

  async sync(who, work) {
    if (this.isLibrary) await this.each(who, (project, id) => project.sync(id));
    else this.writeSpecs((trial) => applied(...work(trial)));
    this.commit();
  }

  /** Proposes a change, and archives it a day later. */
  async land(who, work) {
    await this.propose(who, work);
    this.wait();
    if (this.isLibrary) await this.each(who, (project, id) => project.archive(id));
    else {
      this.writeSpecs((trial) => applied(...work(trial)));
      const changes = join(this.root, 'openspec/changes');
      fs.mkdirSync(join(changes, 'archive'), { recursive: true });
      for (const i of this.trials.keys())
        fs.renameSync(join(changes, who + i), join(changes, `archive/${this.day}-${who}${i}`));
    }
    this.commit();
    this.wait(1);
  }
}
