// Where `install` puts its programs, and what it leaves for them.

import type { ReviewPrompts, SchemaSource } from '@specrail/core';

/** Where `install` puts the hook and the server. */
export const BIN = '.specrail/bin';

/** The start of the name of each file that the programs keep there between runs. */
export const CACHE_PREFIX = 'cache.';

/** Its default export is the project's `guards` option. */
export const GUARDS_FILE = '.specrail/guards.mjs';

/** A plugin as `install` found it. The one with no `module` holds the schemas and paths that the host gave as data. */
export interface CarriedRules {
  /** What the programs import, and the name of the export that is the plugin. */
  module?: string;
  export?: string;
  schemas: SchemaSource[];
  protect: string[];
  /** The names of its guards. */
  guards: string[];
}

export interface Installed {
  version: 1;
  dir: string;
  /** The files that register the hooks and the server, which an agent could otherwise edit to switch them off, and those that the rules protect. */
  protect: string[];
  /** The subagents that may not write. */
  readers: string[];
  bootstrap: string;
  rules?: CarriedRules[];
  /** The host's own, in place of the built-in ones. */
  prompts?: ReviewPrompts;
}

/** The program that OpenCode loads into its own process. */
export const PLUGIN = 'opencode.mjs';
