// Collects a call's writes into a plan.

import type { Sha256 } from '../base/hash.ts';
import { limits, pastLimit } from '../base/limits.ts';
import { dirname, isWithin, LOCAL_FOLDER } from '../base/paths.ts';
import { defined, pushAll, refuse } from '../base/result.ts';
import { encode } from '../base/text.ts';
import { markersInMarkdown } from '../markdown/markers.ts';
import type { Plan, PlanStep } from './plan.ts';
import { Reader } from './reader.ts';

const LOCAL_IGNORE_FILE = `${LOCAL_FOLDER}/.gitignore`;

/** A reader that also collects writes, and becomes a plan. `text` sees the pending writes; listings do not. */
export class Draft extends Reader {
  /** Another program's lock file, to hold while the plan is applied. */
  claim?: string;
  private readonly pending = new Map<string, string | null>();
  /** These follow the pending writes. */
  private readonly later: PlanStep[] = [];

  /** Refuses Markdown that holds conflict markers. YAML and JSON have parsers, which do that for them. */
  override text(path: string): Promise<string | null> {
    if (!/\.(?:md|markdown)$/i.test(path)) return this.textAsIs(path);
    return this.textAsIs(path).then((text) => {
      const markers = text ? markersInMarkdown(text, path) : [];
      return markers.length > 0 ? refuse(markers) : text;
    });
  }

  /** For a file that is only shown or replaced. */
  textAsIs(path: string): Promise<string | null> {
    const pending = this.pending.get(path);
    return pending === undefined ? super.text(path) : Promise.resolve(pending);
  }

  /** Whether there is a file, once the pending writes are made. */
  async has(path: string): Promise<boolean> {
    const pending = this.pending.get(path);
    return pending === undefined ? (await this.kind(path)) === 'file' : pending !== null;
  }

  /** Sets a file's text, or removes the file when given null. */
  async write(path: string, text: string | null): Promise<void> {
    // A character takes up to three bytes, so most texts need no measuring.
    if (text && text.length * 3 > limits.fileBytes && encode(text).length > limits.fileBytes)
      refuse(pastLimit('fileBytes', 'The size that this file would have', path));
    if (text === (await super.text(path))) this.pending.delete(path);
    else this.pending.set(path, text);
    // The rule goes with the file, so that no caller can forget it.
    if (text !== null && isWithin(LOCAL_FOLDER, path) && path !== LOCAL_IGNORE_FILE) await this.ignoreLocalFolder();
  }

  ignoreLocalFolder(): Promise<void> {
    return this.write(LOCAL_IGNORE_FILE, '*\n');
  }

  /** The files straight inside a folder that have text pending. */
  draftedIn(folder: string): string[] {
    return [...this.pending].flatMap(([path, text]) => (text !== null && dirname(path) === folder ? path : []));
  }

  /** A file's text as it is, and as this draft leaves it. */
  async beforeAndAfter(path: string): Promise<[string | null, string | null]> {
    const step = this.later.findLast((one) => one.path === path);
    return [await super.text(path), step ? (step.kind === 'write' ? step.text : null) : await this.text(path)];
  }

  /** Moves a folder, after all writes. */
  move(path: string, to: string): void {
    this.later.push({ kind: 'move', path, to });
  }

  /** Takes in the steps of a plan that was made earlier. */
  include({ steps, claim }: Plan): void {
    pushAll(this.later, steps);
    this.claim = claim;
  }

  /** Where each write, removal and move lands. */
  get paths(): string[] {
    return [...this.pending.keys(), ...this.later.map((step) => (step.kind === 'move' ? step.to : step.path))];
  }

  get isEmpty(): boolean {
    return this.pending.size === 0 && this.later.length === 0;
  }

  /** `stepsOnly` suits a plan that is applied under the lock that it was made under. */
  toPlan(sha256: Sha256, { stepsOnly = false } = {}): Plan {
    const steps: PlanStep[] = [];
    const reads: Plan['reads'] = {};
    const hashOf = (text: string | null | undefined): string | null => (typeof text === 'string' ? sha256(text) : null);
    for (const [path, text] of this.pending) {
      const expect = hashOf(this.texts.get(path));
      steps.push(
        text === null ? { kind: 'remove', path, expect: expect as string } : { kind: 'write', path, text, expect },
      );
    }
    for (const [path, text] of stepsOnly ? [] : this.texts) if (!this.pending.has(path)) reads[path] = hashOf(text);
    return defined({
      steps: [...steps, ...this.later],
      reads,
      searches: Object.fromEntries(this.searches),
      claim: this.claim,
    });
  }
}
