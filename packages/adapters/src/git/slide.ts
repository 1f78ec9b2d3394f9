/** A run of changed lines, which may be empty, between two unchanged ones. */
class Cursor {
  start = 0;
  end = -1;

  constructor(private readonly changed: Uint8Array) {
    this.next();
  }

  get size(): number {
    return this.end - this.start;
  }

  next(): void {
    this.start = ++this.end;
    while (this.changed[this.end]) this.end++;
  }

  previous(): void {
    this.end = --this.start;
    while (this.changed[this.start - 1]) this.start--;
  }
}

/**
 * A run whose first line equals the line after it can sit in several places. Moves each to where git
 * puts it: joined to its neighbours, else opposite a change in the other text, else at the best break.
 */
export function slideRuns(lines: readonly string[], changed: Uint8Array, otherChanged: Uint8Array): void {
  const run = new Cursor(changed);
  const opposite = new Cursor(otherChanged);
  const up = (): boolean => {
    if (run.start === 0 || lines[run.start - 1] !== lines[run.end - 1]) return false;
    changed[--run.end] = 0;
    changed[--run.start] = 1;
    while (changed[run.start - 1]) run.start--;
    opposite.previous();
    return true;
  };
  const down = (): boolean => {
    if (lines[run.start] !== lines[run.end]) return false;
    changed[run.start++] = 0;
    changed[run.end] = 1;
    while (changed[run.end]) run.end++;
    opposite.next();
    return true;
  };
  for (; run.start < lines.length; run.next(), opposite.next()) {
    let size = 0;
    let highest = run.end;
    let facing: number | undefined;
    while (size !== run.size) {
      size = run.size;
      while (up());
      highest = run.end;
      facing = undefined;
      do if (opposite.size > 0) facing = run.end;
      while (down());
    }
    if (run.end === highest) continue;
    const end = facing ?? bestEnd(lines, size, Math.max(highest, run.end - size - 1, run.end - 100), run.end);
    while (run.end > end) up();
  }
}

function bestEnd(lines: readonly string[], size: number, first: number, last: number): number {
  let best = { end: first, indent: Infinity, penalty: Infinity };
  for (let end = first; end <= last; end++) {
    const [above, below] = [rateBreak(lines, end - size), rateBreak(lines, end)];
    const [indent, penalty] = [above.indent + below.indent, above.penalty + below.penalty];
    if (60 * Math.sign(indent - best.indent) + penalty <= best.penalty) best = { end, indent, penalty };
  }
  return best.end;
}

/** -1 for a blank line. */
function indentOf(line: string): number {
  let width = 0;
  for (const character of line) {
    if (character === ' ') width++;
    else if (character === '\t') width += 8 - (width % 8);
    else if (character !== '\r' && character !== '\n') return width;
    if (width >= 200) return 200;
  }
  return -1;
}

/** The blank lines from `at` onwards, in one direction, and the indent of the line beyond them. */
function beyondBlanks(lines: readonly string[], at: number, step: number): { blanks: number; indent: number } {
  for (let blanks = 0; blanks < 20; blanks++) {
    const line = lines[at + blanks * step];
    const indent = indentOf(line ?? '');
    if (line === undefined || indent >= 0) return { blanks, indent };
  }
  return { blanks: 20, indent: 0 };
}

/** How badly a run would start or end just above this line. The weights are those of git's indent heuristic. */
function rateBreak(lines: readonly string[], at: number): { indent: number; penalty: number } {
  const above = beyondBlanks(lines, at - 1, -1);
  const below = beyondBlanks(lines, at + 1, 1);
  const own = indentOf(lines[at] ?? '');
  const indent = own < 0 ? below.indent : own;
  const blanksBelow = own < 0 ? below.blanks + 1 : 0;
  const blanks = above.blanks + blanksBelow;
  let penalty = (at === 0 ? 1 : 0) + (at >= lines.length ? 21 : 0) - 30 * blanks + 6 * blanksBelow;
  if (indent >= 0 && above.indent >= 0 && indent !== above.indent) {
    if (indent > above.indent) penalty += blanks > 0 ? 10 : -4;
    else penalty += blanks > 0 ? 17 : below.indent > indent ? 24 : 23;
  }
  return { indent, penalty };
}
