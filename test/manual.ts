// Writes the generated sections of the manual.

import { readFileSync } from 'node:fs';
import { expect } from 'vitest';

export const read = (path: string): string => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');

/** A page's sections go in one call of one test file, since each call rewrites the whole page. */
export async function expectSections(page: string, sections: Record<string, string>): Promise<void> {
  let text = read(page);
  for (const [name, section] of Object.entries(sections)) {
    const marked = new RegExp(`(<!-- generated: ${name} -->\\n)[\\s\\S]*?(<!-- end -->)`);
    expect(text).toMatch(marked);
    text = text.replace(marked, (_, open, close) => `${open}${section}${close}`);
  }
  await expect(text).toMatchFileSnapshot(`../${page}`);
}

export const expectSection = (page: string, name: string, text: string): Promise<void> =>
  expectSections(page, { [name]: text });

export const table = (header: string[], rows: string[][]): string =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('');

/** A description that is missing would leave a gap in the manual. */
export const about = ({ name, call, description }: { name?: string; call?: string; description: string }): string =>
  description || expect.fail(`"${name ?? call}" has no doc comment.`);

/** The keys of an options object, with the required ones marked. */
export const optionTable = (
  keys: { name: string; optional: boolean; description: string }[],
  title = 'Option',
): string =>
  table(
    [title, 'Meaning'],
    keys.map((key) => [`\`${key.name}\`${key.optional ? '' : ', required'}`, about(key)]),
  );
