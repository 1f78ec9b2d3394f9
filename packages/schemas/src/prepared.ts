// The built-in schemas as the build has parsed and checked them. It puts its own text in this module's place.

/** By name, each definition as JSON. From source there are none, and the YAML is read. */
export const PREPARED: Record<string, string> = {};
