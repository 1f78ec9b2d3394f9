// What a document says, apart from its layout, its ticks and our own stamps.

import { isRecord } from '../../base/json.ts';
import { applyEdits, plainText } from '../../base/text.ts';
import { readFrontMatter } from '../../markdown/front-matter.ts';
import { frontMatterOf } from '../../markdown/prose.ts';
import { parseTasks } from '../../markdown/tasks.ts';
import { unitsOf } from '../../requirements/rules/grammar/units.ts';
import { isProse } from '../../schema/rules/path-patterns.ts';

/** With LF line ends, no byte-order mark and no ticked box. */
export function unticked(path: string, text: string): string {
  const plain = plainText(text);
  const boxes = parseTasks([{ path, text: plain }]).tasks.map(({ box }) => ({ ...box, text: ' ' }));
  return applyEdits(plain, boxes).trim();
}

/** Its sentences, steps and rows. A file that is not prose is one piece. `stamps` are keys of the front matter to leave out. */
export function meaningOf(path: string, text: string, stamps: readonly string[]): string[] {
  const plain = unticked(path, text);
  if (!isProse(path)) return [plain];
  const found = frontMatterOf(`${plain}\n`);
  const data = found && readFrontMatter(`${plain}\n`);
  if (!found || !data?.ok || !isRecord(data.value)) return unitsOf(plain);
  const own = Object.entries(data.value).filter(([key]) => !stamps.includes(key));
  return [...own.map((entry) => JSON.stringify(entry)).sort(), ...unitsOf(plain.slice(found.end).replace(/^.*/, ''))];
}

const NUMBERING = /^(?:#+ )?(?:\[ \] )?\**(?:(?:task|step) )?(?:\d+(?:\.\d+)*[a-z]?[.:)]?\**(?: |$))?/i;

/** A new task can renumber those after it. */
export const withoutNumbers = (units: readonly string[]): string[] =>
  units.map((unit) => unit.replace(NUMBERING, '')).filter((unit) => unit !== '');
