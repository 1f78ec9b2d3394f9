// The port through which `install` finds the module that exports a plugin.

/** The JavaScript modules that a project can import. */
export interface Modules {
  /** Imports a package, or a path that starts with `./`, as a file at the project root would. */
  load(specifier: string): Promise<Record<string, unknown>>;
  /** The project's dependencies that name specrail as a peer. */
  pluginPackages(): Promise<string[]>;
}
