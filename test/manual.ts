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
