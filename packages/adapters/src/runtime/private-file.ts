// Reads and writes the files that the installed programs keep beside them for their next run.

import fs from 'node:fs';

export const beside = (name: string): string => `${import.meta.dirname}/${name}`;

/** Windows has no owners or modes here. There the file has the rights of its folder, as the programs themselves have. */
const isPrivate = (stats: fs.Stats): boolean =>
  stats.isFile() && (!process.getuid || (stats.uid === process.getuid() && (stats.mode & 0o022) === 0));

/** Empty where the file is missing, or another user could have written it. */
export function readPrivate(name: string): Buffer {
  try {
    const file = beside(name);
    if (isPrivate(fs.lstatSync(file))) return fs.readFileSync(file);
  } catch {
    // It is then made anew.
  }
  return Buffer.alloc(0);
}

/**
 * Replaces the file in one step, so that no reader sees half of it. Where that fails, the next run is only slower.
 * The text is asked for only once the folder has proved writable.
 */
export function writePrivate(name: string, textOf: () => string): void {
  const staged = beside(name + Math.random().toString(36).slice(1));
  try {
    fs.writeFileSync(staged, '', { flag: 'wx', mode: 0o600 });
    fs.writeFileSync(staged, textOf());
    fs.renameSync(staged, beside(name));
  } catch {
    try {
      fs.unlinkSync(staged);
    } catch {
      // It was never made.
    }
  }
}
