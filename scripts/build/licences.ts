// Finds the licences of the packages that bundled files came from.

import { readdirSync, readFileSync } from 'node:fs';
import { packageFolder } from './manifest.ts';

/** The main entry of minimatch is a bundle itself, which would hide the packages in it. */
export const RAW_MINIMATCH = 'minimatch/raw';

const OPENING_COMMENT = /^(?:\/\/.*\r?\n)+/;

/** One text for each package, headed by its name, version and kind of licence. */
export function licencesOf(files: string[]): string[] {
  const folders = new Set(files.flatMap((file) => packageFolder(file) ?? []));
  return [...folders].map(licenceOf).sort();
}

function licenceOf(folder: string): string {
  const read = (file: string): string => readFileSync(`${folder}/${file}`, 'utf8');
  const { name, version, license, author, main } = JSON.parse(read('package.json'));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  // A package with no licence file may state its terms above its code.
  const text = file ? read(file) : (OPENING_COMMENT.exec(read(main))?.[0] ?? `By ${author?.name ?? author}`);
  return `${name} ${version} (${license})\n\n${text.trim()}`;
}
