// Gives the programs that `install` writes. The package's build puts their text in this module's place.

import { buildPrograms } from '../../../../scripts/build/programs.ts';

let bundles: Promise<Record<string, string>> | undefined;

/** The text of each program in `.specrail/bin`, by its file name. From source, they are built on first use. */
export function loadBundles(): Promise<Record<string, string>> {
  bundles ??= buildPrograms();
  return bundles;
}
