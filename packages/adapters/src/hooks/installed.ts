/** Where `install` puts the hook and the server. */
export const BIN = '.specrail/bin';

/** What the hook remembers between runs. */
export const CACHE_FILE = `${BIN}/cache.json`;

/** Its default export is the project's `guards` option. */
export const GUARDS_FILE = '.specrail/guards.mjs';

export interface Installed {
  version: 1;
  dir: string;
  /** The files that register the hooks and the server, which an agent could otherwise edit to switch them off. */
  protect: string[];
  /** The subagents that may not write. */
  readers: string[];
  bootstrap: string;
}

/** The program that OpenCode loads into its own process. */
export const PLUGIN = 'opencode.mjs';
