// Finds the name that a misspelt one was meant to be.

import { canonical, quoteSome } from './text.ts';

export const fold = (name: string): string => canonical(name).toLowerCase();

/** Whether at most `budget` insertions, deletions, replacements and swaps turn one text into the other. */
export function withinEdits(a: string, b: string, budget: number): boolean {
  if (Math.abs(a.length - b.length) > budget) return false;
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  if (same === a.length || same === b.length) return true;
  if (budget === 0) return false;
  const skip = (inA: number, inB: number): boolean => withinEdits(a.slice(same + inA), b.slice(same + inB), budget - 1);
  const swapped = a[same] === b[same + 1] && a[same + 1] === b[same];
  return skip(1, 1) || skip(1, 0) || skip(0, 1) || (swapped && skip(2, 2));
}

/** How many slips of the keyboard a name of this length can hold and still be recognised. */
export const typoBudget = (name: string): number => (name.length < 4 ? 0 : name.length < 8 ? 1 : 2);

export function closest(name: string, known: Iterable<string>): string | undefined {
  const typed = fold(name);
  const candidates = [...known];
  for (let budget = 0; budget <= Math.max(1, typoBudget(typed)); budget++) {
    const match = candidates.find((candidate) => withinEdits(typed, fold(candidate), budget));
    if (match !== undefined) return match;
  }
  return undefined;
}

/** The fix for an unknown name: the likely one, and the choices. */
export function suggest(name: string, known: Iterable<string>): string {
  const choices = [...known];
  if (choices.length === 0) return 'There are none yet.';
  const likely = closest(name, choices);
  const listed = quoteSome(choices, 20);
  return `${likely === undefined ? '' : `Did you mean "${likely}"? `}Use one of: ${listed}.`;
}
